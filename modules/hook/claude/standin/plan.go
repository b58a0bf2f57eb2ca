// Package standin gets buildtrim in front of the builds on an agent's command line, without changing the line.
//
// The prelude, which the agent's shell reads before each command, asks for a Plan when the line names a build
// tool. The Plan says which words get a stand-in for this one shell. A stand-in starts buildtrim with a Ticket
// and the expanded arguments, and only then is it known whether the command is a build and where its output
// goes. So a stand-in too many is harmless, unless the line could notice it; hazards.go lists those cases.
package standin

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/buildtrim/buildtrim/modules/hook/capture"
	"github.com/buildtrim/buildtrim/modules/hook/config"
	"github.com/buildtrim/buildtrim/modules/shell"
)

// Shell is what is known of the shell that will run the line.
type Shell struct {
	// Path is the shell's program.
	Path string
	Zsh  bool
	// OtherPath says that its PATH is not this process's, so any program may be on it.
	OtherPath bool
	// Aliases and Functions hold the user's definitions of words on the line.
	Aliases, Functions map[string]string
}

// Role is what a stand-in does with its command.
type Role string

// The roles.
const (
	RoleBuild     Role = "build"      // capture it, if it is a build
	RoleLastStage Role = "last-stage" // show the digest in place of its output
	RolePlain     Role = "plain"      // only apply developer_dir
)

// Decision is what becomes of one command, and why.
type Decision struct {
	Command shell.Command
	// Captured says that the command's output is logged and may be shortened.
	Captured bool
	Reason   string
	// Rerun is the Selection of a build that a # no-trim comment exempted.
	Rerun string
}

// Diverted reports whether the line sends the command's output to a pipe, a file or a substitution.
func (d Decision) Diverted() bool {
	c := d.Command
	return c.Stage < c.Stages-1 || c.Substituted || slices.ContainsFunc(c.Redirects, func(r shell.Redirect) bool { return r.Fd == 1 && r.Target != "2" })
}

// Plan is what becomes of a command line.
type Plan struct {
	Decisions []Decision
	standIns  []standIn
}

// standIn replaces one word for the shell.
type standIn struct {
	word    string
	role    Role
	hashing hashing
	// staged says that one of its builds feeds a last stage's stand-in.
	staged bool
}

// Decide plans a command line. It is an error if the line cannot be parsed.
func Decide(text string, sh Shell, cfg config.Config) (*Plan, error) {
	line, err := shell.Split(text)
	if err != nil {
		return nil, err
	}
	p := &planner{Plan: &Plan{}, scope: newScope(text, line, sh), cfg: cfg, noTrim: capture.NoTrim(line)}
	for _, c := range p.commands {
		p.Decisions = append(p.Decisions, p.decide(c))
	}
	for i, d := range p.Decisions {
		if d.Captured {
			p.planLastStage(i)
		}
	}
	return p.Plan, nil
}

type planner struct {
	*Plan
	*scope
	cfg    config.Config
	noTrim bool
}

func (p *planner) decide(c shell.Command) Decision {
	if inNewShell(c) {
		return Decision{Command: c, Reason: "it runs in the new shell above, and shares its fate"}
	}
	target := capture.Classify(c, p.cfg)
	d := Decision{Command: c, Captured: target.Build, Reason: target.Reason}
	if !d.Captured && slices.Contains(c.Dynamic[1:], true) && p.mayBuild(c.Argv[0]) {
		d.Captured, d.Reason = true, "if it is a build once its arguments are expanded"
	}
	// A query, a # no-trim rerun or a build under & must use the same Xcode as the builds around it.
	needsXcode := target.Apple && p.cfg.DeveloperDir != ""
	if !d.Captured && !needsXcode {
		return d
	}
	word, _ := programWord(c)
	role := RoleBuild
	if p.noTrim || p.inBackground(word) {
		role = RolePlain
	}
	switch {
	case d.Captured && p.noTrim:
		d.Captured, d.Reason, d.Rerun = false, "the line has a # no-trim comment", target.Selection
	case d.Captured && role == RolePlain:
		d.Captured, d.Reason = false, "the line runs "+word+" under &, where $! and kill must reach the program itself"
	}
	if !d.Captured && !needsXcode {
		return d
	}
	s, obstacle := p.standInFor(c, role)
	switch {
	case obstacle == "" && !slices.ContainsFunc(p.standIns, func(other standIn) bool { return other.word == s.word }):
		p.standIns = append(p.standIns, s)
	case obstacle != "" && d.Captured:
		d.Captured, d.Reason = false, obstacle
	}
	return d
}

func (p *planner) mayBuild(program string) bool {
	name := filepath.Base(program)
	return !capture.Ignored(p.cfg, name) && slices.ContainsFunc(capture.Programs(p.cfg), func(pattern string) bool {
		matched, _ := filepath.Match(pattern, name)
		return matched
	})
}

// standInFor chooses the stand-in that reaches a command, or says why there can be none.
func (p *planner) standInFor(c shell.Command, role Role) (s standIn, obstacle string) {
	word, _ := programWord(c)
	s = standIn{word: word, role: role}
	for _, use := range p.commands {
		if used, _ := programWord(use); used == word && !inNewShell(use) {
			s.hashing = max(s.hashing, p.hashingFor(use))
		}
	}
	if p.inBackground(word) { // A hashed stand-in becomes the program, where a function would be its parent.
		s.hashing = required
	}
	isPath := strings.Contains(word, "/")
	if s.hashing == preferred && (isPath || p.mayChangePath(c)) { // A new PATH empties the table.
		s.hashing = needless
	}
	switch hazard := p.hazard(word); {
	case hazard != "":
		return s, hazard
	case !plainWord(word):
		return s, "its name cannot be given to a shell function"
	case s.hashing == required && isPath:
		return s, "a function would not reach it or would show, and a path is not looked up"
	case !isPath && !p.shell.OtherPath && !onPath(word) && (s.hashing == required || !p.mayChangePath(c)):
		return s, word + " is not on PATH"
	}
	return s, ""
}

// programWord returns the word for which the shell starts a program. It is not direct behind command or exec,
// which pass over functions.
func programWord(c shell.Command) (word string, direct bool) {
	direct = true
	for _, w := range c.Wrappers {
		switch {
		case w.Keyword:
		case len(w.Argv) == 1 && (w.Argv[0] == "command" || w.Argv[0] == "exec"):
			direct = false
		default:
			return w.Argv[0], direct
		}
	}
	return c.Argv[0], direct
}

func plainWord(word string) bool {
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_./+@-"
	return word != "" && word[0] != '-' && strings.Trim(word, allowed) == "" && word != "command" && word != "exec"
}

func onPath(word string) bool {
	path, _ := exec.LookPath(word) // A path in the current folder comes with an error.
	return path != ""
}
