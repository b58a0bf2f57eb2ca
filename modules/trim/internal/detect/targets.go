package detect

import (
	"slices"
	"strings"
	"unicode"
)

// taskRunners run whatever the project defines, so the name of the target is all there is to go by.
var taskRunners = []tool{
	{
		names: "make gmake", as: "make", apple: true, syntax: shortFlags, decide: decideTargets,
		valued:  "-C -f -I -o -W -l -O --directory --file --makefile",
		queries: "-n --just-print --recon -p --print-data-base -q --question -v -d --debug",
		neutral: "-k --keep-going -s -l -O --output-sync -w --no-print-directory -B --always-make",
	},
	{
		names: "ninja", syntax: shortFlags, decide: decideNinja, valued: "-C -f -k -l -d -t -w",
		queries: "-n -t -d", neutral: "-k -l",
	},
	{
		names: "task", decide: decideTargets, valued: "-d --dir -t --taskfile -o --output -C --concurrency",
		queries: "-l --list -a --list-all --summary --status -n --dry -i --init --completion", watches: "-w", machine: "--json",
		neutral: "-s -f --force -p --parallel -o --output",
	},
	{
		names: "just", decide: decideJust, valued: "-f --justfile -d --working-directory --shell",
		queries: "-V -l --list --summary -s --show --dump --evaluate --variables -n --init --fmt --groups --completions",
		watches: "--choose -e --edit",
	},
	{names: "rake", decide: decideTargets, valued: "-f -C", queries: "-T --tasks -D -P -W -n -V"},
	{
		names: "npm", decide: decidePackageManager, valued: scriptValued + " -w", // pnpm's -w takes no value
		queries: scriptQueries, watches: jsWatches, machine: jsMachine, output: jsOutput, neutral: scriptNeutral,
	},
	{
		names: "pnpm yarn bun turbo", decide: decidePackageManager, valued: scriptValued,
		queries: scriptQueries, watches: jsWatches, machine: jsMachine, output: jsOutput, neutral: scriptNeutral,
	},
}

// The flags of package managers, and of the tools that their scripts most often run.
const (
	scriptValued  words = "--workspace --prefix -C --dir --cwd --filter -F --loglevel --reporter -t --testNamePattern"
	scriptQueries words = "-v --listTests --showConfig --list --dry"
	scriptNeutral words = "-s --loglevel --reporter --run --runInBand --ci --watch --watchAll"
)

// The words that target names are made of.
const (
	testWords   words = "test tests unittest unittests pytest spec specs e2e coverage cov cover bench benchmark benchmarks"
	figureWords words = "coverage cov cover bench benchmark benchmarks"
	buildWords  words = "build rebuild prebuild compile all lint lints check checks typecheck types tsc eslint vet clippy mypy verify " +
		"validate ci analyze assemble bundle package archive dist jar classes detekt ktlint"
	// plainWords neither make a name a build nor put one in doubt.
	plainWords words = "clean install unit integration debug release fast quick type fix and run java kotlin android connected"
	// runWords rule a name out, whatever else is in it. The softer serverWords yield to a build word, as in "build:dev".
	runWords    words = "watch watcher serve start open launch repl shell console interactive"
	serverWords words = "run dev server preview up demo storybook logs log tail ssh attach exec gdb lldb menuconfig nconfig"
	reportWords words = "help list show print status info version usage env vars report"
)

// nameKind is what a target's name suggests.
type nameKind struct {
	builds, tests, figures, runs, reports bool
	// doubtful says that a word of the name is not known to belong to a build.
	doubtful bool
}

func classify(name string) nameKind {
	parts := splitName(name)
	if len(parts) == 0 {
		return nameKind{doubtful: true}
	}
	has := func(list words) bool { return slices.ContainsFunc(parts, list.has) }
	kind := nameKind{tests: has(testWords), figures: has(figureWords)}
	kind.builds = kind.tests || has(buildWords)
	kind.runs = has(runWords) || !kind.builds && has(serverWords) || !kind.tests && slices.Contains(parts, "run") && parts[0] != "run"
	kind.reports = reportWords.has(parts[0]) || !kind.builds && has(reportWords)
	kind.doubtful = slices.ContainsFunc(parts, func(part string) bool {
		return !testWords.has(part) && !buildWords.has(part) && !plainWords.has(part)
	})
	// Compiling tests is not running them: compileTestJava, build-tests.
	kind.tests = kind.tests && (!words("build compile assemble").has(parts[0]) || slices.Contains(parts, "and"))
	return kind
}

// splitName cuts "test:unit", "build-all" and "assembleDebug" into lower-case words.
func splitName(name string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// judgeTargets takes the command for a build unless a target is named like a server or a report.
func (c *call) judgeTargets(targets []string) {
	for _, target := range targets {
		if isSetting(target) {
			continue
		}
		kind := classify(target)
		switch {
		case strings.ContainsAny(target, "/."): // a file to make, whatever it is called
			kind = nameKind{}
		case kind.runs:
			c.refuse(target, "is named like a program, a watcher or a server")
		case kind.reports:
			c.refuse(target, "is named like a report")
		}
		c.Guess = c.Guess || kind.doubtful
		c.Tests = c.Tests || kind.tests
		c.WantsOutput = c.WantsOutput || kind.figures
	}
}

func isSetting(operand string) bool { return strings.Contains(operand, "=") }

// nameAfterTargets puts the first few targets in the name, and leaves the rest to the selection.
func (c *call) nameAfterTargets() {
	const most = 3
	var named, rest []string
	for _, operand := range c.operands {
		if len(named) < most && !isSetting(operand) {
			named = append(named, operand)
		} else {
			rest = append(rest, operand)
		}
	}
	c.action, c.operands = strings.Join(named, " "), rest
}

func decideTargets(c *call) {
	c.judgeTargets(c.operands)
	c.nameAfterTargets()
	c.Guess = c.Guess || c.action == "" // the default target may well be "help"
}

func decideNinja(c *call) {
	decideTargets(c)
	c.Guess = false // its targets are generated, and named after what they build
}

// decideJust judges the recipe only: the words after it are its arguments.
func decideJust(c *call) {
	c.nameAfterTargets()
	recipe, _, _ := strings.Cut(c.action, " ")
	c.judgeTargets([]string{recipe})
}
