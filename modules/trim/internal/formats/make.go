package formats

import (
	"strings"

	"github.com/buildtrim/buildtrim/modules/trim/format"
)

// gnuMake reads GNU Make, and drops the commands that it echoes.
type gnuMake struct{}

func (gnuMake) Spec() format.Spec {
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

func (gnuMake) Read(log format.Log, line format.Line) bool {
	text := line.Text
	_, message, _ := strings.Cut(text, ": ")
	switch place, _, inMakefile := format.CutPlace(text); {
	case inMakefile && strings.HasPrefix(message, "*** "):
		addAt(log, format.Error, place, message[len("*** "):])
	case !format.HasPrefix(text, "make", "gmake"):
		return false
	case format.HasPrefix(message, "Entering directory", "Leaving directory", "*** Waiting for", "*** Deleting ", "Target '"):
	case strings.HasSuffix(message, "(ignored)"):
		log.Acquit(log.LineNumber() - 3) // the command, and its complaint
	case strings.HasPrefix(message, "*** ["):
		// A recipe that a signal ended has printed nothing of its own.
		addSymptom(log, text).Symptom = strings.Contains(message, "] Error ")
	case strings.HasPrefix(message, "*** "), hasSuffix(message, ": No such file or directory", ": Command not found", ": Permission denied"):
		log.Add(format.Problem{Message: text})
	default:
		return false
	}
	return true
}
