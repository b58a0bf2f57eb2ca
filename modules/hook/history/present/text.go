// Package present writes the history as text, for a terminal or an agent.
package present

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/buildtrim/buildtrim/modules/trim"
)

// safe returns text without control characters or secrets. A record can come from inside the sandbox, so
// even what should be clean already is cleaned.
func safe(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = trim.Plain([]byte(line))
	}
	return trim.Mask(strings.Join(lines, "\n"))
}

// cell returns text on one line of at most width characters.
func cell(text string, width int) string {
	runes := []rune(strings.Join(strings.Fields(safe(text)), " "))
	if len(runes) > width {
		runes = append(runes[:width-1], '…')
	}
	return string(runes)
}

// table writes rows in aligned columns.
func table(w io.Writer, indent string, rows [][]string) {
	var aligned strings.Builder
	columns := tabwriter.NewWriter(&aligned, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		fmt.Fprintln(columns, indent+strings.Join(row, "\t"))
	}
	_ = columns.Flush()
	for line := range strings.Lines(aligned.String()) {
		fmt.Fprintln(w, strings.TrimRight(line, " \n"))
	}
}

func count[N int | int64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

func when(t time.Time) string { return t.Local().Format("Jan 02 15:04") }

func projectName(path string) string { return cell(filepath.Base(path), 24) }
