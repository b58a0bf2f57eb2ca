package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// walker collects the commands of a syntax tree.
type walker struct {
	line      *Line
	err       error
	pipelines int
	movers    map[string]bool // functions that change directory
}

// scope is what a statement takes from those around it.
type scope struct {
	src   source
	place *place // shared by the statements of one shell process
	depth int

	// expanded holds the substitutions that an outer shell ran before it handed over this script.
	expanded map[string]bool

	// outer holds the fields that commands inherit.
	outer Command
}

// subshell returns the scope of a child process, whose changes of directory do not last.
func (s scope) subshell() scope {
	here := *s.place
	s.place = &here
	return s
}

func (w *walker) script(text string, s scope) {
	if len(s.outer.Via) > maxScripts {
		w.err = ErrTooComplex
	}
	if w.err != nil {
		return
	}
	file, err := parse(text)
	if err != nil {
		w.err = err
		return
	}
	if strings.Contains(text, "#") {
		w.line.Comments = append(w.line.Comments, comments(file)...)
	}
	s.src = source(text)
	w.stmts(file.Stmts, s)
}

func (w *walker) stmts(stmts []*syntax.Stmt, s scope) {
	for _, stmt := range stmts {
		w.stmt(stmt, s)
	}
}

// stmt walks one statement. Its pipe's redirections come after its own.
func (w *walker) stmt(stmt *syntax.Stmt, s scope, piped ...Redirect) {
	if s.depth++; s.depth > maxDepth {
		w.err = ErrTooComplex
	}
	if stmt == nil || w.err != nil {
		return
	}
	if stmt.Background || stmt.Disown {
		s = s.subshell()
		s.outer.Background = true
	}
	var own []Redirect
	for _, r := range stmt.Redirs {
		w.substitutions(r, s)
		own = append(own, s.src.redirect(r))
	}
	s.outer.Redirects = concat(s.outer.Redirects, append(own, piped...))
	if len(s.outer.Redirects) > maxRedirects {
		w.err = ErrTooComplex
		return
	}

	switch cmd := stmt.Cmd.(type) {
	case nil:
		w.add(nil, nil, s)
	case *syntax.CallExpr:
		w.call(cmd, s)
	case *syntax.DeclClause:
		w.substitutions(cmd, s)
		words := []word{{text: cmd.Variant.Value}}
		for _, a := range cmd.Args {
			words = append(words, s.src.assignment(a))
		}
		w.add(words, nil, s)
	default:
		s.outer.Redirects = inherited(s.outer.Redirects)
		w.compound(cmd, s)
	}
}

func (w *walker) compound(cmd syntax.Command, s scope) {
	switch cmd := cmd.(type) {
	case *syntax.Block:
		w.stmts(cmd.Stmts, s)
	case *syntax.Subshell:
		w.stmts(cmd.Stmts, s.subshell())
	case *syntax.BinaryCmd:
		if isPipe(cmd) {
			w.pipeline(cmd, s)
		} else {
			w.list(cmd, s)
		}
	case *syntax.IfClause:
		var branches [][]*syntax.Stmt
		for ; cmd != nil; cmd = cmd.Else {
			branches = append(branches, cmd.Cond, cmd.Then)
		}
		w.stmts(branches[0], s)
		w.branches(s, branches[1:]...)
	case *syntax.CaseClause:
		w.substitutions(cmd.Word, s)
		var branches [][]*syntax.Stmt
		for _, item := range cmd.Items {
			for _, pattern := range item.Patterns {
				w.substitutions(pattern, s)
			}
			branches = append(branches, item.Stmts)
		}
		w.branches(s, branches...)
	case *syntax.WhileClause:
		w.loop(slices.Concat(cmd.Cond, cmd.Do), s)
	case *syntax.ForClause:
		w.substitutions(cmd.Loop, s)
		w.loop(cmd.Do, s)
	case *syntax.FuncDecl:
		w.function(cmd, s)
	case *syntax.TimeClause:
		keyword := Wrapper{Argv: []string{"time"}, Keyword: true}
		if cmd.PosixFormat {
			keyword.Argv = append(keyword.Argv, "-p")
		}
		s.outer.Wrappers = concat(s.outer.Wrappers, []Wrapper{keyword})
		w.stmt(cmd.Stmt, s)
	case *syntax.CoprocClause:
		s.outer.Background = true
		w.stmt(cmd.Stmt, s.subshell())
	default: // [[ ]], (( )) and let
		w.substitutions(cmd, s)
	}
}

