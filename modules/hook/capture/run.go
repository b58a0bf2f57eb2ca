// Package capture runs one build: it streams the output into the log and the trimmer, shows the digest and
// ends as the build did. Whatever else fails, the build runs, and runs once.
package capture

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"sync/atomic"
	"syscall"

	"golang.org/x/term"

	"github.com/buildtrim/buildtrim/modules/hook/config"
	"github.com/buildtrim/buildtrim/modules/hook/history"
	"github.com/buildtrim/buildtrim/modules/shell"
	"github.com/buildtrim/buildtrim/modules/trim"
)

// timedOut is the status with which the timeout program says that it stopped its command.
const timedOut = 124

// Job is a command to run with this process's input, output, environment and directory.
type Job struct {
	Argv    []string
	Config  config.Config
	Store   *history.Store
	Session string
	// Call is set when buildtrim stands in for the command in an agent's shell. Then only a build is
	// captured, and only output that goes to Agent is shortened. Without it, any command gets a digest.
	Call *history.Call
	// Agent is the file that the agent reads.
	Agent FileID
	// Staged says that a stand-in ends the pipeline that the build feeds, and speaks for it while it runs.
	Staged bool
	// Shell is the path of the shell that would have started the command.
	Shell string
}

// Run runs the command and returns its exit status.
func (j Job) Run() int {
	target := Classify(shell.Unwrap(j.Argv), j.Config)
	dir, _ := os.Getwd()
	env := j.environment(target, dir)
	if j.Call != nil && (!target.Build || !pipeCanReplace(os.Stdout) || !pipeCanReplace(os.Stderr)) {
		return j.become(env)
	}
	b := &build{Job: j, target: target, dir: dir, env: env}
	return b.run()
}

// RunUncaptured replaces this process with the command. Only the developer_dir setting applies.
func (j Job) RunUncaptured() int {
	dir, _ := os.Getwd()
	return j.become(j.environment(Classify(shell.Unwrap(j.Argv), j.Config), dir))
}

// toAgent reports whether what is written to f is read by the agent, and so may be shortened.
func (j Job) toAgent(f *os.File) bool {
	return j.Call == nil || IdentifyFile(f) == j.Agent
}

// build is a Job while it runs.
type build struct {
	Job
	target Target
	dir    string
	env    []string

	record   history.Build
	log      *history.Recording // nil if the store cannot be written
	recorder *recorder
	screen   *screen // nil if no output goes to the agent
	streams  []*stream
	lines    []*wholeLines
	written  atomic.Int64
	signaled bool // it died of a signal, other than for a closed pipe
}

func (b *build) run() int {
	if err := b.connect(); err != nil {
		b.Store.Fault(err)
		return b.become(b.env)
	}
	supervised := make(chan *supervisor)
	go func() { supervised <- supervise() }() // It starts a process, which takes as long as opening the log.
	b.begin()
	signals := <-supervised
	child, err := b.start(b.env, b.streams[0].w, b.streams[len(b.streams)-1].w)
	for _, s := range b.streams {
		go s.pump()
	}
	exit := trim.Exit{Code: cannotExecute}
	stopWatching := b.watch()
	if err == nil {
		exit = signals.wait(child)
		b.signaled = signals.fatal != 0 && signals.fatal != syscall.SIGPIPE
	} else {
		cannotStart(err)
	}
	exit = b.drain(exit)
	warned := stopWatching()
	b.conclude(exit, warned)
	signals.follow()
	return exit.Code
}

// connect makes a pipe for each file that the build writes to. If both outputs are one file they share a
// pipe, which keeps their order.
func (b *build) connect() error {
	dests := []*os.File{os.Stdout}
	if IdentifyFile(os.Stdout) != IdentifyFile(os.Stderr) {
		dests = append(dests, os.Stderr)
	}
	for _, dest := range dests {
		var deliver io.Writer = dest
		if b.toAgent(dest) {
			if b.screen == nil {
				b.screen = &screen{out: dest, limit: max(b.Config.DigestBudget, trim.SmallOutput)}
			}
			deliver = b.screen.writer(dest)
		}
		var record io.Writer = writerFunc(func(p []byte) {
			b.written.Add(int64(len(p)))
			_, _ = b.recorder.Write(p)
		})
		if len(dests) > 1 {
			lines := &wholeLines{to: record}
			b.lines, record = append(b.lines, lines), lines
		}
		s, err := newStream(dest, deliver, record)
		if err != nil {
			return err
		}
		b.streams = append(b.streams, s)
	}
	return nil
}

// begin opens the log and starts the trimmer.
func (b *build) begin() {
	argv := maskedArgv(b.Argv)
	b.record = history.Build{
		Argv: argv, Command: shell.Quote(argv...), Tool: b.target.Tool, Key: b.target.Selection, Dir: b.dir,
		Session: b.Session, Call: b.Call, Passthrough: !b.toAgent(os.Stdout),
	}
	var log = io.Discard
	if recording, err := b.Store.Begin(&b.record); err != nil {
		b.Store.Fault(err)
	} else {
		b.log, log = recording, recording
	}
	options := trim.Options{Argv: b.target.Argv, Dir: b.dir}
	options.Keep, options.Drop = b.Config.Patterns()
	if b.Call != nil {
		options.Base = b.Call.Dir
	}
	b.recorder = newRecorder(log, trim.New(options), b.target.Name)
}

