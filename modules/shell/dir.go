package shell

import (
	"path"
	"strings"
)

// directory is a working directory. The zero value is where the line starts.
type directory struct {
	path    string
	unknown bool
}

// place is a shell's working directory, with what cd - and popd would return to.
type place struct {
	dir      directory
	previous *directory
	stack    *pushed
	moved    bool
}

// pushed is an entry of pushd's stack. Entries never change, so subshells can share them.
type pushed struct {
	dir   directory
	below *pushed
}

func lost() place { return place{dir: directory{unknown: true}} }

// anchored reports whether dir means the same from any directory.
func anchored(dir string) bool { return strings.HasPrefix(dir, "/") || strings.HasPrefix(dir, "~") }

// enter returns the directory that target names, seen from d.
func (d directory) enter(target word) directory {
	text, expansions := target.text, target.expansions
	if target.home {
		first, rest, _ := strings.Cut(text, "/")
		switch first {
		case "~":
		case "$HOME", "${HOME}":
			expansions--
		default: // ~user
			return directory{unknown: true}
		}
		d, text = directory{path: "~"}, "./"+rest
	}
	if path.IsAbs(text) {
		d = directory{}
	}
	if d.unknown || expansions > 0 || len(d.path)+len(text) > maxDirBytes {
		return directory{unknown: true}
	}
	if below, ok := strings.CutPrefix(d.path, "~"); ok { // joined apart, so that .. cannot cancel the ~
		return directory{path: strings.TrimSuffix("~/"+path.Join(".", below, text), "/.")}
	}
	switch joined := path.Join(d.path, text); {
	case joined == ".":
		return directory{}
	case strings.HasPrefix(joined, "~"):
		return directory{path: "./" + joined}
	default:
		return directory{path: joined}
	}
}

// follow applies a command to the place, if it is cd, pushd or popd.
func (p *place) follow(words []word) {
	if len(words) > 1 && words[0].text == "builtin" {
		words = words[1:]
	}
	name, args := words[0].text, words[1:]
	if name != "cd" && name != "pushd" && name != "popd" {
		return
	}
	for len(args) > 0 && isCdOption(args[0].text) {
		args = args[1:]
	}
	from, to := p.dir, directory{unknown: true}
	switch {
	case name == "cd" && len(args) == 0:
		to = directory{path: "~"}
	case name == "popd" && len(args) == 0 && p.stack != nil:
		to, p.stack = p.stack.dir, p.stack.below
	case name == "cd" && len(args) == 1 && args[0].text == "-" && p.previous != nil:
		to = *p.previous
	case name != "popd" && len(args) == 1 && strings.TrimLeft(args[0].text, "+-") == args[0].text:
		to = from.enter(args[0])
		if name == "pushd" {
			p.stack = &pushed{from, p.stack}
		}
	default: // the stack is turned, or holds what the line did not put there
		p.stack = nil
	}
	p.dir, p.previous, p.moved = to, &from, true
}

func isCdOption(arg string) bool {
	return arg == "--" || len(arg) > 1 && arg[0] == '-' && strings.Trim(arg[1:], "LPeq") == ""
}
