package shell

import (
	"strings"
	"unicode"

	"mvdan.cc/sh/v3/syntax"
)

// Quote returns a command line that sh, bash and zsh read back as argv. It quotes only the words that need it.
func Quote(argv ...string) string {
	words := make([]string, len(argv))
	for i, arg := range argv {
		plain := arg != "" && arg[0] != '=' && !strings.ContainsFunc(arg, isSpecial)
		if i == 0 && (strings.Contains(arg, "=") || syntax.IsKeyword(arg) || listed("elif let", arg)) {
			plain = false
		}
		if words[i] = arg; !plain {
			words[i] = "'" + strings.ReplaceAll(arg, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}

func isSpecial(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("%+,-./:=@_", r)
}