// maskedArgv masks each word beside the one before it, which may be the flag that makes it a secret.
func maskedArgv(argv []string) []string {
	masked := make([]string, len(argv))
	for i, word := range argv {
		masked[i] = trim.Mask(word)
		if i > 0 && masked[i] == word && masked[i-1] == argv[i-1] {
			pair := argv[i-1] + " " + shell.Quote(word)
			if trim.Mask(pair) != pair {
				masked[i] = "***"
			}
		}
	}
	return masked
}

// watch starts what runs beside the build. Stopping it tells whether errors were shown already.
func (b *build) watch() (stop func() (warned bool)) {
	ctx, cancel := context.WithCancel(context.Background())
	source := make(chan string, 1)
	go func() {
		defer close(source)
		if b.log != nil {
			source <- history.SourceState(ctx, b.dir)
		}
	}()
	w := &watcher{
		patience: defaultPatience, screen: b.screen, guess: b.target.Guess, progress: b.written.Load,
		sofar: func() (*trim.Report, trim.DigestOptions) { return b.recorder.snapshot(), b.digestOptions() },
	}
	switch {
	case b.Call == nil:
		w.reminder = reminder
	case b.Staged && b.record.Passthrough:
		w.sofar = func() (*trim.Report, trim.DigestOptions) { return nil, trim.DigestOptions{} }
	}
	stopLooking := func() {}
	if b.Call == nil && term.IsTerminal(int(os.Stderr.Fd())) {
		stopLooking = showProgress(os.Stderr, b.recorder.snapshot)
	} else if b.screen != nil {
		stopLooking = every(w.tick, w.look)
	}
	return func() bool {
		cancel()
		stopLooking()
		b.record.Source = <-source
		return w.warned
	}
}

// drain takes the last of the output, and corrects the exit for what became of it.
func (b *build) drain(exit trim.Exit) trim.Exit {
	if exit.Code == timedOut && b.target.startedBy("timeout", "gtimeout") {
		exit.Interrupted = true
	}
	for _, s := range b.streams {
		s.drain()
		switch {
		case s.err == nil:
		case errors.Is(s.err, syscall.EPIPE):
			// The reader had enough, as head does. How the build took that says nothing of the code.
			exit.Interrupted = exit.Interrupted || exit.Code != 0
		default:
			// The build's own write would have failed, where now only ours did.
			fmt.Fprintln(os.Stderr, "buildtrim:", s.err)
			if exit.Code == 0 || exit.Code == signalStatus+int(syscall.SIGPIPE) {
				exit.Code, exit.Interrupted = 1, false
			}
		}
	}
	for _, lines := range b.lines {
		lines.flush()
	}
	return exit
}

// conclude shows the digest and completes the record.
func (b *build) conclude(exit trim.Exit, warned bool) {
	defer func() {
		if p := recover(); p != nil {
			b.Store.Fault(fmt.Errorf("panic after a build: %v", p))
			if b.screen != nil && !b.screen.release() {
				b.screen.say(fmt.Sprintf("Exit status %d. buildtrim could not write a digest. %s", exit.Code, b.digestOptions().More))
			}
		}
	}()
	report := b.recorder.finish(exit)
	b.record.Report = report
	for _, fault := range b.recorder.trimmer.Faults() {
		b.Store.Fault(fault)
	}
	if report.NeedsResultBundle() && !exit.Interrupted {
		if err := readResultBundle(report, slices.Concat(b.env, b.target.Env), bundleTimeLimit); err != nil {
			report.Notes = append(report.Notes, "The result bundle could not be read: "+err.Error())
		}
	}
	if b.log == nil {
		report.Notes = append(report.Notes, "No log could be saved; buildtrim doctor says why.")
	} else {
		if loss := b.log.Loss(); loss != "" {
			report.Notes = append(report.Notes, loss)
		}
		b.Store.Compare(&b.record)
	}
	if b.screen != nil {
		b.present(report, warned)
	}
	if b.log != nil {
		b.Store.Fault(b.log.Finish(&b.record))
		if b.Call == nil { // No hook will follow.
			b.Store.Fault(b.Store.SyncIfDue(&b.record))
		}
	}
}

// present gives the agent the output as it is, where that serves as well, and the digest otherwise.
func (b *build) present(report *trim.Report, warned bool) {
	// What a target of unknown purpose printed may be the very thing that it was run for.
	mayBeReport := b.target.Guess && report.Verdict == trim.Passed && report.Counts.Tests+report.Counts.Warnings == 0
	if asItIs := (b.screen.brief() || mayBeReport) && b.screen.release(); !asItIs {
		b.screen.sayDigest(report, b.digestOptions(), warned)
	} else if b.signaled {
		b.screen.say(report.Headline()) // in place of the shell's "Segmentation fault" or "Killed"
	}
	b.record.Shown = trim.Mask(b.screen.shown())
}

func (b *build) digestOptions() trim.DigestOptions {
	options := trim.DigestOptions{Budget: b.Config.DigestBudget, Change: b.record.Change.String()}
	if b.log != nil {
		options.More = more(b.record.ID, b.log.Path())
	}
	return options
}

// DigestOptions says how a stored build's digest is written.
func DigestOptions(store *history.Store, cfg config.Config, b *history.Build) trim.DigestOptions {
	return trim.DigestOptions{Budget: cfg.DigestBudget, Change: b.Change.String(), More: more(b.ID, store.LogPath(b.ID))}
}

func more(id, logPath string) string { return "buildtrim show " + id + ", " + logPath }
