package claude

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/buildtrim/buildtrim/modules/hook/capture"
	"github.com/buildtrim/buildtrim/modules/hook/claude/standin"
	"github.com/buildtrim/buildtrim/modules/hook/history"
	"github.com/buildtrim/buildtrim/modules/hook/internal/atomicfile"
	"github.com/buildtrim/buildtrim/modules/hook/internal/samefile"
	"github.com/buildtrim/buildtrim/modules/trim"
)

const (
	// previewChars is how much the client shows of a successful command's output that it saved to a file.
	previewChars = 2000
	// dyingTime is how long a build that the client killed may take to go.
	dyingTime = 2 * time.Second
	// minBudget is the least room that one of several builds gets.
	minBudget = 600
)

// outcome is what the agent learned from a command.
type outcome struct {
	shown string
	// background says that the command goes on: it was started there, or moved there at its time-out.
	background bool
}

func outcomeOf(e *Event) outcome {
	if e.Name == PostToolUseFailure {
		return outcome{shown: e.Error}
	}
	var response struct{ Stdout, Stderr, PersistedOutputPath, BackgroundTaskID string }
	_ = json.Unmarshal(e.ToolResponse, &response) // A response of another shape counts as nothing shown.
	o := outcome{shown: response.Stdout + "\n" + response.Stderr, background: response.BackgroundTaskID != "" || e.ToolInput.RunInBackground}
	if response.PersistedOutputPath != "" {
		o.shown = o.shown[:min(len(o.shown), previewChars)]
	}
	return o
}

// afterCommand tells the agent of any failure in its builds that it was not shown, and indexes them.
func (c Core) afterCommand(e *Event) (Reply, error) {
	line := standin.LineHash(e.ToolInput.Command)
	o := outcomeOf(e)
	if o.background {
		// No event marks the end of a background command, so a later one has to know whose it was.
		c.Store.Fault(atomicfile.Write(c.ownerFile(e.SessionID, line), []byte(e.AgentID), 0o600))
	}
	if !c.Store.Waiting() {
		return Reply{}, nil
	}
	untold, err := c.Store.Untold(e.SessionID)
	var own []*history.Build
	if !e.ToolInput.RunInBackground {
		own = c.callOf(e, line, o, untold)
	}
	if !o.background && slices.ContainsFunc(own, (*history.Build).Running) {
		c.awaitEnd(own)
		untold, err = c.Store.Untold(e.SessionID)
		own = c.callOf(e, line, o, untold)
	}
	var notes []string
	room := max(minBudget, c.Config.DigestBudget/max(1, len(slices.DeleteFunc(slices.Clone(own), passed))))
	for _, b := range untold {
		options := capture.DigestOptions(c.Store, c.Config, b)
		options.Budget = room
		var note string
		switch mine := slices.Contains(own, b); {
		case mine && b.Running():
			notes = append(notes, soFar(b, o.shown, options))
			continue
		case mine:
			note = missing(b, o.shown, options)
		case !b.Running() && c.ranInBackgroundFor(e, b):
			note = missing(b, b.Shown, options)
		default:
			continue
		}
		if note != "" && e.Cwd != "" && !samefile.Is(b.Call.Dir, e.Cwd) {
			note += "\nRelative paths start at " + b.Call.Dir
		}
		if toldErr := c.Store.Told(b, note); !errors.Is(toldErr, history.ErrTold) {
			notes, err = append(notes, note), errors.Join(err, toldErr)
		}
	}
	return Reply{Context: joinNotes(notes)}, errors.Join(err, c.Store.Sync())
}

func passed(b *history.Build) bool { return b.Report.Verdict == trim.Passed }

// awaitEnd gives builds that outlive their command a moment to be gone.
func (c Core) awaitEnd(builds []*history.Build) {
	deadline := time.Now().Add(dyingTime)
	for _, b := range builds {
		for b != nil && b.Running() && time.Now().Before(deadline) {
			time.Sleep(50 * time.Millisecond)
			b, _ = c.Store.Get(b.ID)
		}
	}
}

// soFar speaks of a build that goes on in the background.
func soFar(b *history.Build, shown string, options trim.DigestOptions) string {
	if len(b.Report.Problems) > 0 {
		return b.Report.Unseen(shown, options)
	}
	if strings.Contains(shown, "buildtrim show "+b.ID) {
		return ""
	}
	return capture.StillRunning(b.Report, options)
}

// missing returns what the agent still has to learn about a build that has ended.
func missing(b *history.Build, shown string, options trim.DigestOptions) string {
	r := b.Report
	if r.Verdict == trim.Passed && len(r.Problems) == 0 || b.Shown != "" && showsDigest(shown, b) {
		return ""
	}
	if unseen := r.Unseen(shown, options); unseen != "" {
		return unseen
	}
	// Every problem was shown, but a pipe or || true may have swallowed the verdict.
	status, _, _ := strings.Cut(shown, "\n")
	switch {
	case r.Verdict == trim.NoTests && r.Exit.Code == 0 && b.Passthrough && !strings.Contains(strings.ToLower(shown), "no test"):
	case r.Verdict == trim.Interrupted:
	case r.Exit.Code == 0, status == fmt.Sprintf("Exit code %d", r.Exit.Code):
		return ""
	case len(r.Problems) > 0 && strings.Contains(shown, "FAIL"): // the tool's own verdict
		return ""
	}
	if len(r.Problems) == 0 {
		return r.Digest(options) // Its last words are all that there is to go on.
	}
	return r.Headline()
}

// showsDigest reports whether the build printed a digest and all of it reached the agent.
func showsDigest(shown string, b *history.Build) bool {
	verdict, _, _ := strings.Cut(b.Report.Headline(), ":")
	return strings.Contains(b.Shown, verdict) && strings.Contains(shown, strings.TrimSpace(b.Shown))
}

func joinNotes(notes []string) string {
	notes = slices.DeleteFunc(notes, func(note string) bool { return note == "" })
	if len(notes) == 0 {
		return ""
	}
	return "From buildtrim, which has the whole output:\n" + strings.TrimSpace(strings.Join(notes, "\n"))
}
