package formats

import (
	"strings"

	"github.com/buildtrim/buildtrim/modules/trim/format"
)

// ninja reads Ninja.
type ninja struct {
	*shared
	directory string
}

func (*ninja) Spec() format.Spec {
	return format.Spec{
		Name:     "ninja",
		Prefixes: []string{"[0", "[1", "[2", "[3", "[4", "[5", "[6", "[7", "[8", "[9", "FAILED: ", "ninja: "},
		Tools:    []string{"ninja"},
	}
}

func (n *ninja) Read(log format.Log, line format.Line) bool {
	switch text := line.Text; {
	case text[0] == '[': // "[12/80] Building ..."
		_, rest, _ := format.CutNumber(text[1:])
		_, rest, counted := format.CutNumber(strings.TrimPrefix(rest, "/"))
		return counted && (log.Command().Tool == "ninja" && strings.HasPrefix(rest, "] ") || // scripts count their steps this way too
			format.HasPrefix(rest, "] Building ", "] Linking ", "] Compiling C", "] Generating ", "] Scanning ", "] /", "] cd /", "] : && ", "] Re-"))
	case text[0] == 'F':
		if !format.HasPrefix(log.Before(1).Text, "[", "ninja: ") {
			return false
		}
		addSymptom(log, text)
		if n.directory != "" && !strings.Contains(log.Before(1).Text, " Linking ") { // a linker names sources without their folders
			log.Directory(n.directory)
		}
		hold(log, 1, func(command format.Line) bool {
			n.step, n.stepLine = command.Text, log.LineNumber()
			return true
		})
	case format.HasPrefix(text, "ninja: error", "ninja: fatal"):
		log.Add(format.Problem{Message: text})
	case strings.HasPrefix(text, "ninja: Entering directory") && log.Command().Tool == "ninja": // it never says that it left
		n.directory = between(text, "`", "'")
	case strings.HasPrefix(text, "ninja: build stopped"):
		addSymptom(log, text)
	}
	return true
}
