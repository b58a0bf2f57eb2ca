package detect

import "strings"

const (
	jsOutput  words = "--coverage --collectCoverage --collect-coverage --coverage.enabled"
	jsWatches words = "--watchAll --ui --inspect* --debug"
	jsMachine words = "--json --reporter=json* --reporter=junit --reporter=xunit --format=json* --format=sarif --format=checkstyle -f=json*"
)

var scriptTools = []tool{
	{
		names: "pytest py.test", as: "pytest", testsOnly: true, syntax: shortFlags,
		valued: "-k -m -n -p -c -o -r -W --tb --maxfail --capture --color --rootdir --ignore --deselect --durations --junitxml --junit-xml " +
			"--cov-report --cov-fail-under --timeout --log-cli-level --log-level --dist --numprocesses --basetemp --import-mode",
		queries: "-V --collect-only --collectonly --co --fixtures* --markers --setup-plan --cache-show",
		watches: "--pdb --trace -f --looponfail",
		output:  "-s --capture=no --capture=tee-sys --cov --durations --benchmark* --setup-show",
		verbose: "-v --verbose --log-cli-level -o=log_cli*", filters: "-k",
		neutral: "-s -n --numprocesses --dist -r -l --showlocals --tb --capture --durations --no-header --disable-warnings --junit*",
	},
	{names: "unittest", testsOnly: true, valued: "-k -s -p -t", verbose: "-v --verbose", filters: "-k", neutral: "-b --buffer"},
	{names: "manage.py django-admin", builds: "check", tests: "test", servers: "runserver shell", valued: "-v --verbosity --settings -k"},
	{
		names: "tox nox", testsOnly: true, others: "list l config c devenv d quickstart q exec e", valued: "-e -s -c",
		queries: "-l -a --list* --showconfig",
	},
	{
		names: "mypy", valued: "-p -m -c --config-file --python-version -O --output --exclude", queries: "-V", machine: "-O=json --output=json",
		neutral: "--pretty --no-color-output --show-*",
	},
	{names: "pyright basedpyright", watches: "-w", machine: "--outputjson"},
	{
		names: "ruff", decide: decideRuff, builds: "check format", servers: "server",
		valued:  "--config --select --ignore --extend-select --output-format --target-version --line-length --exclude --stdin-filename",
		queries: "-V --show-files --show-settings --statistics --diff --stdin-filename", watches: "-w",
		machine: "--output-format=json* --output-format=junit --output-format=sarif --output-format=gitlab --output-format=rdjson",
		neutral: "--output-format --no-cache",
	},
	{names: "flake8 pylint", valued: "-f --format --output-format", queries: "--list-* --help-msg --generate-*", machine: "--output-format=json* -f=json*"},
	{
		names: "tsc vue-tsc tsgo", valued: "-p --project --outDir -t --target -m --module --lib",
		queries: "-v --init --all --showConfig --listFiles* --explainFiles --traceResolution --dry --extendedDiagnostics", watches: "-w",
		neutral: "--pretty --incremental",
	},
	{
		names: "jest", testsOnly: true, valued: "-t --testNamePattern -c --config -w --maxWorkers --testPathPattern --testTimeout --reporters",
		queries: "-v --listTests --showConfig --init --clearCache", watches: jsWatches, machine: jsMachine, output: jsOutput,
		verbose: "--verbose", filters: "-t --testNamePattern", neutral: "-i --runInBand -w --maxWorkers --ci --no-cache --forceExit --watchAll",
	},
	{
		names: "vitest", decide: decideVitest, testsOnly: true, others: "list init", servers: "watch dev",
		valued:  "-t --testNamePattern -c --config -r --root --dir --project --reporter --pool --maxWorkers --environment",
		queries: "-v", watches: jsWatches + " -w", machine: jsMachine, output: jsOutput + " bench",
		verbose: "--reporter=verbose", filters: "-t --testNamePattern", neutral: "--run --reporter --maxWorkers --watch",
	},
	{
		names: "node tsx", decide: decideNode, valued: "-r --require --import --loader --test-reporter --test-name-pattern --test-concurrency --run -e -p",
		queries: "-v", watches: "--watch-path --inspect*", machine: "--test-reporter=junit --test-reporter=lcov",
		output: "--experimental-test-coverage", neutral: "--test-reporter --test-concurrency",
	},
	{
		names: "mocha ava jasmine", testsOnly: true, others: "init", valued: "-g --grep -R --reporter -r --require -t --timeout",
		queries: "-V --list-*", watches: jsWatches + " -w", machine: jsMachine + " -R=json*", neutral: "-R --reporter",
	},
	{names: "playwright", tests: "test", valued: "-g --grep --project --reporter --workers", queries: "--list", watches: jsWatches, machine: jsMachine},
	{
		names: "eslint oxlint stylelint", valued: "-c --config -f --format --ext --max-warnings --rule --print-config",
		queries: "-v --init --print-config --env-info --inspect-config --stdin --rules", machine: jsMachine, neutral: "--cache -f --format",
	},
	{names: "biome", builds: "check lint ci", valued: "--reporter", machine: jsMachine},
	{
		names: "vite next nuxt astro", builds: "build lint check", servers: "dev serve start preview", valued: "-c --config -m --mode -l --logLevel",
		queries: "-v", watches: "-w", neutral: "-l --logLevel",
	},
	{names: "webpack rollup tsup", others: "info init help version", servers: "serve server s watch w", queries: "-v", watches: "-w", machine: jsMachine},
	{names: "deno", builds: "check lint compile", tests: "test bench", servers: "run serve", machine: jsMachine, output: "bench"},
	{
		names: "rspec", testsOnly: true, valued: "-f --format -e --example -t --tag -r --require --seed", queries: "-v --init",
		machine: "-f=j* --format=j* -fj", neutral: "-f --format",
	},
	{names: "rubocop", valued: "-f --format -c --only", queries: "-v -V --show-cops -L", machine: "-f=j* --format=j*"},
	{names: "phpunit pest", testsOnly: true, valued: "--filter -c --testsuite", queries: "--list-*", output: "--coverage-text --coverage"},
	{names: "prove bats", testsOnly: true, queries: "-V -D --dry --count"},
	{names: "mix", builds: "compile credo dialyzer", tests: "test", servers: "run phx.server", output: "--cover"},
}

