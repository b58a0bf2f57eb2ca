package apple

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/buildtrim/buildtrim/modules/trim/format"
	"github.com/buildtrim/buildtrim/modules/trim/internal/lines"
)

// xcodeSummary reads the lists that xcodebuild ends with. They repeat what the log said, but are all there is
// under -quiet, with parallel testing, and when the test runner never started.
type xcodeSummary struct{ *session }

var xcodeSummarySpec = format.Spec{
	Name:     "xcodebuild summary",
	Prefixes: []string{"Testing failed:", "Failing tests:", "The following build commands failed:"},
}

func (*xcodeSummary) Spec() format.Spec { return xcodeSummarySpec }

func (x *xcodeSummary) Read(log format.Log, line format.Line) bool {
	switch line.Text {
	case "Testing failed:":
		x.abandon(log, "")
		x.readReasons(log)
	case "Failing tests:":
		if !x.active(log) {
			return false
		}
		x.abandon(log, "")
		x.readTests(log)
	case "The following build commands failed:":
		x.readCommands(log)
	default:
		return false
	}
	x.seen, x.xcode = true, true
	x.tests.underWay = false
	return true
}

// readReasons reads a list of messages, which may be grouped under targets and tests.
func (x *xcodeSummary) readReasons(log format.Log) {
	var (
		parent       *format.Problem // takes the lines that are indented further
		parentIndent int
		test         string
		blanks       int
	)
	flat := false // the list lost its indentation
	start := log.LineNumber()
	log.Hold(func(line format.Line) bool {
		text := line.Text
		flat = flat || log.LineNumber() == start+1 && line.Indent() == 0
		switch name, _, isTest := cutTestName(strings.TrimSuffix(text, ":")); {
		case text == "":
			blanks++
			return blanks < 3 && !flat
		case format.HasPrefix(text, "** ", "Failing tests:", "The following build", "Test session results"):
			return false
		case line.Indent() == 0 && !flat:
			// A message with line breaks goes on at the margin.
			if parent == nil || blanks > 0 || len(parent.Context) > mostNotes {
				return false
			}
			log.Context(parent, text)
		case isTest:
			test, parent = name, nil
		case strings.HasSuffix(text, ":") && !strings.Contains(text, " "): // a target
			test, parent = "", nil
		case parent != nil && line.Indent() > parentIndent:
			log.Context(parent, text)
		default:
			parent, parentIndent = x.addReason(log, text, test), line.Indent()
		}
		blanks = 0
		return true
	})
}

func (x *xcodeSummary) addReason(log format.Log, text, test string) *format.Problem {
	if test != "" {
		if failure := x.tests.failed[test]; failure != nil && !failure.Symptom {
			return &format.Problem{}
		}
		return x.tests.addFailure(log, format.Problem{Kind: format.Test, Test: test, Message: text})
	}
	repeated := x.wasSaid(text) || isSummary(text) || strings.HasPrefix(text, "Testing cancelled because") ||
		x.errors > 0 && format.HasPrefix(text, "Undefined symbol", "Linker command failed")
	return x.addError(log, format.Problem{Message: withoutProcessID(withoutBoilerplate(text)), Symptom: repeated})
}

// withoutBoilerplate removes the request for a bug report, with its long path, from the middle of a message.
func withoutBoilerplate(text string) string {
	before, after, found := strings.Cut(text, " If you believe this error represents a bug")
	if _, rest, closed := strings.Cut(after, ".xcresult"); found && closed {
		return before + strings.TrimPrefix(rest, ".")
	}
	return text
}

// withoutProcessID makes "App (123) encountered an error" the same for each launch.
func withoutProcessID(text string) string {
	const words = ") encountered an error"
	before, after, found := strings.Cut(text, words)
	if name, cut := strings.CutSuffix(strings.TrimRight(before, "0123456789"), " ("); found && cut {
		return name + words[1:] + after
	}
	return text
}

func (x *xcodeSummary) readTests(log format.Log) {
	target := ""
	log.Hold(func(line format.Line) bool {
		name, module, ok := cutTestName(line.Text)
		if !ok {
			target, ok = strings.CutSuffix(line.Text, ":")
			return ok && line.Indent() > 0
		}
		x.readListed(log, name, cmp.Or(target, module))
		return true
	})
}

// readCommands reads the failed steps. They are worth showing only if no error named a file.
func (x *xcodeSummary) readCommands(log format.Log) {
	const most = 6
	p := log.Add(format.Problem{Message: "The following build commands failed:", Symptom: true, Withdrawn: true}) // until it names one
	log.Hold(func(line format.Line) bool {
		if _, rest, ok := format.CutNumber(strings.TrimPrefix(line.Text, "(")); ok && strings.HasPrefix(rest, " failure") {
			return true
		}
		if line.Text == "" || line.Indent() == 0 && !isStep(line.Text) {
			return false
		}
		if strings.HasPrefix(line.Text, scriptStep) {
			x.blameScript(log, line.Text)
		}
		command := shortCommand(line.Text)
		if len(p.Context) < most && !format.HasPrefix(command, "Building ", "Testing ", "Archiving ") && !slices.Contains(p.Context, command) {
			log.Context(p, command)
			p.Withdrawn = false
			if x.errors > 0 && x.located == 0 && len(p.Context) == 1 && !strings.HasPrefix(command, scriptStep) && !x.wasSaid("(in target") {
				log.Remark("Failed step: " + command)
			}
		}
		return true
	})
}

// shortCommand gives a step with the base names of the build's own files, which are long and of no use.
func shortCommand(header string) string {
	const longest = 200
	header, target, _ := strings.Cut(header, " (in target")
	var short []string
	for header != "" {
		var word string
		switch word, header = cutWord(header); {
		case len(strings.Join(short, " ")) >= longest:
		case format.HasPrefix(word, "com.apple.", "normal") || path.Ext(word) == ".o" || path.Ext(word) == ".sh":
		case format.Contains(word, "/DerivedData/", "/Build/", "/build/"):
			short = append(short, path.Base(word))
		default:
			short = append(short, lines.Clip(word, longest))
		}
	}
	if target != "" {
		short = append(short, "(in target"+target)
	}
	return strings.Join(short, " ")
}
