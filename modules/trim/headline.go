package trim

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// Headline returns the digest's first line, such as "FAILED go test (exit 1, 4s): 2 of 312 tests failed".
func (r *Report) Headline() string {
	line := strings.ToUpper(strings.ReplaceAll(string(r.Verdict), "-", " "))
	if r.Command != "" {
		line += " " + r.Command
	}
	if ending := r.ending(); len(ending) > 0 {
		line += " (" + strings.Join(ending, ", ") + ")"
	}
	if tally := r.tally(); len(tally) > 0 {
		line += ": " + strings.Join(tally, ", ")
	}
	return line
}

// ending says how and when the process ended.
func (r *Report) ending() []string {
	var parts []string
	switch code := r.Exit.Code; {
	case r.Verdict == Running:
	case r.Exit.Unknown:
		parts = append(parts, "exit status unknown")
	case code == 0 && r.Verdict == Failed:
		parts = append(parts, "despite exit 0")
	case code == 128+13 && r.Verdict == Interrupted:
		parts = append(parts, "exit 141, cut short: the pipe's reader closed it")
	case code > 128 && code < 128+32:
		parts = append(parts, fmt.Sprintf("exit %d, killed by signal %d%s", code, code-128, signalName(code-128)))
	case code != 0:
		parts = append(parts, fmt.Sprintf("exit %d", code))
	}
	switch took := r.Exit.Duration; {
	case took >= 10*time.Second:
		parts = append(parts, took.Round(time.Second).String())
	case took >= 50*time.Millisecond:
		parts = append(parts, fmt.Sprintf("%.1fs", took.Seconds()))
	}
	return parts
}

// signalName names the signals that have one number on macOS and Linux.
func signalName(signal int) string {
	names := [...]string{1: "HUP", 2: "INT", 3: "QUIT", 4: "ILL", 5: "TRAP", 6: "ABRT", 8: "FPE", 9: "KILL", 11: "SEGV", 13: "PIPE", 14: "ALRM", 15: "TERM"}
	if signal >= len(names) || names[signal] == "" {
		return ""
	}
	return " SIG" + names[signal]
}

func (r *Report) tally() []string {
	var parts []string
	c := r.Counts
	if c.Errors > 0 {
		parts = append(parts, plural(c.Errors, "error"))
	}
	switch {
	case r.Verdict == NoTests:
		parts = append(parts, "no tests ran")
	case c.TestsFailed > 0 && c.TestsFailed == c.Tests: // many runners name only the tests that fail
		parts = append(parts, plural(c.Tests, "test")+" failed")
	case c.TestsFailed > 0:
		parts = append(parts, fmt.Sprintf("%s of %s failed", number(c.TestsFailed), plural(c.Tests, "test")))
	case c.Tests > 0 && r.Verdict == Passed:
		parts = append(parts, plural(c.Tests, "test"), number(c.Tests-c.TestsSkipped)+" passed")
	case c.Tests > 0:
		parts = append(parts, plural(c.Tests-c.TestsSkipped, "test")+" finished")
	}
	if c.TestsSkipped > 0 {
		parts = append(parts, number(c.TestsSkipped)+" skipped")
	}
	return parts
}

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return number(n) + " " + noun
}

// number groups digits in threes from 10,000.
func number(n int) string {
	digits := strconv.Itoa(n)
	for at := len(digits) - 3; n >= 10000 && at > 0; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}
