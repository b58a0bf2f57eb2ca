package present

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/buildtrim/buildtrim/modules/hook/history"
	"github.com/buildtrim/buildtrim/modules/shell"
	"github.com/buildtrim/buildtrim/modules/trim"
)

const (
	// maxShow is the most bytes that Show returns, which is well inside what Claude Code passes on uncut.
	maxShow = 20_000
	// bodyRoom leaves room for the lines that say what was left out.
	bodyRoom = maxShow - 2_000
	// An overview holds the whole of a log up to shortLog bytes, and otherwise its last tailLines.
	shortLog  = 12_000
	tailLines = 30
	tailWidth = 300
)

// Request says what to show of a build. With nothing set, that is an overview.
type Request struct {
	// Lines is "A:B", "A:", ":B" or "A". A negative number counts from the end.
	Lines string
	// Grep is a regular expression or, if it is not a valid one, plain text.
	Grep       string
	IgnoreCase bool
	// Context is the number of lines around each match.
	Context int
	// Test is a part of a test's name.
	Test     string
	Warnings bool
	// Skip is the number of problems or warnings to pass over.
	Skip int
}

// view is one answer being written.
type view struct {
	strings.Builder
	Request
	build *history.Build
	log   *history.Log
}

// Show returns a part of a build as plain, masked text of at most maxShow bytes. What does not fit is
// counted, with the command that shows it.
func Show(store *history.Store, id string, r Request) (string, error) {
	if r.Skip < 0 || r.Context < 0 {
		return "", errors.New("--skip and --context cannot be negative")
	}
	log, err := store.OpenLog(id)
	if err != nil {
		return "", err
	}
	defer log.Close()
	v := &view{Request: r, log: log, build: &history.Build{ID: id}}
	if r.Grep != "" || r.Lines != "" {
		err = v.excerpt()
	} else if v.build, err = store.Get(id); err == nil {
		switch {
		case r.Warnings:
			v.warnings()
		case r.Test != "":
			v.test()
		default:
			v.overview(store.LogPath(id))
		}
	}
	return clip(v.String(), maxShow), errors.Join(err, log.Err())
}

// clip returns at most limit bytes of text, which is made of whole lines.
func clip(text string, limit int) string {
	const mark = "…\n"
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:max(limit-len(mark), 0)], "") + mark
}

// say adds a line.
func (v *view) say(format string, args ...any) {
	v.WriteString(safe(fmt.Sprintf(format, args...)) + "\n")
}

// command returns the command that shows more of this build.
func (v *view) command(format string, args ...any) string {
	return "buildtrim show " + v.build.ID + " " + fmt.Sprintf(format, args...)
}

func (v *view) overview(logPath string) {
	b, report := v.build, v.build.Report
	headline := report.Headline()
	if change := b.Change.String(); change != "" {
		headline += "; " + change
	}
	v.say("%s", cell(headline, 300))
	v.say("$ %s", cell(b.Command, 500))
	where := b.Dir
	if git := strings.TrimSpace(b.Branch + " " + b.Commit[:min(len(b.Commit), 8)]); git != "" {
		where += " (" + git + ")"
	}
	v.say("Build %s, started %s in %s", b.ID, when(b.Started), cell(where, 300))
	if len(report.RunningTests) > 0 {
		label := "Unfinished"
		if b.Running() {
			label = "Running now"
		}
		v.say("%s: %s", label, cell(strings.Join(report.RunningTests, ", "), 1000))
	}
	for _, note := range report.Notes[:min(len(report.Notes), 5)] {
		v.say("%s", cell(note, 300))
	}

	if len(report.Problems) > 0 {
		v.say("")
		v.problems(report.Problems, "problem", "", bodyRoom*2/3)
	}
	if report.Omitted > 0 {
		v.say("%s only in the log.", count(report.Omitted, "more problem"))
	}
	if n := report.Counts.Warnings; n > 0 {
		v.say("%s: %s", count(n, "warning"), v.command("--warnings"))
	}
	if v.Skip == 0 {
		v.tail(logPath)
	}
}

// problems lists problems from v.Skip on, until the view is room bytes long. flags repeats the request.
func (v *view) problems(all []trim.Problem, noun, flags string, room int) {
	if v.Skip >= len(all) {
		v.say("There is nothing past %s.", count(len(all), noun))
	}
	for i := v.Skip; i < len(all); i++ {
		text := problem(all[i])
		if v.Len()+len(text) > room && i > v.Skip {
			v.say("%s: %s", count(len(all)-i, "more "+noun), v.command("%s--skip %d", flags, i))
			return
		}
		v.WriteString(clip(text, room-v.Len()))
	}
}

