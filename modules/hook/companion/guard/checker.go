package guard

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/buildtrim/buildtrim/modules/hook/companion"
	"github.com/buildtrim/buildtrim/modules/shell"
)

const (
	// maxDepth limits scripts inside scripts.
	maxDepth = 8
	// textBudget limits the shell text that one decision reads, each piece counting at least minCost.
	textBudget, minCost = 2 << 20, 512
)

// checker follows one tool call as a shell would, as far as the text tells, and keeps the first denial.
type checker struct {
	companion.Env
	home     string
	patterns []*regexp.Regexp
	places   []place // filled by guarded

	vars    map[string]string // assigned so far
	written map[string]string // the content of files written so far, where it is known
	branch  string            // checked out on this line
	scripts []string          // that are being followed
	depth   int
	budget  int

	denial *denial
}

// call is one command, with its words expanded.
type call struct {
	name  string // the program, in lower case and without its folder
	argv  []string
	dir   string
	input string // what it reads, where that is known
}

func newChecker(env companion.Env) *checker {
	home, _ := os.UserHomeDir()
	return &checker{
		Env: env, home: filepath.Clean(cmp.Or(home, nowhere)),
		vars: map[string]string{}, written: map[string]string{}, budget: textBudget,
	}
}

func (c *checker) deny(rule, format string, a ...any) {
	if c.denial == nil {
		c.denial = &denial{rule, fmt.Sprintf(format, a...)}
	}
}

// run checks shell text that starts in dir, and returns what it prints, where that is known.
func (c *checker) run(text, dir string) string {
	if strings.Contains(text, downloaded) {
		c.deny(ruleDownload, "it runs a download that nobody has read")
	}
	if c.denial != nil || text == "" || c.depth >= maxDepth || c.budget <= 0 {
		return ""
	}
	c.budget -= max(len(text), minCost)
	c.depth++
	defer func() { c.depth-- }()

	line, err := shell.Split(text)
	if err == nil {
		return c.commands(inOrder(line), dir)
	}
	// A shell runs the lines that come before a syntax error.
	if strings.Contains(strings.TrimSpace(text), "\n") {
		for part := range strings.Lines(text) {
			c.run(part, dir)
		}
	}
	return ""
}

// inOrder puts a line's bare assignments and redirections among its commands. Pipelines are numbered as written.
func inOrder(line *shell.Line) []shell.Command {
	bare := line.Bare
	var all []shell.Command
	for _, command := range line.Commands {
		for len(bare) > 0 && bare[0].Pipeline <= command.Pipeline {
			all, bare = append(all, bare[0]), bare[1:]
		}
		all = append(all, command)
	}
	return append(all, bare...)
}

func (c *checker) commands(commands []shell.Command, start string) (printed string) {
	type stage struct{ pipeline, index int }
	piped := map[stage]string{}
	guess := start // the directory after the latest cd, for commands whose own the text does not settle
	for i, command := range commands {
		if c.denial != nil {
			break
		}
		dir := guess
		if command.DirKnown {
			dir = c.locate(cmp.Or(command.Dir, "."), start)
		}
		k := newCall(c.expandAll(command, dir), dir, piped[stage{command.Pipeline, command.Stage}])
		k.input = c.redirectedInput(command.Redirects, k)
		c.matchPatterns(commands[:i+1])

		switch k.name {
		case "":
			c.assign(command.Env, dir)
		case "cd", "pushd", "popd":
			guess = c.destination(k)
		}
		output := c.call(k)
		switch redirected := c.redirectOutput(command.Redirects, dir, output); {
		case redirected || output == "":
		case command.Stage+1 < command.Stages:
			next := stage{command.Pipeline, command.Stage + 1}
			piped[next] = extend(piped[next], output)
		case !command.Substituted:
			printed = extend(printed, output)
		}
	}
	return printed
}

func newCall(argv []string, dir, input string) call {
	k := call{argv: argv, dir: dir, input: input}
	if len(argv) > 0 {
		k.name = strings.ToLower(filepath.Base(argv[0])) // macOS finds RM
	}
	return k
}

// destination is where a cd leads.
func (c *checker) destination(k call) string {
	operands := parseArgs(k.argv[1:], "").operands
	if len(operands) != 1 || operands[0] == "-" {
		return nowhere
	}
	return c.locate(operands[0], k.dir)
}

// call checks one command and returns what it prints, where that is known.
func (c *checker) call(k call) string {
	if k.name == "" {
		return ""
	}
	if inner, ok := substitution(k.argv[0]); ok { // what it prints is the command
		if text := c.run(inner, k.dir); text != "" {
			return c.run(strings.TrimSpace(text)+" "+shell.Quote(k.argv[1:]...), k.dir)
		}
		return ""
	}
	c.checkDamage(k)
	c.checkEdits(k)
	switch k.name {
	case "export", "declare", "typeset", "local", "readonly":
		c.assign(k.argv[1:], k.dir)
	case "git":
		c.checkGit(k)
	case "buildtrim":
		c.checkOwnCommand(k)
	}
	return c.follow(k) + c.output(k)
}

// launch checks a command that another starts.
func (c *checker) launch(argv []string, from call) string {
	if len(argv) == 0 || c.depth >= maxDepth {
		return ""
	}
	c.depth++
	defer func() { c.depth-- }()
	argv = shell.Unwrap(argv).Argv
	if script, ok := shell.Script(argv); ok {
		return c.run(script, from.dir)
	}
	return c.call(newCall(argv, from.dir, from.input))
}
