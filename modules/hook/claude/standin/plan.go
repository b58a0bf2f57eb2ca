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
	word string
	role Role
	// hashed puts it in the shell's table of program paths, for a command that a function would not reach or
	// would change. Other stand-ins are functions.
	hashed bool
}

// Decide plans a command line. It is an error if the line cannot be parsed.
func Decide(text string, sh Shell, cfg config.Config) (*Plan, error) {
	line, err := shell.Split(text)
	if err != nil {
		return nil, err
	}
	p := &planner{Plan: &Plan{}, scope: newScope(line, sh), cfg: cfg, noTrim: capture.NoTrim(line)}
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
	role := RoleBuild
	if d.Captured && p.noTrim {
		d.Captured, d.Reason, d.Rerun = false, "the line has a # no-trim comment", target.Selection
	}
	if p.noTrim {
		role = RolePlain
	}
	// A query or a # no-trim rerun must use the same Xcode as the builds around it.
	if !d.Captured && (!target.Apple || p.cfg.DeveloperDir == "") {
		return d
	}
	s, obstacle := p.standInFor(c, role)
	switch {
	case obstacle == "" && !slices.Contains(p.standIns, s):
		p.standIns = append(p.standIns, s)
	case obstacle != "" && d.Captured:
		d.Captured, d.Reason = false, obstacle
	}
	return d
}

func (p *planner) mayBuild(program string) bool {
	name := filepath.Base(program)
	return !slices.Contains(p.cfg.IgnoreTools, name) && slices.ContainsFunc(capture.Programs(p.cfg), func(pattern string) bool {
		matched, _ := filepath.Match(pattern, name)
		return matched
	})
}

// standInFor chooses the stand-in that reaches a command, or says why there can be none.
func (p *planner) standInFor(c shell.Command, role Role) (s standIn, obstacle string) {
	word, direct := programWord(c)
	s = standIn{word: word, role: role}
	_, usersOwn := p.shell.Functions[word]
	timed := p.shell.Zsh && c.Stages == 1 && slices.ContainsFunc(c.Wrappers, func(w shell.Wrapper) bool { return w.Keyword && w.Argv[0] == "time" })
	s.hashed = !direct || usersOwn || timed || p.traced || slices.Contains(p.line.Functions, word) || p.hashed(word)
	isPath := strings.Contains(word, "/")
	switch hazard := p.hazard(word); {
	case hazard != "":
		return s, hazard
	case !plainWord(word):
		return s, "its name cannot be given to a shell function"
	case s.hashed && isPath:
		return s, "a function would not reach it or would show, and a path is not looked up"
	case !isPath && !onPath(word) && (s.hashed || !p.mayChangePath(c)):
		return s, word + " is not on PATH"
	}
	if s.hashed { // One word has one stand-in.
		p.standIns = slices.DeleteFunc(p.standIns, func(other standIn) bool { return other.word == word })
	}
	return s, ""
}

func (p *planner) hashed(word string) bool {
	return slices.ContainsFunc(p.standIns, func(s standIn) bool { return s.word == word && s.hashed })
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

// planLastStage stands in for the end of a build's pipeline, if every stage on the way passes on all that it
// reads. A filter such as grep or tail chose what the agent sees, and is left to do so.
func (p *planner) planLastStage(build int) {
	b := p.Decisions[build].Command
	if b.Stage == b.Stages-1 || b.Substituted || slices.ContainsFunc(b.Redirects, func(r shell.Redirect) bool { return r.Fd == 1 && !r.Inherited }) {
		return
	}
	stages := make([]int, b.Stages)
	last := -1
	for i, d := range p.Decisions {
		c := d.Command
		if c.Pipeline != b.Pipeline || c.Stage < b.Stage {
			continue
		}
		if stages[c.Stage]++; stages[c.Stage] > 1 || c.Stage > b.Stage && !passesAllOn(c) {
			return
		}
		if c.Stage == b.Stages-1 {
			last = i
		}
	}
	if last < 0 || slices.Contains(stages[b.Stage:], 0) {
		return
	}
	end := &p.Decisions[last]
	if s, obstacle := p.standInFor(end.Command, RoleLastStage); obstacle == "" && !s.hashed && p.uses(s.word) == 1 {
		p.standIns = append(p.standIns, s)
		end.Reason = "it gets the same bytes; if it prints much, the agent reads the build's digest instead"
	}
}

func passesAllOn(c shell.Command) bool {
	if len(c.Wrappers) > 0 || slices.ContainsFunc(c.Redirects, func(r shell.Redirect) bool { return r.Fd == 0 && !r.Inherited }) {
		return false
	}
	switch filepath.Base(c.Argv[0]) {
	case "tee", "xcbeautify", "xcpretty":
		return true
	case "cat":
		return len(c.Argv) == 1
	}
	return false
}