func problem(p trim.Problem) string {
	remarks := []string{"log " + strconv.Itoa(p.Log.First)}
	if p.Log.Last > p.Log.First {
		remarks[0] += ":" + strconv.Itoa(p.Log.Last)
	}
	if p.Count > 1 {
		remarks = append(remarks, count(p.Count, "time"))
	}
	if p.Alike > 0 {
		remarks = append(remarks, fmt.Sprint(p.Alike, " more alike"))
	}
	if p.Flaky {
		remarks = append(remarks, "flaky")
	}
	head, body := strings.TrimSpace(p.Test+"  "+history.Place(p)), p.Context
	switch {
	case p.Test != "":
		body = slices.Concat([]string{p.Message}, body)
	case head != "":
		head += ": " + p.Message
	default:
		head = p.Message
	}
	lines := slices.Concat([]string{head + "  [" + strings.Join(remarks, ", ") + "]"}, body)
	return safe(strings.Join(lines, "\n  ")) + "\n"
}

// tail adds the whole of a short log, or the end of a long one.
func (v *view) tail(logPath string) {
	total := v.log.Count()
	v.say("\nLog: %s, %s", count(total, "line"), logPath)
	first := 1
	if numbered := v.log.Size() + int64(total)*6; numbered > int64(min(shortLog, bodyRoom-v.Len())) {
		v.log.Width = tailWidth
		first = max(total-min(tailLines, (bodyRoom-v.Len())/tailWidth)+1, 1)
	}
	v.lines(first, total)
	if first > 1 {
		v.say("%s before these: %s", count(first-1, "line"), v.command("--lines A:B, --grep PATTERN or --test NAME"))
	}
}

func (v *view) warnings() {
	report := v.build.Report
	if report.Counts.Warnings == 0 {
		v.say("Build %s has no warnings.", v.build.ID)
		return
	}
	v.say("%s", count(report.Counts.Warnings, "warning"))
	v.problems(report.Warnings, "warning", "--warnings ", bodyRoom)
	if rest := report.Counts.Warnings - len(report.Warnings); rest > 0 {
		v.say("%s only in the log: %s", count(rest, "more warning"), v.command("-i --grep warning"))
	}
}

// test shows a test's failures, and its part of the log.
func (v *view) test() {
	const around = 10
	report := v.build.Report
	failures := matching(report.Problems, func(test string) bool { return test == v.Test })
	if len(failures) == 0 {
		failures = matching(report.Problems, func(test string) bool { return strings.Contains(bareName(test), bareName(v.Test)) })
	}
	if len(failures) == 0 {
		v.say("No failure of a test named %s is on record. The log's lines that name it:", cell(v.Test, 200))
		v.Context = cmp.Or(v.Context, 5)
		v.Grep, v.IgnoreCase = regexp.QuoteMeta(lastName(v.Test)), true
		v.grep(1, math.MaxInt)
		return
	}
	v.problems(failures, "failure", "--test "+shell.Quote(v.Test)+" ", bodyRoom/2)
	if v.Skip >= len(failures) {
		return
	}
	// The log of the first test, from where it is first named: what it printed comes before its failure.
	span, test := failures[v.Skip].Log, failures[v.Skip].Test
	for _, p := range failures {
		if p.Test == test {
			span = trim.Span{First: min(span.First, p.Log.First), Last: max(span.Last, p.Log.Last)}
		}
	}
	first := span.First
	for line := range v.log.Lines(span.First - 200) {
		if line.Number >= span.First || namesTest(line.Text, lastName(test)) {
			first = line.Number
			break
		}
	}
	v.say("\nLog of %s:", cell(test, 200))
	v.lines(max(min(first, span.First-around), 1), min(span.Last+around, v.log.Count()))
}

func matching(problems []trim.Problem, wanted func(test string) bool) []trim.Problem {
	return slices.DeleteFunc(slices.Clone(problems), func(p trim.Problem) bool { return p.Test == "" || !wanted(p.Test) })
}

// nameParts splits a test's name at the marks in which tools differ: Suite.test, Suite/test(), -[Suite test].
func nameParts(test string) []string {
	return strings.FieldsFunc(test, func(r rune) bool { return strings.ContainsRune(`./:#()[]> "`, r) })
}

func bareName(test string) string {
	return strings.ToLower(strings.Join(nameParts(strings.TrimPrefix(test, "-")), "."))
}

func lastName(test string) string {
	if parts := nameParts(test); len(parts) > 0 {
		return parts[len(parts)-1]
	}
	return test
}

func namesTest(line, name string) bool {
	return slices.Contains(nameParts(strings.ReplaceAll(line, "'", " ")), name)
}
