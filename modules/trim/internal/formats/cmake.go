package formats

import (
	"strings"

	"github.com/buildtrim/buildtrim/modules/trim/format"
)

// cmake reads CMake's configure step, and the progress of the makefiles that it writes.
type cmake struct{ configuring bool }

func (*cmake) Spec() format.Spec {
	return format.Spec{
		Name:     "cmake",
		Prefixes: []string{"CMake Error", "CMake Warning", "CMake Deprecation Warning", "-- "},
		Needles:  []string{"%] Building ", "%] Built target ", "%] Linking ", "%] Generating "},
		Chatter:  []string{"Consolidate compiler generated", "Scanning dependencies of", "This warning is for project developers", `See also "`, "CMake Generate step failed"},
		Tools:    []string{"cmake"},
	}
}

func (c *cmake) Read(log format.Log, line format.Line) bool {
	text := line.Text
	if !strings.HasPrefix(text, "CMake ") {
		c.configuring = c.configuring || log.Command().Tool == "cmake" || strings.Contains(text, "compiler identification")
		// What a status line says is missing may be why a later step fails.
		return text[0] == '[' || c.configuring && !format.Contains(text, "NOT find", "No package", "was not found", "rror:", "ERROR")
	}
	d := begin(log, format.Problem{Kind: kindOf(!strings.HasPrefix(text, "CMake Error"))})
	_, location, _ := strings.Cut(text, " at ")
	if place, _, ok := format.CutPlace(location); ok {
		d.problem.At(place)
		d.frame(frame{Place: place, function: between(location, " (", ")")})
	} else {
		d.text(line)
	}
	inStack := false
	log.Hold(func(line format.Line) bool {
		switch place, _, isPlace := format.CutPlace(line.Text); {
		case strings.HasPrefix(line.Text, "Call Stack ("):
			inStack = true
		case line.Indent() == 0 && line.Text != "":
			return false
		case inStack && isPlace:
			d.frame(frame{Place: place, function: between(line.Text, " (", ")")})
		case len(d.body) == 0 && d.problem.Message != "" && line.Indent() == d.margin && log.Before(1).Text != "":
			d.problem.Message += " " + line.Text // CMake wraps its sentences
		default:
			d.text(line)
		}
		return true
	})
	return true
}
