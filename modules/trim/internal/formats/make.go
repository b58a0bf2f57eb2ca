package formats

import (
	"slices"
	"strings"

	"github.com/buildtrim/buildtrim/modules/trim/format"
)

// gnuMake reads GNU Make, and drops the commands that it echoes.
type gnuMake struct {
	// entered holds the directories of the makes that are running, outermost first.
	entered []string
	// next is the lowest level of recursion that a new make can have.
	next int
	// tangled says that makes run side by side, so that a line may come from any of their directories.
	tangled bool
}

func (*gnuMake) Spec() format.Spec {
	return format.Spec{
		Name:     "make",
		Prefixes: []string{"make: ", "make[", "gmake: ", "gmake["},
		Needles:  []string{": *** "},
		Chatter: []string{
			"cc -", "gcc -", "g++ -", "c++ -", "clang -", "clang++ -", "cc  ", "gcc  ", "g++  ", "/usr/bin/cc ", "/usr/bin/c++ ", "ar r", "ar c", "ranlib ",
			"mkdir -p ", "rm -f ", "rm -rf ", "libtool: compile:", "libtool: link:", "CC  ", "CXX  ", "LD  ", "AR  ", "CCLD  ",
		},
		Tools: []string{"make"},
	}
}

func (m *gnuMake) Read(log format.Log, line format.Line) bool {
	text := line.Text
	_, message, _ := strings.Cut(text, ": ")
	switch place, _, inMakefile := format.CutPlace(text); {
	case inMakefile && strings.HasPrefix(message, "*** "):
		addAt(log, format.Error, place, message[len("*** "):])
	case !format.HasPrefix(text, "make", "gmake"):
		return false
	case format.HasPrefix(message, "Entering directory", "Leaving directory"):
		m.move(log, text, message)
	case format.HasPrefix(message, "*** Waiting for", "*** Deleting ", "Target '"):
	case strings.HasSuffix(message, "(ignored)"):
		log.Acquit(log.LineNumber() - 3) // the command, and its complaint
	case strings.HasPrefix(message, "*** ["):
		// A recipe that a signal ended has printed nothing of its own.
		addSymptom(log, text).Symptom = strings.Contains(message, "] Error ")
	case strings.HasPrefix(message, "*** "):
		log.Add(format.Problem{Message: text})
	case hasSuffix(message, ": No such file or directory", ": Command not found", ": Permission denied"):
		p := log.Add(format.Problem{Message: text})
		log.Hold(func(next format.Line) bool { // only the next line says which recipe ran the command
			if strings.Contains(next.Text, ": *** [") {
				log.Context(p, next.Text)
			}
			return false
		})
	default:
		return false
	}
	return true
}

// move follows make into a directory or out of it, since compilers name files relative to there.
func (m *gnuMake) move(log format.Log, text, message string) {
	const deepest = 64
	level, directory := numberAfter(text, "make["), strings.Trim(message[strings.Index(message, "directory")+len("directory"):], " `'")
	switch last := len(m.entered) - 1; {
	case level > 0 && slices.ContainsFunc(log.Command().Argv, func(arg string) bool { return format.HasPrefix(arg, "-j", "--jobs") }):
		m.tangled = true
	case message[0] == 'E':
		m.tangled, m.next = m.tangled || level < m.next, level+1
		m.entered = appendLast(m.entered, deepest, directory)
	case last >= 0 && m.entered[last] == directory:
		m.entered, m.next = m.entered[:last], level
	default:
		m.tangled = true
	}
	if m.tangled || len(m.entered) == 0 {
		log.Directory("")
	} else {
		log.Directory(m.entered[len(m.entered)-1])
	}
}
