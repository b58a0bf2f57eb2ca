package lines

import "strings"

// ShellWord quotes a word if a shell would not take it as it is.
func ShellWord(word string) string {
	if !strings.ContainsAny(word, " \t\n\"'`$&|;<>()[]{}*?!#~^\\") {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
