package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// call lists a simple command, and follows it into a script or another directory.
func (w *walker) call(call *syntax.CallExpr, s scope) {
	w.substitutions(call, s)
	var env []string
	for _, a := range call.Assigns {
		env = append(env, s.src.assignment(a).text)
	}
	words := make([]word, len(call.Args))
	for i, arg := range call.Args {
		words[i] = s.src.word(arg)
	}
	s.outer.Wrappers = slices.Clip(s.outer.Wrappers)
	for n := zshKeyword(words); 0 < n && n < len(words); n = zshKeyword(words) {
		s.outer.Wrappers = append(s.outer.Wrappers, Wrapper{Argv: texts(words[:n]), Keyword: true})
		words = words[n:]
	}
	c, dir := w.add(words, env, s)
	if len(words) == 0 {
		return
	}
	words = words[len(words)-len(c.Argv):]

	if script, ok := Script(c.Argv); ok {
		s.place = &place{dir: dir}
		w.interpret(baseName(c.Argv[0]), script, call, s)
		return
	}
	if !inShell(c.Wrappers) {
		return
	}
	switch name := c.Argv[0]; {
	case name == "eval":
		args := c.Argv[1:]
		if len(args) > 0 && args[0] == "--" {
			args = args[1:]
		}
		w.interpret(name, strings.Join(args, " "), call, s)
	case w.movers[name]:
		*s.place = lost()
		s.place.moved = true
	default:
		s.place.follow(words)
	}
}

// add lists a simple command, and returns it with its directory.
func (w *walker) add(words []word, env []string, s scope) (Command, directory) {
	c := s.outer
	c.Env = env
	dir := c.unwrap(words, s.place.dir)
	if c.Stages == 0 {
		w.pipelines++
		c.Pipeline, c.Stages = w.pipelines, 1
	}
	if len(words) == 0 {
		w.line.Bare = append(w.line.Bare, c)
	} else {
		w.line.Commands = append(w.line.Commands, c)
	}
	return c, dir
}

// interpret walks the script that call hands to an interpreter.
func (w *walker) interpret(name, script string, call *syntax.CallExpr, s scope) {
	expanded := map[string]bool{}
	eachSubstitution(call, func(subst syntax.Node, _ []*syntax.Stmt) { expanded[s.src.text(subst)] = true })
	s.expanded = expanded
	s.outer.Wrappers = nil
	s.outer.Redirects = inherited(s.outer.Redirects)
	s.outer.Via = concat(s.outer.Via, []string{name})
	w.script(script, s)
}

// inShell reports whether a command behind these wrappers can be a builtin of the shell itself.
func inShell(wrappers []Wrapper) bool {
	return !slices.ContainsFunc(wrappers, func(w Wrapper) bool { return !w.Keyword && w.Argv[0] != "command" })
}

// zshKeyword returns how many words belong to a keyword in front of a command, which the parser takes for its name.
func zshKeyword(words []word) int {
	if len(words) == 0 {
		return 0
	}
	switch words[0].text {
	case "noglob", "nocorrect":
		return 1
	case "repeat":
		return 2
	}
	return 0
}