// decideRuff leaves `ruff format` alone unless it checks: otherwise it edits files, or filters its input.
func decideRuff(c *call) {
	c.lookUpAction()
	if c.action == "format" && !c.has("--check") {
		c.refuse("ruff format without --check", buildsNothing)
	}
}

// decideVitest reads a bare `vitest` as `vitest run`, which it is when its input is not a terminal.
func decideVitest(c *call) {
	switch c.operand(0) {
	case "run":
		c.operands = c.operands[1:]
		c.Tests = true
	case "bench":
		c.takeAction(1)
	default:
		c.lookUpAction()
	}
}

func decideNode(c *call) {
	if script, ok := c.find("--run"); ok {
		c.action = "--run " + script.value
		c.judgeScript(script.value)
	} else if c.has("--test") {
		c.action, c.Tests = "--test", true
	} else {
		c.refuse(c.Tool+" without --test", runsOn)
	}
}

// decidePackageManager judges the script that npm, pnpm, yarn or bun is asked to run.
func decidePackageManager(c *call) {
	switch c.operand(0) {
	case "workspace": // yarn workspace NAME SCRIPT
		c.takeAction(2)
	case "workspaces": // yarn workspaces [foreach] run SCRIPT
		c.takeAction(1)
		if c.operand(0) == "foreach" {
			c.takeAction(1)
		}
	}
	script, explicit := c.operand(0), false
	if words("run run-script").has(script) {
		c.takeAction(1)
		script, explicit = c.operand(0), true
	}
	c.takeAction(1)
	switch {
	case !explicit && words("t tst test").has(script):
		c.Tests = true
	case !explicit && c.Tool == "bun" && script == "build" && !c.has("--outdir --outfile --compile"):
		c.refuse("bun build with no output file", forMachines)
	case script == "", !explicit && (c.Tool == "npm" || words("ci install").has(script)):
		c.refuse(strings.TrimSpace(c.Tool+" "+c.action), buildsNothing)
	case words(".js .mjs .cjs .ts .tsx").has(script[max(strings.LastIndexByte(script, '.'), 0):]):
		c.refuse(script, runsOn)
	default:
		c.judgeScript(script)
	}
}

// judgeScript accepts a package's script only if it is named like a build.
func (c *call) judgeScript(script string) {
	kind := classify(script)
	switch {
	case kind.runs, script == "test:ui", script == "test:debug":
		c.refuse(script, runsOn)
	case !kind.builds:
		c.refuse(script, "is not named like a build, test, lint or check")
	}
	c.Tests, c.WantsOutput = kind.tests, kind.figures
}
