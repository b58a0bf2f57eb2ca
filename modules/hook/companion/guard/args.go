package guard

import (
	"slices"
	"strings"
)

// args are a command's options and operands, read as getopt does.
type args struct {
	options  []option
	operands []string
}

type option struct{ name, value string }

// parseArgs reads options wherever they stand. valued lists those that take a value, between spaces.
func parseArgs(words []string, valued string) args {
	var a args
	for len(words) > 0 {
		rest, ended := a.readOptions(words, valued)
		if ended || len(rest) == 0 {
			a.operands = append(a.operands, rest...)
			break
		}
		a.operands, words = append(a.operands, rest[0]), rest[1:]
	}
	return a
}

// parseLeading reads options up to the first operand, for programs whose operands are another command.
func parseLeading(words []string, valued string) args {
	var a args
	a.operands, _ = a.readOptions(words, valued)
	return a
}

// readOptions returns the words after the leading options, and whether -- ended those.
func (a *args) readOptions(words []string, valued string) (rest []string, ended bool) {
	for len(words) > 0 && len(words[0]) > 1 && words[0][0] == '-' {
		word := words[0]
		words = words[1:]
		if word == "--" {
			return words, true
		}
		var o option
		var attached bool
		if word[1] == '-' {
			o.name, o.value, attached = strings.Cut(word, "=")
		} else {
			i := 1
			for ; i < len(word)-1 && !among("-"+word[i:i+1], valued); i++ {
				a.options = append(a.options, option{name: "-" + word[i:i+1]})
			}
			o, attached = option{"-" + word[i:i+1], word[i+1:]}, i+1 < len(word)
		}
		if !attached && len(words) > 0 && among(o.name, valued) {
			o.value, words = words[0], words[1:]
		}
		a.options = append(a.options, o)
	}
	return words, false
}

// values returns the value of each option that is one of names. A long option may be abbreviated.
func (a args) values(names string) []string {
	var values []string
	for _, o := range a.options {
		if among(o.name, names) || len(o.name) > 2 && strings.Contains(" "+names, " "+o.name) {
			values = append(values, o.value)
		}
	}
	return values
}

func (a args) has(names string) bool { return len(a.values(names)) > 0 }

// among reports whether word is one of those in list, between spaces.
func among(word, list string) bool {
	for entry := range strings.FieldsSeq(list) {
		if entry == word {
			return true
		}
	}
	return false
}

func anyAmong(words []string, list string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return among(word, list) })
}
