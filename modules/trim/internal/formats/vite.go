package formats

import (
	"slices"
	"strings"

	"github.com/buildtrim/buildtrim/modules/trim/format"
)

// vite reads vite build.
type vite struct{}

func (vite) Spec() format.Spec {
	return format.Spec{
		Name:     "vite",
		Prefixes: []string{"vite v", "error during build:", "✗ Build failed"},
		Needles:  []string{" kB │ "},
		Chatter:  []string{"transforming", "✓ ", "rendering chunks", "computing gzip size", "dist/"},
		Tools:    []string{"vite"},
	}
}

func (vite) Read(log format.Log, line format.Line) bool {
	if line.Text != "error during build:" {
		return true
	}
	d := begin(log, format.Problem{})
	for _, text := range unusual(lastWords(log, 0)) {
		if strings.HasPrefix(text, "[plugin") { // a plug-in's warning often says why
			d.print(text)
		}
	}
	hold(log, 10*mostBodyLines, func(line format.Line) bool {
		text := line.Text
		number, code, numbered := format.CutNumber(text)
		switch location, isPlace := strings.CutPrefix(text, "file: "); {
		case d.sawFrame && line.Indent() == 0 && !strings.HasPrefix(text, "Caused by"):
			return false
		case isPlace:
			place, _, numbered := format.CutPlace(location)
			if !numbered {
				d.problem.File = location
			}
			d.frame(frame{Place: place})
			d.sawFrame = false
		case strings.HasPrefix(text, "at ") && strings.Contains(text, "/.vite-temp/"): // a bundle of the config, with lines of its own
			d.print("in " + between(text, "/.vite-temp/", ".timestamp-"))
			d.sawFrame = true
		case numbered && format.HasPrefix(strings.TrimLeft(code, " "), ":", "|"):
			if number == d.problem.Line {
				d.code(strings.TrimLeft(code, " ")[1:])
			}
		case !isMarks(text) && !strings.HasSuffix(d.problem.Message, text) && !slices.Contains(d.body, d.dedent(line)): // plug-ins repeat themselves
			d.script(line)
		}
		return true
	})
	return true
}
