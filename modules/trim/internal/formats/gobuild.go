package formats

import (
	"strings"

	"github.com/buildtrim/buildtrim/modules/trim/format"
)

// goBuild reads the Go compiler, go vet, the go command's own errors, and linters that print as they do.
type goBuild struct {
	// heading is the line number of the latest "# package", until a diagnostic follows it.
	heading int
}

func (*goBuild) Spec() format.Spec {
	return format.Spec{
		Name:     "go build",
		Prefixes: []string{"# ", "go: ", "FAIL\t"},
		Needles:  []string{".go:", "go.mod:"},
		Tools:    []string{"go"},
	}
}

func (g *goBuild) Read(log format.Log, line format.Line) bool {
	text := line.Text
	switch {
	case line.Indent() > 0:
		return false
	case strings.HasPrefix(text, "# "):
		name, _, _ := strings.Cut(text[len("# "):], " [")
		if strings.ContainsAny(name, " :") || strings.HasPrefix(name, "/") || !strings.Contains(name, "/") && log.Command().Tool != "go" {
			return false
		}
		g.heading = log.LineNumber()
	case format.HasPrefix(text, "go: downloading ", "go: finding ", "go: found ", "go: added ", "go: upgraded "):
	case strings.HasPrefix(text, "go: "):
		holdIndented(log, log.Add(format.Problem{Kind: kindOf(strings.HasPrefix(text, "go: warning")), Message: text}), line)
	case strings.HasPrefix(text, "FAIL\t"):
		return g.notBuilt(log, text)
	default:
		return g.diagnostic(log, line)
	}
	return true
}

// notBuilt reads the line for a package whose tests did not compile. Import cycles, and errors of the linker
// and of cgo, have no place of their own, so they are taken from under the heading.
func (g *goBuild) notBuilt(log format.Log, text string) bool {
	if !hasSuffix(text, "[build failed]", "[setup failed]") {
		return false
	}
	p := addSymptom(log, strings.Replace(text, "\t", " ", 1))
	if g.heading > 0 && log.LineNumber()-g.heading < mostBodyLines {
		p.Context = log.Output(g.heading, mostCauseLines)
		if p.Symptom = len(p.Context) == 0; !p.Symptom { // every package in a cycle gets the same lines
			p.Message, p.Context = p.Context[0], p.Context[1:]
		}
	}
	g.heading = 0
	return true
}

// diagnostic insists on a column, since the log package can print "main.go:12: " too.
func (g *goBuild) diagnostic(log format.Log, line format.Line) bool {
	place, message, ok := format.CutPlace(strings.TrimPrefix(line.Text, "vet: "))
	sure := strings.HasSuffix(place.File, "go.mod") || strings.HasSuffix(place.File, ".go") && (place.Column > 0 || strings.HasPrefix(message, `running "`)) // go generate
	if !ok || !sure || message == "" || strings.Contains(place.File, " ") && !strings.Contains(place.File, "/") ||
		format.HasPrefix(message, "warning: ", "note: ", "error: ", "fatal error: ") { // the C compiler, on cgo's preamble
		return false
	}
	g.heading = 0
	p := addAt(log, format.Error, place, message)
	if strings.HasPrefix(message, `running "`) && strings.Contains(message, "exit status") { // the generator has said why
		(&detail{log: log, problem: p}).print(lastWords(log, 0)...)
	} else if strings.HasSuffix(message, ")") && !strings.Contains(message[strings.LastIndexByte(message, '(')+1:], " ") && log.Command().Tool != "go" {
		holdLintedSource(log, p)
	} else {
		holdIndented(log, p, line)
	}
	return true
}

// holdLintedSource reads the line of code and the mark that golangci-lint prints under "message (linter)". Neither
// need be indented.
func holdLintedSource(log format.Log, p *format.Problem) {
	hold(log, 2, func(line format.Line) bool {
		if line.Text == "" || format.Contains(line.Text, ".go:", " issues:", "level=", "FAIL", "make") || line.Indent() == 0 && strings.HasPrefix(line.Text, "#") {
			return false
		}
		if !isMarks(line.Text) {
			log.Context(p, line.Text)
		}
		return true
	})
}
