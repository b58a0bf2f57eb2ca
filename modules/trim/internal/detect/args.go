package detect

import (
	"iter"
	"slices"
	"strings"
)

// words is a list with spaces between its entries. Being a constant string, it costs nothing at start-up.
// An entry that ends in * matches by prefix, and one such as "--format=json" matches a flag with that value.
type words string

func (w words) all() iter.Seq[string] { return strings.FieldsSeq(string(w)) }

func (w words) has(s string) bool {
	for entry := range w.all() {
		if matches(entry, s) {
			return true
		}
	}
	return false
}

// hasProgram is has for program names, where a * stands for a version only: "clang*" is not clang-format.
func (w words) hasProgram(name string) bool {
	for entry := range w.all() {
		if stem, versioned := strings.CutSuffix(entry, "*"); stem == name || versioned && stem == withoutVersion(name) {
			return true
		}
	}
	return false
}

func (w words) hasFlag(f flag) bool {
	for entry := range w.all() {
		name, value, needsValue := strings.Cut(entry, "=")
		if matches(name, f.name) && (!needsValue || matches(value, strings.ToLower(f.value))) {
			return true
		}
	}
	return false
}

func matches(entry, s string) bool {
	if prefix, ok := strings.CutSuffix(entry, "*"); ok {
		return strings.HasPrefix(s, prefix)
	}
	return entry == s
}

// syntax is how a tool reads a word with one dash.
type syntax int

const (
	longFlags  syntax = iota // -quiet is one flag
	shortFlags               // -xvs is three flags, and -j8 is -j with a value
	goFlags                  // as longFlags, and --run is -run
)

type flag struct{ name, value string }

func (f flag) String() string {
	if f.value == "" {
		return f.name
	}
	return f.name + "=" + f.value
}

// args is a command's arguments, sorted into flags and operands. Those after "--" are read like the rest,
// because they are the test runner's: `cargo test -- --nocapture`, `npm test -- --watch`.
type args struct {
	flags    []flag
	operands []string
}

func parse(argv []string, style syntax, valued words) args {
	var a args
	for i := 0; i < len(argv); i++ {
		word := argv[i]
		if word == "--" {
			continue
		}
		if len(word) < 2 || word[0] != '-' {
			a.operands = append(a.operands, word)
			continue
		}
		if style == goFlags && word[1] == '-' {
			word = word[1:]
		}
		name, value, attached := strings.Cut(word, "=")
		if style == shortFlags && word[1] != '-' {
			for len(word) > 2 && !valued.has(word[:2]) && word[:2] != "-j" {
				a.flags = append(a.flags, flag{name: word[:2]})
				word = "-" + word[2:]
			}
			name, value, attached = word[:2], strings.TrimPrefix(word[2:], "="), len(word) > 2
		}
		if !attached && i+1 < len(argv) && takesValue(name, argv[i+1], valued) {
			i++
			value = argv[i]
		}
		a.flags = append(a.flags, flag{name, value})
	}
	return a
}

// takesValue tells whether next belongs to the flag. A count of jobs is optional for most tools.
func takesValue(name, next string, valued words) bool {
	if words("-j --jobs --parallel").has(name) {
		return strings.Trim(next, "0123456789") == "" || strings.HasPrefix(next, "$")
	}
	return valued.has(name)
}

// find returns the first flag that is in one of the lists and is not switched off, as in --watch=false.
func (a args) find(lists ...words) (flag, bool) {
	for _, f := range a.flags {
		if f.value != "false" && slices.ContainsFunc(lists, func(w words) bool { return w.hasFlag(f) }) {
			return f, true
		}
	}
	return flag{}, false
}

func (a args) has(list words) bool {
	_, ok := a.find(list)
	return ok
}

func (a args) operand(i int) string {
	if i < len(a.operands) {
		return a.operands[i]
	}
	return ""
}
