package detect

import (
	"slices"
	"strings"
)

const (
	goValued words = "-C -o -p -run -skip -bench -benchtime -fuzz -fuzztime -count -cpu -timeout -parallel -tags -list -exec -mod " +
		"-modfile -overlay -vet -vettool -ldflags -gcflags -asmflags -buildmode -covermode -coverpkg -coverprofile -cpuprofile -memprofile"
	goOutput  words = "-bench -cover -coverprofile -coverpkg -covermode"
	goNeutral words = "-p -parallel -count -timeout -failfast -fullpath -x -a -o"
)

var compiledTools = []tool{
	{
		names: "go", syntax: goFlags, builds: "build vet install", tests: "test", servers: "run", valued: goValued,
		queries: "-n -list -gcflags=-m* -gcflags=-s*", machine: "-json", output: goOutput, verbose: "-v", filters: "-run", neutral: goNeutral,
	},
	{
		names: "gotestsum", testsOnly: true, others: "tool help", valued: goValued + " -f --format --junitfile --jsonfile",
		machine: "--format=standard-json", output: goOutput, verbose: "-v", filters: "-run", neutral: goNeutral + " -f --format",
	},
	{
		names: "golangci-lint", builds: "run", valued: "-c --config --out-format --timeout -E -D --output.*",
		machine: "--out-format=json --out-format=checkstyle --output.json.path=stdout", neutral: "--timeout",
	},
	{names: "staticcheck", valued: "-f -checks -tags -explain", queries: "-explain -list-checks", machine: "-f=json -f=sarif"},
	{
		names: "cargo cross", syntax: shortFlags, decide: decideCargo,
		builds: "build b check c clippy doc d rustc fix install", tests: "test t bench llvm-cov tarpaulin", servers: "run r watch",
		valued: "-p --package --exclude --bin --example --test --bench -F --features --target --target-dir --profile --manifest-path " +
			"--message-format --color --config -Z -C -D -W -A -E -P --test-threads --skip --format --retries",
		queries: "-V --list --explain --print --unit-graph --build-plan", watches: "--open",
		machine: "--message-format=json* --message-format=libtest-json* --format=json --json",
		output:  "--nocapture --no-capture --show-output bench llvm-cov tarpaulin",
		neutral: "--nocapture --no-capture --show-output --test-threads --no-fail-fast --message-format --offline --locked --keep-going",
	},
	{
		names: "rustc", decide: needOperands, valued: "-o --edition --crate-type --crate-name --target -C -L --explain --print --error-format",
		queries: "-V -vV --explain --print", machine: "--error-format=json",
	},
	{
		names: "cc c++ gcc* g++* clang* clang++*", apple: true, decide: needOperands, valued: "-o -x -I -L -D -include -isystem -arch -target -MF -MT -X*",
		queries: "-E -M -MM -### -print-* --print-* -dump* -Xclang=-ast-* -fdump-*",
		machine: "-o=- -o=/dev/stdout -fdiagnostics-format=json* -fdiagnostics-format=sarif*",
	},
	{
		names: "cmake", decide: decideCMake, valued: "-S -B -G -D -U -C -T -A --target -t --config --preset --prefix",
		queries: "-E -P -N -L* --help* --list-presets --system-information --find-package -n", neutral: "--parallel",
	},
	{
		names: "ctest", testsOnly: true, valued: "-R -E -L -LE -C -I --test-dir --preset --timeout --repeat --output-junit --tests-regex",
		queries: "-N --show-only --print-labels --list-presets --help*", verbose: "-V -VV --verbose", filters: "-R --tests-regex",
		neutral: "-V -VV -Q -j* --parallel --output-on-failure --progress --timeout --output-junit --stop-on-failure",
	},
	{names: "meson", builds: "setup compile install", tests: "test", valued: "-C --suite", queries: "--list", watches: "--gdb -i --interactive"},
	{
		names: "bazel bazelisk", as: "bazel", builds: "build", tests: "test coverage", servers: "run", valued: "-c --config",
		output: "--test_output=all --test_output=streamed",
	},
	{names: "zig", decide: decideZig, builds: "build build-exe build-lib build-obj", tests: "test", servers: "run", queries: "-l --list-steps"},
	{
		names: "mvn mvnw mvnd", as: "mvn", decide: decideMaven,
		valued:  "-f --file -pl --projects -P --activate-profiles -s --settings -T --threads -rf --resume-from -l --log-file -D",
		queries: "-v", watches: "-Dmaven.surefire.debug",
		neutral: "-B --batch-mode -e --errors -X --debug -T* --threads -ntp --no-transfer-progress -o --offline -U -V -fae -Dstyle.color",
	},
	{
		names: "gradle gradlew", as: "gradle", decide: decideGradle,
		valued:  "-p --project-dir -x --exclude-task --tests --console --warning-mode --max-workers -I --init-script -g --configuration",
		queries: "-v -m --status --stop --task-graph", watches: "-t --continuous --debug-jvm --foreground",
		verbose: "-i --info", filters: "--tests",
		neutral: "-i --info -d --debug -s --stacktrace -S --full-stacktrace --console --warning-mode --daemon --no-daemon --offline " +
			"--parallel --max-workers --continue --build-cache --no-build-cache --rerun --rerun-tasks --scan",
	},
	{names: "javac kotlinc", decide: needOperands, valued: "-d -cp -classpath --class-path --release -source -target"},
	{
		names: "dotnet", builds: "build publish pack restore msbuild", tests: "test vstest", servers: "run watch",
		valued:  "-c --configuration -f --framework -r --runtime -o --output -v --verbosity --filter -l --logger --collect",
		queries: "-t --list-tests --info --list-* -? -getProperty* --getProperty* -getItem* --getItem* -pp -preprocess*",
		output:  "-p:CollectCoverage=true", verbose: "-l=console* --logger=console*", filters: "--filter",
		neutral: "-v:* --verbosity --nologo -nologo --no-restore --no-build -l --logger --tl* -tl* -m -m:* -clp:*",
	},
}

