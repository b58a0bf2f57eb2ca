package present

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/buildtrim/buildtrim/modules/hook/history"
)

// List writes builds as a table, each with its problem on a line below.
func List(w io.Writer, page history.Page) {
	if len(page.Builds) == 0 {
		fmt.Fprintln(w, "No build matches.")
		return
	}
	rows := [][]string{{"ID", "STARTED", "VERDICT", "TIME", "PROJECT", "BRANCH", "COMMAND"}}
	for _, b := range page.Builds {
		verdict := cell(string(b.Verdict), 12)
		if b.Pinned {
			verdict += " (pinned)"
		}
		rows = append(rows, []string{
			b.ID, when(b.Started), verdict, Duration(b.Duration), projectName(b.Project), cell(b.Branch, 24), cell(b.Command, 60),
		})
	}
	var aligned strings.Builder
	table(&aligned, "", rows)
	lines := strings.SplitAfter(aligned.String(), "\n")
	fmt.Fprint(w, lines[0])
	for i, b := range page.Builds {
		fmt.Fprint(w, lines[i+1])
		if b.Problem != "" {
			fmt.Fprintf(w, "%*s  %s\n", len(b.ID), "", cell(b.Problem, 140))
		}
	}
	Older(w, page)
}

// Older says how to go on, if the page is not the last.
func Older(w io.Writer, page history.Page) {
	if page.Next != "" {
		fmt.Fprintln(w, "There are older builds: raise --limit, or add --before", page.Builds[len(page.Builds)-1].ID)
	}
}

// Pruned writes what a prune deleted.
func Pruned(w io.Writer, p history.Pruned) {
	switch {
	case p.Builds == 0:
		fmt.Fprintln(w, "Nothing to delete.")
	case p.DryRun:
		fmt.Fprintf(w, "Would delete %s (%s).\n", count(p.Builds, "build"), Size(p.Bytes))
	default:
		fmt.Fprintf(w, "Deleted %s (%s).\n", count(p.Builds, "build"), Size(p.Bytes))
	}
}

// ParseSince reads a time as users give it: so long ago (90m, 2h, 3d) or a local date. "" is the zero time.
func ParseSince(text string, now time.Time) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	text = strings.ToLower(strings.TrimSpace(text))
	if days, err := strconv.ParseUint(strings.TrimSuffix(text, "d"), 10, 16); err == nil && strings.HasSuffix(text, "d") {
		return now.AddDate(0, 0, -int(days)), nil
	}
	if ago, err := time.ParseDuration(text); err == nil && ago >= 0 {
		return now.Add(-ago), nil
	}
	if date, err := time.ParseInLocation(time.DateOnly, text, now.Location()); err == nil {
		return date, nil
	}
	return time.Time{}, fmt.Errorf("--since is %q; write a time such as 90m, 2h or 3d, or a date such as 2026-03-14", text)
}
