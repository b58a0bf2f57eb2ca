package capture

import (
	"io"
	"os"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/buildtrim/buildtrim/modules/hook/history"
	"github.com/buildtrim/buildtrim/modules/trim"
)

// RunLastStage runs the end of a pipeline that a captured build feeds, such as tee or xcbeautify. It gets the
// same input and writes the same files. If its own output is long, the agent gets the build's digest instead.
func (j Job) RunLastStage() int {
	env := os.Environ()
	if !j.toAgent(os.Stdout) {
		return j.become(env)
	}
	stage := &lastStage{Job: j, screen: &screen{out: os.Stdout, limit: trim.SmallOutput}}
	s, err := newStream(os.Stdout, stage, io.Discard)
	if err != nil {
		return j.become(env)
	}
	signals := supervise()
	child, err := j.start(env, s.w, os.Stderr)
	if err != nil {
		return cannotStart(err)
	}
	go s.pump()
	w := &watcher{patience: defaultPatience, screen: stage.screen, progress: stage.written.Load, sofar: stage.sofar}
	stopLooking := every(w.tick, w.look)
	exit := signals.wait(child)
	s.drain()
	stopLooking()
	stage.conclude(w.warned)
	signals.follow()
	return exit.Code
}

type lastStage struct {
	Job
	screen  *screen
	written atomic.Int64
	// unfed is set if the build turned out not to be captured, so that there will be no digest.
	unfed bool
}

func (l *lastStage) Write(p []byte) (int, error) {
	// A build is recorded before it starts, so its record exists by the time there is this much output.
	if total := l.written.Add(int64(len(p))); total >= trim.SmallOutput && total-int64(len(p)) < trim.SmallOutput && l.feeder() == nil {
		l.unfed = l.screen.release()
	}
	if l.unfed {
		return os.Stdout.Write(p)
	}
	return l.screen.writer(os.Stdout).Write(p)
}

// feeder returns the build at the start of the pipeline: the call's latest whose output went elsewhere.
func (l *lastStage) feeder() *history.Build {
	for _, b := range slices.Backward(l.Store.OfCall(l.Call.ID)) {
		if b.Passthrough {
			return b
		}
	}
	return nil
}

func (l *lastStage) sofar() (*trim.Report, trim.DigestOptions) {
	b := l.feeder()
	if b == nil {
		return nil, trim.DigestOptions{}
	}
	return b.Report, DigestOptions(l.Store, l.Config, b)
}

func (l *lastStage) conclude(warned bool) {
	if l.unfed {
		return
	}
	asItIs := l.screen.brief() && l.screen.release()
	b := l.feeder()
	if b == nil {
		if !asItIs {
			l.screen.say("buildtrim lost this build's record. Add # no-trim to the command to see all of its output.")
		}
		return
	}
	// The build has shown the digest itself if it wrote much to an error output that bypasses the pipe.
	if options := DigestOptions(l.Store, l.Config, b); !asItIs && !strings.HasSuffix(b.Shown, b.Report.Digest(options)) {
		l.screen.sayDigest(b.Report, options, warned)
	}
	l.Store.SetShown(b, b.Shown+trim.Mask(l.screen.shown())) // It then feeds no later pipeline of a loop.
}