func isPipe(cmd *syntax.BinaryCmd) bool { return cmd.Op == syntax.Pipe || cmd.Op == syntax.PipeAll }

// chain flattens the parser's ((a | b) | c) into its joints, from the left. Lists with && and || lean the same way.
func chain(last *syntax.BinaryCmd) []*syntax.BinaryCmd {
	joints := []*syntax.BinaryCmd{last}
	for {
		left, ok := joints[len(joints)-1].X.Cmd.(*syntax.BinaryCmd)
		if !ok || isPipe(left) != isPipe(last) {
			slices.Reverse(joints)
			return joints
		}
		joints = append(joints, left)
	}
}

func (w *walker) pipeline(cmd *syntax.BinaryCmd, s scope) {
	joints := chain(cmd)
	w.pipelines++
	s.outer.Pipeline, s.outer.Stages = w.pipelines, len(joints)+1
	stage := joints[0].X
	for i, joint := range joints {
		s.outer.Stage = i
		if joint.Op == syntax.PipeAll {
			w.stmt(stage, s.subshell(), Redirect{Fd: 2, Op: ">&", Target: "1"})
		} else {
			w.stmt(stage, s.subshell())
		}
		stage = joint.Y
	}
	s.outer.Stage = len(joints)
	w.stmt(stage, s.subshell())
}

func (w *walker) list(cmd *syntax.BinaryCmd, s scope) {
	joints := chain(cmd)
	w.stmt(joints[0].X, s)
	for _, joint := range joints {
		if joint.Op == syntax.AndStmt {
			w.stmt(joint.Y, s)
		} else {
			w.branches(s, []*syntax.Stmt{joint.Y})
		}
	}
}

// branches walks statements that may not run. If any changes directory, the directory afterwards is unknown.
func (w *walker) branches(s scope, branches ...[]*syntax.Stmt) (moved bool) {
	for _, stmts := range branches {
		branch := s.subshell()
		w.stmts(stmts, branch)
		moved = moved || branch.place.dir != s.place.dir
	}
	if moved {
		*s.place = lost()
	}
	return moved
}

// loop walks a loop's body. If it ends elsewhere than it began, each round runs in another directory.
func (w *walker) loop(body []*syntax.Stmt, s scope) {
	first := len(w.line.Commands)
	if !w.branches(s, body) {
		return
	}
	for i := first; i < len(w.line.Commands); i++ {
		if c := &w.line.Commands[i]; !anchored(c.Dir) {
			c.Dir, c.DirKnown = "", false
		}
	}
}

func (w *walker) function(decl *syntax.FuncDecl, s scope) {
	names := decl.Names
	if decl.Name != nil {
		names = []*syntax.Lit{decl.Name}
	}
	if len(names) == 0 { // zsh runs an anonymous function at once
		w.stmt(decl.Body, s)
		return
	}
	start := lost()
	body := s
	body.place = &start
	body.outer = Command{Via: s.outer.Via, Function: names[0].Value}
	w.stmt(decl.Body, body)
	if w.movers == nil {
		w.movers = map[string]bool{}
	}
	for _, name := range names {
		w.line.Functions = append(w.line.Functions, name.Value)
		w.movers[name.Value] = start.moved
	}
}

// substitutions walks the commands inside the words of node.
func (w *walker) substitutions(node syntax.Node, s scope) {
	eachSubstitution(node, func(subst syntax.Node, stmts []*syntax.Stmt) {
		if s.expanded[s.src.text(subst)] {
			return
		}
		inner := s.subshell()
		inner.outer = Command{Substituted: true, Background: s.outer.Background, Via: s.outer.Via, Function: s.outer.Function}
		w.stmts(stmts, inner)
	})
}

func eachSubstitution(node syntax.Node, visit func(syntax.Node, []*syntax.Stmt)) {
	syntax.Walk(node, func(node syntax.Node) bool {
		switch subst := node.(type) {
		case *syntax.CmdSubst:
			visit(subst, subst.Stmts)
		case *syntax.ProcSubst:
			visit(subst, subst.Stmts)
		default:
			return true
		}
		return false
	})
}

func inherited(redirects []Redirect) []Redirect {
	if len(redirects) == 0 || redirects[len(redirects)-1].Inherited {
		return redirects
	}
	redirects = slices.Clone(redirects)
	for i := range redirects {
		redirects[i].Inherited = true
	}
	return redirects
}

// concat joins two slices without writing to the memory of the first, which other commands share.
func concat[T any](a, b []T) []T { return append(slices.Clip(a), b...) }
