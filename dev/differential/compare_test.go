package differential

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/buildtrim/buildtrim/dev/internal/harness"
)

// expect describes a group of lines. Whatever it says, they must do the same with and without buildtrim.
type expect struct {
	// captured is how many builds each line must put in the history, or anyNumber.
	captured int
	// shown is how the agent's output may differ.
	shown shown
	// only limits the lines to "bash" or "zsh".
	only string
	// rc is the user's own shell setup, and home the name of their home folder.
	rc, home string
	// excused is part of a fact that is documented to differ.
	excused string
	// sabotage runs after the session has started.
	sabotage func(*world)
}

const anyNumber = -1

type shown int

const (
	identical shown = iota // byte for byte
	digested               // a build's output is replaced by a shorter digest, and all else is kept
	either                 // identical or digested
	reworded               // as digested, but messages about a process, which hold its id or times, are not compared
)

var (
	// toolLine matches what the recorder prints.
	toolLine = regexp.MustCompile(`Compiling|Cart\.swift|^(\| )?[oe]$`)
	// processLine matches what a shell says about a process that it ran or could not run.
	processLine = regexp.MustCompile(`(?i)segmentation|killed|terminated|not found|no such file|permission denied|directory|interpreter`)
)

// run checks each line in each shell. A tool that feeds a pipe must redirect its standard error too, or the
// order of its output is a race, with or without buildtrim.
func (e expect) run(t *testing.T, lines ...string) {
	t.Helper()
	for _, shell := range shells() {
		if e.only != "" && isZsh(shell) != (e.only == "zsh") {
			continue
		}
		for _, line := range lines {
			t.Run(fmt.Sprintf("%s/%.60s", filepath.Base(shell), line), func(t *testing.T) {
				t.Parallel()
				e.check(t, shell, line)
			})
		}
	}
}

// check runs one line both ways, and returns how many tools it ran and how many of them were captured.
func (e expect) check(t *testing.T, shell, line string) (runs, captured int) {
	w := newWorld(t, shell, cmp.Or(e.home, "home"), e.rc)
	envFile := w.startSession()
	if e.sabotage != nil {
		e.sabotage(w)
	}
	// An env file of the same height keeps the line numbers in the shell's messages.
	without := w.run(strings.Repeat(":\n", 1+strings.Count(strings.TrimSpace(envFile), "\n")), line)
	with := w.run(envFile, line)
	captured = w.captured()

	var faults []string
	if with.exit != without.exit {
		faults = append(faults, fmt.Sprintf("exit status %d, want %d", with.exit, without.exit))
	}
	if with.runs != without.runs {
		faults = append(faults, fmt.Sprintf("%d tools ran, want %d", with.runs, without.runs))
	} else {
		faults = append(faults, e.missing("lost", without.facts, with.facts)...)
		faults = append(faults, e.missing("gained", with.facts, without.facts)...)
	}
	if e.captured != anyNumber && captured != e.captured {
		faults = append(faults, fmt.Sprintf("%d builds were captured, want %d", captured, e.captured))
	}
	if fault := e.shown.compare(without.output, with.output); fault != "" {
		faults = append(faults, fmt.Sprintf("%s\n-- without buildtrim:\n%s\n-- with:\n%s",
			fault, harness.Excerpt(without.output), harness.Excerpt(with.output)))
	}
	if len(faults) > 0 {
		t.Errorf("\n$ %s\n%s", harness.Excerpt(strings.TrimSpace(e.rc+"\n"+line)), strings.Join(faults, "\n"))
	}
	return with.runs, captured
}

// missing lists the facts of one run that the other lacks.
func (e expect) missing(label string, facts, other []string) (faults []string) {
	for _, fact := range facts {
		if !slices.Contains(other, fact) && (e.excused == "" || !strings.Contains(fact, e.excused)) {
			faults = append(faults, label+": "+harness.Excerpt(fact))
		}
	}
	return faults
}

// compare says how the agent's output breaks the rule, or "".
func (s shown) compare(without, with string) string {
	switch {
	case with == without && s != digested:
		return ""
	case s == identical:
		return "the output differs"
	case s != reworded && (len(with) >= len(without) || !strings.Contains(with, "buildtrim show")):
		return "the output is no digest"
	case strings.Contains(without, "cannot find 'total'") && !strings.Contains(with, "cannot find 'total'"):
		return "the cause is lost"
	}
	rest := strings.Split(with, "\n")
	for line := range strings.SplitSeq(strings.TrimSpace(without), "\n") {
		if line == "" || toolLine.MatchString(line) || s == reworded && processLine.MatchString(line) {
			continue
		}
		at := slices.Index(rest, line)
		if at < 0 {
			return fmt.Sprintf("the line %q is lost or out of order", line)
		}
		rest = rest[at+1:]
	}
	return ""
}
