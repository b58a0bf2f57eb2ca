package apple

import (
	"strings"

	"github.com/buildtrim/buildtrim/modules/trim/format"
)

// holdExplanation takes the lines that go on with an error that has no place: those indented under it and,
// if it ends in a colon, the paragraph that follows.
func (s *session) holdExplanation(log format.Log, p *format.Problem) {
	const longestParagraph = 30
	paragraph := 0
	if strings.HasSuffix(p.Message, ":") {
		paragraph = longestParagraph
	}
	var list *destinations // once the heading of a list has been seen
	if s.simulatorFault != "" && format.Contains(p.Message, "destination", "device", "imulator") {
		p.Kind = format.Environment
		log.Context(p, s.simulatorFault)
	}
	blanks := 0
	log.Hold(func(line format.Line) bool {
		text := line.Text
		if text == "" {
			paragraph = 0
			blanks++
			return blanks <= 2
		}
		blanks = 0
		h, isHeader := cutHeader(text)
		switch {
		case isHeader && (h.File != "" || line.Indent() == 0) || strings.HasPrefix(text, "** "):
			return false
		case strings.HasPrefix(text, "Error Domain="): // the same error again, with advice somewhere inside
			if advice := recoverySuggestion(text); advice != "" {
				log.Context(p, advice)
			} else if !strings.Contains(text, p.Message[max(0, len(p.Message)-30):]) {
				log.Context(p, text)
			}
		case format.HasPrefix(text, "Cycle path: ", "Cycle details:", "→ ", "○ ", "This usually can be resolved"):
			log.Context(p, text)
		case strings.HasPrefix(text, "{ platform:") && list != nil:
			list.add(log, p, text)
		case line.Indent() > 0 || paragraph > 0 || strings.HasPrefix(text, "{ platform:") || strings.Contains(text, " destinations for the "):
			paragraph--
			if strings.Contains(text, " destinations for the ") {
				list = new(destinations)
			}
			if !isCommand(text) && text != "fatalError" {
				log.Context(p, text)
			}
		default:
			return false
		}
		if blamesEnvironment(text) && !p.Symptom && (list == nil || len(p.Context) <= 4) {
			p.Kind = format.Environment
		}
		return true
	})
}

// recoverySuggestion finds the advice in the description of an NSError.
func recoverySuggestion(text string) string {
	_, advice, _ := strings.Cut(text, "NSLocalizedRecoverySuggestion=")
	for _, next := range [...]string{", NS", ", IDE"} {
		advice, _, _ = strings.Cut(advice, next)
	}
	return strings.TrimRight(advice, "}")
}

// holdParagraphs takes the prose after the error with which CocoaPods or fastlane ends.
func (s *session) holdParagraphs(log format.Log, p *format.Problem) {
	const longest = 24
	left := longest
	log.Hold(func(line format.Line) bool {
		text := line.Text
		if left--; p.Symptom || left < 0 || isRunnerLine(text) || isErrorLine(text) ||
			format.HasPrefix(text, "[!] ", "+--", "---", "#####", "from /", "make", "Exit status", "Error: ", "Error running", "Pod installation", laneFailed, relatedIssues) {
			return false
		}
		if blamesEnvironment(text) {
			p.Kind = format.Environment
		}
		if text != "" {
			log.Context(p, line.Raw)
		}
		return true
	})
}

// destinations folds xcodebuild's list of destinations to a line for each platform and version.
type destinations struct {
	lines map[string]int // index in the context, by platform and version
}

func (d *destinations) add(log format.Log, p *format.Problem, text string) {
	const mostLines, longest = 40, 700
	fields, reason, unusable := strings.Cut(strings.Trim(text, "{ }"), ", error:")
	fields, name, _ := strings.Cut(fields, "name:")
	if !unusable && (strings.HasPrefix(name, "Any ") || strings.Contains(fields, "variant:")) || len(p.Context) >= mostLines {
		return
	}
	var group []string
	for field := range strings.SplitSeq(fields, ", ") {
		if format.HasPrefix(field, "platform:", "OS:") {
			group = append(group, field)
		}
	}
	if unusable {
		group = append(group, "error:"+reason)
	}
	key := strings.Join(group, ", ")
	at, known := d.lines[key]
	switch {
	case !known:
		if d.lines == nil {
			d.lines = map[string]int{}
		}
		d.lines[key] = len(p.Context)
		log.Context(p, "  "+key+", name:"+name)
	case len(p.Context[at]) < longest && !strings.Contains(p.Context[at]+",", "name:"+name+","):
		p.Context[at] += ", name:" + name
	}
}
