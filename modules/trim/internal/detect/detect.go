// Package detect tells from a command's arguments whether it is a build. Each tool is one entry of a table
// that names its actions and flags; the few that a table cannot describe have a function as well.
package detect

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// Result has the fields of trim.Detection, which documents them.
type Result struct {
	Build       bool
	Tool        string
	Name        string
	Reason      string
	Apple       bool
	Guess       bool
	Tests       bool
	WantsOutput bool
	Selection   string
}

// tool describes one program's command line.
type tool struct {
	names words  // the programs; a trailing * allows a version after the name
	as    string // the name to report, if it is not the program's
	apple bool

	// A tool has either actions or none. With none, every run is a build unless its first operand is in
	// others or servers.
	builds    words // actions that build or check
	tests     words // actions that run tests
	testsOnly bool  // a tool without actions that runs tests
	others    words // actions that only report or set up
	servers   words // actions that watch, serve or run a program

	syntax  syntax
	valued  words // flags that take the next argument as their value
	queries words // flags that ask a question or make a dry run
	watches words // flags that keep the tool running, or make it interactive
	machine words // flags that ask for a machine format on standard output
	output  words // flags, and actions, that ask for the tests' own output
	verbose words // flags that ask for it when tests are also chosen
	filters words // flags that choose tests
	neutral words // flags that do not change what is built

	// decide replaces the lookup of the action.
	decide func(*call)
}

// Flags that mean the same to nearly every tool.
const (
	commonQueries words = "--help -help -h --version -version --dry-run"
	commonWatches words = "--watch"
	commonNeutral words = "-v -vv -vvv --verbose -q -qq --quiet --silent --color --colors --no-color --no-colors -j --jobs"
)

// call is one command on its way to a Result.
type call struct {
	Result
	args
	tool *tool
	// action is the part of Name after the tool, and the operands are those that follow it.
	action string
}

// Command classifies argv.
func Command(argv []string) Result {
	if len(argv) == 0 {
		return Result{Reason: "there is no command"}
	}
	if inner := launched(argv); len(inner) > 0 {
		return Command(inner)
	}
	name := programName(argv[0])
	t := find(name)
	if t == nil {
		return Result{Name: name, Reason: name + " is not a known build tool", Selection: strings.Join(argv, " ")}
	}
	c := &call{tool: t, args: parse(argv[1:], t.syntax, t.valued)}
	c.Tool, c.Apple, c.Build = cmp.Or(t.as, withoutVersion(name)), t.apple, true
	if t.decide != nil {
		t.decide(c)
	} else {
		c.lookUpAction()
	}
	c.Name = strings.TrimSpace(c.Tool + " " + c.action)
	c.applyFlags()
	c.Selection = c.selection()
	return c.Result
}

// Programs lists the first words that can start a build.
func Programs() []string {
	var names []string
	for _, family := range families() {
		for i := range family {
			names = slices.AppendSeq(names, family[i].names.all())
		}
	}
	for i := range launchers {
		names = slices.AppendSeq(names, launchers[i].names.all())
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func families() [4][]tool {
	return [...][]tool{appleTools, compiledTools, scriptTools, taskRunners}
}

func find(name string) *tool {
	for _, family := range families() {
		for i := range family {
			if family[i].names.hasProgram(name) {
				return &family[i]
			}
		}
	}
	return nil
}

// programName reduces "node_modules/jest/bin/jest.js" and "jest@29" to "jest".
func programName(word string) string {
	name := path.Base(word)
	if i := strings.IndexByte(name, '@'); i > 0 {
		name = name[:i]
	}
	if strings.Contains(word, "node_modules/") {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	return name
}

// withoutVersion reduces "python3.12" to "python" and "clang++-17" to "clang++".
func withoutVersion(name string) string {
	if name == "flake8" { // its digit is no version
		return name
	}
	return strings.TrimRight(name, "0123456789.-")
}

// lookUpAction decides by the first operand.
func (c *call) lookUpAction() {
	t, first := c.tool, c.operand(0)
	switch {
	case t.servers.has(first):
		c.takeAction(1)
		c.refuse(first, runsOn)
	case t.builds.has(first), t.tests.has(first):
		c.takeAction(1)
		c.Tests = t.tests.has(first)
	case t.others.has(first), t.builds != "", t.tests != "":
		c.takeAction(1)
		c.refuse(strings.TrimSpace(c.Tool+" "+first), buildsNothing)
	default:
		c.Tests = t.testsOnly
	}
}

// takeAction moves the first n operands into the action.
func (c *call) takeAction(n int) {
	n = min(n, len(c.operands))
	c.action = strings.TrimSpace(c.action + " " + strings.Join(c.operands[:n], " "))
	c.operands = c.operands[n:]
}

// The reasons why a command is not a build. Each follows the word that decided it.
const (
	buildsNothing = "is not a build, test or check"
	asksQuestion  = "asks a question, and the answer is the output"
	runsOn        = "runs a program, a watcher or a server, whose output is needed as it comes"
	forMachines   = "asks for a machine format, which must arrive whole"
)

func (c *call) refuse(word, why string) {
	c.Build, c.Reason = false, word+" "+why
}

// applyFlags lets the flags overrule the action.
func (c *call) applyFlags() {
	t := c.tool
	if f, ok := c.find(commonQueries, t.queries); ok {
		c.refuse(f.String(), asksQuestion)
	} else if f, ok := c.find(commonWatches, t.watches); ok && c.Build {
		c.refuse(f.String(), runsOn)
	} else if f, ok := c.find(t.machine); ok && c.Build {
		c.refuse(f.String(), forMachines)
	}
	if !c.Build {
		c.Guess, c.Tests, c.WantsOutput = false, false, false
		return
	}
	chosen := c.has(t.filters) || slices.ContainsFunc(c.operands, func(s string) bool { return strings.Contains(s, "::") })
	c.WantsOutput = c.WantsOutput || c.has(t.output) || t.output.has(c.action) || chosen && c.has(t.verbose)
	switch {
	case c.Guess:
		c.Reason = c.Name + " may be a build, though its name does not say so"
	case c.Tests:
		c.Reason = c.Name + " runs tests"
	default:
		c.Reason = c.Name + " builds or checks code"
	}
}

// selection spells the command without the flags that change only how it runs, and in a fixed order.
func (c *call) selection() string {
	parts := slices.Clone(c.operands)
	for _, f := range c.flags {
		if !commonNeutral.hasFlag(f) && !c.tool.neutral.hasFlag(f) {
			parts = append(parts, f.String())
		}
	}
	slices.Sort(parts)
	return strings.Join(slices.Insert(parts, 0, c.Name), " ")
}
