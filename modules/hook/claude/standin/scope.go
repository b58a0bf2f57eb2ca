package standin

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/buildtrim/buildtrim/modules/shell"
)

// maxSourced is the size of the largest sourced file that is read, and maxSources how many are.
const (
	maxSourced = 256 << 10
	maxSources = 8
)

// scope is all the shell code that will run where the stand-ins are defined.
type scope struct {
	shell Shell
	line  *shell.Line
	// commands are those of the line, and of the user's aliases and functions that it calls.
	commands []shell.Command
	// sourced are those of the files that it sources. They are not planned, but could notice a stand-in.
	sourced []shell.Command
	// assignments are those that stand alone on the line or in a declaration.
	assignments []string
	// unknown says why some of the code cannot be seen.
	unknown string
	// traced says that the line turns on set -x.
	traced bool
	// subshells says that the line may have some.
	subshells bool
}

func newScope(text string, line *shell.Line, sh Shell) *scope {
	s := &scope{shell: sh, line: line, subshells: strings.ContainsAny(text, "(`")}
	for _, c := range line.Bare {
		s.assignments = append(s.assignments, c.Env...)
	}
	for _, c := range line.Commands {
		if declares(c) {
			s.assignments = append(s.assignments, c.Argv[1:]...)
		}
	}
	for _, c := range line.Commands {
		c = s.resolve(c)
		s.commands = append(s.commands, c)
		s.commands = append(s.commands, s.definitionOf(c)...)
	}
	s.readSources()
	s.traced = slices.ContainsFunc(s.commands, turnsOnTracing)
	return s
}

// resolve expands a program's name such as "$SWIFT" or ~/bin/make, where its value is known.
func (s *scope) resolve(c shell.Command) shell.Command {
	if c.Argv[0] == "builtin" && len(c.Argv) > 1 {
		c.Argv, c.Dynamic = c.Argv[1:], c.Dynamic[1:]
	}
	if !c.Dynamic[0] && !strings.HasPrefix(c.Argv[0], "~/") {
		return c
	}
	value, known := s.expand(c.Argv[0])
	words := strings.Fields(value)
	if !known || len(words) == 0 {
		return c
	}
	c.Argv = slices.Concat(words, c.Argv[1:])
	c.Dynamic = slices.Concat(make([]bool, len(words)), c.Dynamic[1:])
	return c
}

// expand replaces variables with what the line assigns them, or else with their values in the environment.
func (s *scope) expand(text string) (value string, known bool) {
	known = !strings.ContainsAny(text, "`(*?")
	if rest, ok := strings.CutPrefix(text, "~/"); ok {
		text = "$HOME/" + rest
	}
	return os.Expand(text, func(reference string) string {
		name, fallback, _ := strings.Cut(reference, ":-")
		value := os.Getenv(name)
		for _, assignment := range s.assignments {
			if assigned, ok := strings.CutPrefix(assignment, name+"="); ok {
				value = os.ExpandEnv(assigned)
			}
		}
		if value == "" {
			value = fallback
		}
		known = known && value != "" && !strings.ContainsAny(value, "`(")
		return value
	}), known
}

// definitionOf returns the commands that run when c names an alias or function of the user's.
func (s *scope) definitionOf(c shell.Command) []shell.Command {
	var all []shell.Command
	add := func(code string) {
		body, err := shell.Split(code)
		if err != nil {
			s.unknown = "your definition of " + c.Word() + " cannot be parsed"
			return
		}
		for _, inner := range body.Commands {
			inner.Background = inner.Background || c.Background
			inner.Substituted = inner.Substituted || c.Substituted
			inner.Pipeline, inner.Stage, inner.Stages = -1, 0, 1 // Its pipelines are not the line's.
			all = append(all, s.resolve(inner))
		}
	}
	if alias, ok := s.shell.Aliases[c.Word()]; ok {
		add(alias + ` "$@"`)
	}
	if function, ok := s.shell.Functions[c.Word()]; ok {
		add(function)
	}
	return all
}

// readSources reads the files that the code sources, and those that they source in turn.
func (s *scope) readSources() {
	queue := slices.Clone(s.commands)
	for read := 0; len(queue) > 0; queue = queue[1:] {
		c := queue[0]
		if c.Argv[0] != "source" && c.Argv[0] != "." || len(c.Argv) < 2 || inNewShell(c) {
			continue
		}
		read++
		code, ok := s.sourcedBy(c)
		if !ok || read > maxSources {
			s.unknown = "the line sources " + c.Argv[1] + ", which cannot be read beforehand"
			return
		}
		s.sourced = append(s.sourced, code...)
		queue = append(queue, code...)
	}
}

func (s *scope) sourcedBy(c shell.Command) ([]shell.Command, bool) {
	path, known := s.expand(c.Argv[1])
	if known && !filepath.IsAbs(path) {
		var dir string
		dir, known = s.expand(c.Dir)
		path, known = filepath.Join(dir, path), known && c.DirKnown
	}
	// Only a regular file is read: reading a pipe would use it up.
	info, err := os.Stat(path)
	if !known || err != nil || !info.Mode().IsRegular() || info.Size() > maxSourced {
		return nil, false
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, false
	}
	code, err := shell.Split(string(text))
	if err != nil {
		return nil, false
	}
	return code.Commands, true
}

func declares(c shell.Command) bool {
	return slices.Contains([]string{"export", "declare", "typeset", "local", "readonly"}, c.Argv[0])
}

func inNewShell(c shell.Command) bool {
	return slices.ContainsFunc(c.Via, func(via string) bool { return via != "eval" })
}

// uses counts the commands that start with a word.
func (s *scope) uses(word string) int {
	n := 0
	for _, c := range slices.Concat(s.commands, s.sourced) {
		if c.Word() == word {
			n++
		}
	}
	return n
}

// mayChangePath reports whether a program that is not on PATH now could be by the time that c runs.
func (s *scope) mayChangePath(c shell.Command) bool {
	setsPath := func(assignment string) bool { return strings.HasPrefix(assignment, "PATH=") }
	return len(s.sourced) > 0 || slices.ContainsFunc(slices.Concat(c.Env, s.assignments), setsPath)
}

func turnsOnTracing(c shell.Command) bool {
	return (c.Argv[0] == "set" || c.Argv[0] == "setopt") && !inNewShell(c) && slices.ContainsFunc(c.Argv[1:], func(arg string) bool {
		return strings.EqualFold(arg, "xtrace") || strings.HasPrefix(arg, "-") && strings.Contains(arg, "x")
	})
}
