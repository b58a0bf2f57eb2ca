package standin

import (
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/buildtrim/buildtrim/modules/shell"
)

// hazard says how the line could notice a stand-in for word, or "" if it could not.
func (s *scope) hazard(word string) string {
	if s.unknown != "" {
		return s.unknown
	}
	if strings.Contains(os.Getenv("GODEBUG"), "trace") {
		return "GODEBUG would have buildtrim print its own traces"
	}
	assignments := slices.Clone(s.assignments)
	for _, c := range slices.Concat(s.commands, s.sourced) {
		if inNewShell(c) {
			continue
		}
		if reason := hazardIn(c, word); reason != "" {
			return reason
		}
		assignments = append(assignments, c.Env...)
	}
	if name := runtimeVariable(assignments); name != "" {
		return "the line sets " + name + ", which would act on buildtrim too"
	}
	return ""
}

// inBackground reports whether the line may run word under &.
func (s *scope) inBackground(word string) bool {
	// A function that is called under & takes its whole body there.
	functions := slices.ContainsFunc(s.commands, func(call shell.Command) bool {
		return call.Background && slices.Contains(s.line.Functions, call.Word())
	})
	return slices.ContainsFunc(slices.Concat(s.commands, s.sourced), func(c shell.Command) bool {
		program, _ := programWord(c)
		return !inNewShell(c) && (c.Background || functions && c.Function != "") && (program == word || c.Dynamic[0])
	})
}

func hazardIn(c shell.Command, word string) string {
	args := c.Argv[1:]
	switch {
	case looksUp(c, word):
		return "the line looks " + word + " up with " + c.Argv[0] + ", which would find the stand-in"
	case c.Argv[0] == "ulimit" && !harmlessLimit(args):
		return "the line sets a ulimit, which would bind buildtrim too"
	case c.Argv[0] == "trap" && len(args) > 0 && (slices.Contains(args, "") || c.Dynamic[1] && !strings.Contains(args[0], " ")):
		return "the line ignores a signal, and a build started by buildtrim would not inherit that"
	case c.Argv[0] == "trap" && (slices.Contains(args, "DEBUG") || slices.Contains(args, "RETURN")):
		return "the line has a trap that would run inside the stand-in"
	case (c.Argv[0] == "unset" || declares(c) && (slices.Contains(args, "-n") || slices.Contains(args, "+x"))) && slices.Contains(args, "PATH"):
		return "the line takes PATH out of the environment, where buildtrim looks for the program"
	case opensTwice(c.Redirects):
		return "the line opens one file twice, and the bytes in it depend on each write"
	case slices.ContainsFunc(c.Redirects, func(r shell.Redirect) bool { return r.Fd <= 2 && r.Target == "-" && strings.HasSuffix(r.Op, "&") }):
		return "the line closes a standard descriptor, which buildtrim would reopen"
	}
	return ""
}

// harmlessLimit reports whether ulimit's arguments leave buildtrim room to run.
func harmlessLimit(args []string) bool {
	args = slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return arg == "-S" || arg == "-H" })
	if len(args) != 2 {
		return len(args) < 2 // With no value it only asks.
	}
	files, _ := strconv.Atoi(args[1])
	return args[0] == "-s" || args[0] == "-c" || args[0] == "-n" && files >= 256
}

func opensTwice(redirects []shell.Redirect) bool {
	return slices.ContainsFunc(redirects, func(a shell.Redirect) bool {
		return a.Op == ">" && a.Target != os.DevNull && slices.ContainsFunc(redirects, func(b shell.Redirect) bool {
			return b.Fd != a.Fd && b.Target == a.Target && !strings.HasSuffix(b.Op, "&")
		})
	})
}

// looksUp reports whether c asks the shell what word is, or lists all that the shell has defined.
func looksUp(c shell.Command, word string) bool {
	var options string
	named, mayName := false, false
	for i, arg := range c.Argv[1:] {
		if strings.HasPrefix(arg, "-") || strings.HasPrefix(arg, "+") {
			options += arg
			continue
		}
		named, mayName = true, mayName || arg == word || c.Dynamic[i+1]
	}
	switch c.Argv[0] {
	case "type", "which", "whence", "where":
		return mayName
	case "command":
		return mayName && strings.ContainsAny(options, "vV")
	case "hash", "functions":
		return mayName || !named && options != "-r"
	case "declare", "typeset", "export", "readonly":
		return strings.ContainsAny(options, "fF") && (mayName || !named)
	case "compgen":
		return true
	case "set":
		return len(c.Argv) == 1
	}
	return false
}

// runtimeVariable returns the first assigned variable that changes how a Go program starts or what it prints.
func runtimeVariable(assignments []string) string {
	for _, assignment := range assignments {
		switch name, _, _ := strings.Cut(assignment, "="); name {
		case "GODEBUG", "GOMEMLIMIT", "GOGC", "LD_PRELOAD", "DYLD_INSERT_LIBRARIES", "ARGV0":
			return name
		}
	}
	return ""
}
