package standin

import (
	"slices"
	"strings"

	"github.com/buildtrim/buildtrim/modules/shell"
)

// hashing says how much a word needs a hashed stand-in.
//
// A stand-in is usually a shell function, which needs no file and can fall back on the real program. A hashed
// one is a small script that the shell's table of program paths gives for the word. The shell then treats the
// command in every way as the program that it is.
type hashing int

const (
	needless  hashing = iota
	preferred         // a function would differ in a detail, such as $SHLVL in a subshell
	required          // a function would not be called, or would change what the line does
)

func (s *scope) hashingFor(c shell.Command) hashing {
	word, direct := programWord(c)
	_, usersOwn := s.shell.Functions[word]
	// zsh times no function, and abandons the rest of the line when a pattern given to one matches nothing.
	inZsh := s.shell.Zsh && c.Stage == c.Stages-1
	timed := inZsh && c.Stages == 1 && slices.ContainsFunc(c.Wrappers, func(w shell.Wrapper) bool { return w.Keyword && w.Argv[0] == "time" })
	globs := inZsh && hasPattern(c)
	isLast := slices.Equal(c.Argv, s.commands[len(s.commands)-1].Argv)
	switch {
	case !direct, usersOwn, slices.Contains(s.line.Functions, word), s.traced, timed, globs && !isLast:
		return required
	case globs, s.subshells, slices.ContainsFunc(c.Env, setsLocale), s.uses("trap")+s.uses("set")+s.uses("emulate") > 0:
		return preferred
	}
	return needless
}

func hasPattern(c shell.Command) bool {
	for i, arg := range c.Argv {
		if c.Dynamic[i] && strings.ContainsAny(arg, "*?[") {
			return true
		}
	}
	return false
}

// setsLocale reports an assignment that the shell itself would act on for the length of a function.
func setsLocale(assignment string) bool {
	return strings.HasPrefix(assignment, "LC_") || strings.HasPrefix(assignment, "LANG=")
}
