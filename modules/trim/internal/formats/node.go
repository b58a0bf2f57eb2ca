package formats

import (
	"strings"

	"github.com/buildtrim/buildtrim/modules/trim/format"
)

// node reads the report with which Node.js dies of an uncaught error:
//
//	/app/cart.js:2
//	total(items);
//	^
//	ReferenceError: total is not defined
//	    at ...
type node struct{ *shared }

func (*node) Spec() format.Spec {
	return format.Spec{Name: "node", Prefixes: []string{"^", "FATAL ERROR: "}, Chatter: []string{"Node.js v"}}
}

func (n *node) Read(log format.Log, line format.Line) bool {
	if strings.HasPrefix(line.Text, "FATAL ERROR: ") && strings.Contains(line.Text, "heap") {
		n.addCrash(log, line.Text)
		log.Hold(func(line format.Line) bool {
			return line.Text == "" || strings.HasPrefix(line.Text, "-----") || startsWithDigit(line.Text) && strings.Contains(line.Text, ": 0x")
		})
		return true
	}
	d := n.uncaught(log, log.Before(2), log.Before(1), line)
	if d == nil {
		return false
	}
	hold(log, 10*mostBodyLines, func(line format.Line) bool {
		// A wrapper may throw the whole output of the tool that it ran, which other formats can read.
		if d.problem.Message == "" && (line.Text == "[" || strings.HasPrefix(line.Text, "[Command line invocation:")) {
			d.problem.Withdrawn = true
			return false
		}
		return d.uncaughtLine(line)
	})
	return true
}

// uncaught starts a crash if the three lines are the place, source and mark that Node prints first.
func (s *shared) uncaught(log format.Log, heading, source, mark format.Line) *detail {
	if mark.Text == "" || !isMarks(mark.Text) {
		return nil
	}
	if _, ok := scriptHeadingPlace(heading.Raw); !ok {
		return nil
	}
	d := s.addCrash(log, "")
	d.scriptHeading(heading)
	d.scriptHeading(source)
	d.problem.First -= 2
	log.Claim(2)
	return d
}

// uncaughtLine takes the next line of the error, and reports whether it was one.
func (d *detail) uncaughtLine(line format.Line) bool {
	if strings.HasPrefix(line.Text, "Node.js v") || d.sawFrame && line.Indent() == 0 && line.Text != "" && line.Text != "}" {
		return false
	}
	d.script(line)
	return true
}