func decideCargo(c *call) {
	if strings.HasPrefix(c.operand(0), "+") { // cargo +nightly test
		c.operands = append(c.operands[1:], c.operands[0])
	}
	if c.operand(0) == "nextest" {
		c.Tests = words("run r").has(c.operand(1))
		c.takeAction(2)
		if !c.Tests {
			c.refuse("cargo "+c.action, buildsNothing)
		}
		return
	}
	c.lookUpAction()
	c.Tests = c.Tests && !c.has("--no-run")
}

func decideZig(c *call) {
	c.lookUpAction()
	if c.action == "build" {
		c.judgeTargets(c.operands)
	}
}

func decideCMake(c *call) {
	if f, ok := c.find("--build --install --workflow"); ok {
		c.action = f.name
	} else if len(c.flags)+len(c.operands) == 0 {
		c.refuse("cmake", "has no directory")
	}
	if f, ok := c.find("--target -t"); ok {
		c.judgeTargets([]string{f.value})
		c.Guess = false // CMake's targets are named after what they build
	}
}

func decideMaven(c *call) {
	const (
		reports  words = "help:* dependency:tree dependency:list* dependency:analyze* dependency:build-classpath versions:* archetype:* wrapper:*"
		programs words = "run dev java exec watch start"
		tests    words = "test verify package install deploy integration-test surefire:test failsafe:*"
	)
	for _, goal := range c.operands {
		_, mojo, _ := strings.Cut(goal, ":")
		switch {
		case reports.has(goal):
			c.refuse(goal, asksQuestion)
		case programs.has(mojo):
			c.refuse(goal, runsOn)
		}
	}
	c.Tests = slices.ContainsFunc(c.operands, tests.has) && !c.has("-DskipTests -Dmaven.test.skip")
	c.nameAfterTargets()
}

func decideGradle(c *call) {
	const reports words = "tasks help dependencies dependencyInsight dependencyUpdates androidDependencies buildEnvironment properties " +
		"projects components model outgoingVariants javaToolchains signingReport sourceSets init wrapper print*"
	if len(c.operands) == 0 {
		c.refuse("gradle with no task", asksQuestion)
	}
	tasks := make([]string, len(c.operands))
	for i, operand := range c.operands {
		tasks[i] = operand[strings.LastIndexByte(operand, ':')+1:]
	}
	c.judgeTargets(tasks)
	if i := slices.IndexFunc(tasks, reports.has); i >= 0 {
		c.refuse(tasks[i], asksQuestion)
	}
	lifecycle := slices.ContainsFunc(tasks, words("build check").has)
	c.Tests = (c.Tests || lifecycle) && !c.has("-x=test --exclude-task=test")
	c.nameAfterTargets()
}
