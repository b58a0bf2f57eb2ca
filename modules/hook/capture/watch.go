package capture

import (
	"cmp"
	"fmt"
	"os"
	"strings"
	"time"

	"golang.org/x/term"

	"github.com/buildtrim/buildtrim/modules/trim"
)

// patience says when a build that is still running is spoken of.
type patience struct {
	tick time.Duration // how often the build is looked at
	// notice is the age at which the build says that it is still running.
	notice time.Duration
	// stall is the silence after which the errors so far are shown.
	stall time.Duration
	// guess is the age at which a command that may be a server gets to show its output.
	guess time.Duration
	// reminder, if set, is how often the notice is repeated.
	reminder time.Duration
}

// reminder keeps buildtrim run alive under agents that kill a command after five minutes of silence.
const reminder = 4 * time.Minute

var defaultPatience = patience{tick: time.Second, notice: 15 * time.Second, stall: 10 * time.Second, guess: 2 * time.Second}

// watcher keeps the agent from waiting in the dark, which matters once the client has moved a long build to
// the background and the agent reads its output file.
type watcher struct {
	patience
	screen *screen
	guess  bool
	// progress is any count that grows with the build's output.
	progress func() int64
	// sofar returns the Report so far and how to render it. The Report is nil if there is nothing to say.
	sofar func() (*trim.Report, trim.DigestOptions)

	noticed      time.Duration // the age at the last notice
	warned       bool          // the errors so far were shown
	lastProgress int64
	quietSince   time.Duration
	checked      bool // the present silence has been looked into
}

// look is called at each tick.
func (w *watcher) look(age time.Duration) {
	if progress := w.progress(); progress != w.lastProgress {
		w.lastProgress, w.quietSince, w.checked = progress, age, false
	}
	if w.guess && age >= w.patience.guess && w.screen.release() {
		return
	}
	stalled := !w.warned && !w.checked && age-w.quietSince >= w.stall
	due := w.noticed == 0 && age >= w.notice || w.reminder > 0 && age-w.noticed >= w.reminder
	if !stalled && !due {
		return
	}
	w.checked = w.checked || stalled
	report, options := w.sofar()
	switch {
	case report == nil:
	case stalled && len(report.Problems) > 0:
		w.noticed, w.warned = age, true
		if !w.screen.brief() || !w.screen.release() {
			w.screen.say(report.Digest(options))
			return
		}
		// The errors may have gone to an output that this screen does not have, such as a pipe.
		w.screen.say(cmp.Or(report.Unseen(w.screen.shown(), options), StillRunning(report, options)))
	case due:
		w.noticed = age
		w.screen.say(StillRunning(report, options))
	}
}

// StillRunning is the one line that a long build prints before its digest.
func StillRunning(report *trim.Report, options trim.DigestOptions) string {
	if options.More == "" {
		return report.Command + " is still running."
	}
	return report.Command + " is still running. So far: " + options.More
}

// every calls look at each tick with the time since the start, until stop is called.
func every(tick time.Duration, look func(age time.Duration)) (stop func()) {
	quit, done := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(done)
		defer func() { _ = recover() }() // A fault here costs the notices, not the build.
		started, ticker := time.Now(), time.NewTicker(tick)
		defer ticker.Stop()
		for {
			select {
			case <-quit:
				return
			case <-ticker.C:
				look(time.Since(started))
			}
		}
	}()
	return func() {
		close(quit)
		<-done
	}
}

// showProgress keeps one line on a terminal up to date, and erases it when stopped.
func showProgress(terminal *os.File, sofar func() *trim.Report) (stop func()) {
	const erase = "\r\x1b[K"
	drawn := false
	stopTicks := every(200*time.Millisecond, func(age time.Duration) {
		line := []rune(progressLine(sofar(), age))
		if width, _, err := term.GetSize(int(terminal.Fd())); err == nil && width > 1 {
			line = line[:min(len(line), width-1)]
		}
		fmt.Fprint(terminal, erase, string(line))
		drawn = true
	})
	return func() {
		if stopTicks(); drawn {
			fmt.Fprint(terminal, erase)
		}
	}
}

func progressLine(r *trim.Report, age time.Duration) string {
	parts := []string{age.Truncate(time.Second).String()}
	for _, count := range []struct {
		label string
		n     int
	}{
		{"lines", r.Counts.Lines}, {"errors", r.Counts.Errors}, {"warnings", r.Counts.Warnings},
		{"tests", r.Counts.Tests}, {"failed", r.Counts.TestsFailed},
	} {
		if count.n > 0 {
			parts = append(parts, fmt.Sprintf("%s %d", count.label, count.n))
		}
	}
	if len(r.RunningTests) > 0 {
		parts = append(parts, r.RunningTests[len(r.RunningTests)-1])
	}
	return r.Command + ": " + strings.Join(parts, ", ")
}
