// Package shell tells which commands a shell command line runs, without running it.
//
// [Split] reads bash and zsh syntax. It sees through programs that only start another, such as env, timeout,
// xcrun and sudo, and into eval and sh -c. Quoted text and here-document bodies are never taken for commands.
//
// Nothing is expanded, no file is read and no process is started, so the answer describes the text. Aliases,
// variables and scripts on disk can make a shell run something else: do not use it as a security boundary.
package shell

import (
	"errors"
	"fmt"
)

// ErrTooComplex is the error for a line of more than 1 MiB, or one nested far deeper than any written for use.
var ErrTooComplex = errors.New("command line is too long or too deeply nested")

// Line is what a command line holds.
type Line struct {
	// Commands are in the order that they start: a substitution comes before the command that uses it.
	// Every branch is listed, whether or not it would be taken.
	Commands []Command
	// Bare holds the statements that only assign or redirect, such as X=1 or >file. They have no Argv.
	Bare []Command
	// Comments holds the text after each #.
	Comments []string
	// Functions names the functions that the line defines.
	Functions []string
}

// Command is one simple command: a program, builtin or function with its arguments.
// Commands of one line may share the memory of their slices.
type Command struct {
	// Argv is the command behind its Wrappers, and is never empty in Line.Commands. Quotes are removed,
	// and an expansion keeps its source text: "$SDK"/bin gives $SDK/bin.
	Argv []string
	// Dynamic tells, for each word of Argv, whether it holds an expansion: $x, $(x), *.go or {a,b}.
	Dynamic []bool
	// Wrappers are what starts the command, outermost first.
	Wrappers []Wrapper
	// Env holds the NAME=value assignments in front of the command, then those given to its Wrappers.
	Env []string

	// Dir is where an earlier cd or pushd, or env -C, runs the command, if these succeed. It is relative to
	// where the line starts, or absolute, or starts with ~. It is "" if unchanged or unknown.
	Dir string
	// DirKnown is false where the text does not settle Dir: after cd "$X" or a cd in one branch of an if,
	// and in a function's body.
	DirKnown bool

	// Redirects are in the order that the shell applies them: those of enclosing groups, loops and
	// interpreters, then the command's own. A substitution starts with none.
	Redirects []Redirect

	// Pipeline identifies the innermost pipeline around the command. A command in none has a number of its own.
	Pipeline int
	// Stage is the command's place in that pipeline, from 0. The commands of a group share one.
	Stage int
	// Stages is the length of that pipeline: 1 for a command in none.
	Stages int

	// Background is true under & or coproc.
	Background bool
	// Substituted is true inside $(...), backquotes, <(...) and >(...).
	Substituted bool
	// Via names the interpreters whose script holds the command, outermost first: "eval", "bash", "sh" or
	// "zsh". The interpreter's own command is listed too, before those of its script.
	Via []string
	// Function names the function whose body holds the command.
	Function string
}

// Word returns the first word that the shell looks up for the command: the outermost wrapper that is not a
// keyword, or else Argv[0].
func (c Command) Word() string {
	for _, w := range c.Wrappers {
		if !w.Keyword {
			return w.Argv[0]
		}
	}
	if len(c.Argv) == 0 {
		return ""
	}
	return c.Argv[0]
}

// Wrapper is a command that starts another: env, time, timeout, nice, nohup, caffeinate, arch, xcrun, stdbuf,
// command, exec or sudo. One that starts nothing, as in `command -v go` or `xcrun --find swift`, or that has an
// option unknown to this package, is an ordinary Command.
type Wrapper struct {
	// Argv is the wrapper's own word and every word up to the command that it starts.
	Argv []string
	// Keyword is true for the shell's time keyword and zsh's noglob, nocorrect and repeat, after which the
	// shell looks up the next word as usual.
	Keyword bool
}

// Redirect is one redirection. The pipe |& appears as 2>&1.
type Redirect struct {
	// Fd is the descriptor that is redirected: 1 for &>, and -1 for {name}>.
	Fd int
	// Op is the operator as written, such as ">", ">>", ">&", "&>" or "<<".
	Op string
	// Target is the word after the operator, without quotes.
	Target string
	// Body is the text of a here-document.
	Body string
	// Inherited is true if the redirection was written on something that encloses the command.
	Inherited bool
}

// Split returns the commands that line runs. It reads the line as bash and, failing that, as zsh.
// It is an error if neither can read the line, or the script of an eval or sh -c in it.
func Split(line string) (*Line, error) {
	w := walker{line: &Line{}}
	w.script(line, scope{place: &place{}})
	if w.err != nil {
		return nil, fmt.Errorf("cannot split the command line: %w", w.err)
	}
	return w.line, nil
}
