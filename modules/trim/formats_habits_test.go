package trim

// toolHabits are ways of printing that no recorded case has. They are written after the tools' own output.
var toolHabits = []excerpt{
	{
		name: "dotnet test", command: "dotnet test", exit: 1, verdict: Failed,
		log: `  Failed Shop.CartTests.Totals [12 ms]
  Error Message:
   Assert.Equal() Failure: Values differ
Expected: 42
Actual:   41
  Stack Trace:
     at Shop.CartTests.Totals() in /app/CartTests.cs:line 17
   at System.RuntimeMethodHandle.InvokeMethod(Object target)
Failed!  - Failed:     1, Passed:    11, Skipped:     0, Total:    12, Duration: 40 ms
`,
		has:   []string{"1 of 12 tests failed", "CartTests.cs:17", "Expected: 42", "Actual:   41", "--filter 'FullyQualifiedName~Shop.CartTests.Totals'"},
		lacks: []string{"InvokeMethod"},
	},
	{
		name: "Kotlin under Gradle", command: "./gradlew assembleDebug", exit: 1, verdict: Failed,
		log: `> Task :app:compileDebugKotlin FAILED
w: file:///app/Old.kt:2:1 'x' is deprecated
e: Supertypes of the following classes cannot be resolved:
    class shop.Base
e: file:///app/Cart.kt:7:9 Unresolved reference 'totl'.

FAILURE: Build failed with an exception.

* What went wrong:
Execution failed for task ':app:compileDebugKotlin'.
> Compilation error. See log for more details

* Try:
> Run with --scan to get full insights.
BUILD FAILED in 4s
`, has: []string{"Cart.kt:7:9: Unresolved reference 'totl'.", "class shop.Base", "1 warning"}, lacks: []string{"--scan", "See log"},
	},
	{
		name: "a Gradle task prints before its heading says FAILED", command: "gradle check", exit: 1, verdict: Failed,
		log: `> Task :docs
12 pages
> Task :licences
pdfkit is AGPL
> Task :licences FAILED
FAILURE: Build failed with an exception.
* What went wrong:
Execution failed for task ':licences'.
> Process 'command 'sh'' finished with non-zero exit value 1
BUILD FAILED in 4s
`, has: []string{"exit value 1\n  pdfkit is AGPL"},
	},
	{
		name: "golangci-lint's source lines", command: "golangci-lint run", exit: 1, verdict: Failed,
		log: "cart.go:9:1: paramTypeCombine: too long (gocritic)\nfunc Fail(a int, b int) error {\n^\ntax.go:2:2: ineffectual assignment (ineffassign)\n2 issues:\n",
		has: []string{"(gocritic)\n  func Fail(a int, b int) error {\ntax.go:2:2"}, lacks: []string{"^"},
	},
	{
		name: "make names files from the directory that it is in", command: "make", exit: 2, verdict: Failed,
		log: "make[1]: Entering directory '/app/lib'\nio.c:3:1: error: first\nmake[1]: Leaving directory '/app/lib'\nmain.c:4:1: error: second\n",
		has: []string{"\nlib/io.c:3:1", "\nmain.c:4:1"},
	},
	{
		name: "makes side by side are not followed", command: "make", exit: 2, verdict: Failed,
		log: "make[1]: Entering directory '/app/lib'\nmake[1]: Entering directory '/app/cli'\nio.c:3:1: error: first\n", has: []string{"\nio.c:3:1"},
	},
	{
		name: "ninja names files from its build directory", command: "ninja -C out", exit: 1, verdict: Failed,
		log: "ninja: Entering directory `out'\n[1/2] Compiling C object io.o\nFAILED: io.o\ncc -c ../src/io.c\n../src/io.c:3:1: error: first\n",
		has: []string{"\nsrc/io.c:3:1"},
	},
	{
		name: "Jest does not exit", command: "jest", exit: 143, verdict: Failed,
		log: "Tests:       3 passed, 3 total\nJest did not exit one second after the test run has completed.\n", has: []string{"Jest did not exit"},
	},
	{
		name: "Node dies in a dependency", command: "npm run build", exit: 1, verdict: Failed,
		log: "/app/node_modules/pack/index.js:4\nimport { a } from 'b';\n         ^\nSyntaxError: Named export 'a' not found.\n\nNode.js v20.1.0\n",
		has: []string{"Named export 'a' not found", "node_modules/pack/index.js:4"},
	},
	{
		name: "npm prints its usage", command: "npm run build", exit: 1, verdict: Failed,
		log: "npm error code EUSAGE\nnpm error Missing: left-pad@1.3.0 from lock file\nnpm error Usage:\nnpm error [--no-audit]\n",
		has: []string{"Missing: left-pad@1.3.0"}, lacks: []string{"--no-audit"},
	},
	{
		name: "a whole GitHub job", command: "./ci.sh", exit: 1, verdict: Failed,
		log: "Current runner version: '2.333.1'\n##[group]Run ./setup.sh\n./setup.sh\n##[endgroup]\nERROR: cache not found\n" + lined(300, "Unpacking lib# ...") +
			"##[group]Run ./package.sh\n./package.sh\nenv:\n  FAIL_FAST: true\n##[endgroup]\nicon.png is 12 px wide\n" +
			"##[error]Process completed with exit code 1.\nPost job cleanup.\nerror: could not remove key\n" + lined(50, "Removing container #"),
		has: []string{"in the step: ./package.sh", "icon.png is 12 px wide"}, lacks: []string{"runner version", "FAIL_FAST", "remove key", "Removing"},
	},
	{
		name: "a workflow command", command: "./ci.sh", exit: 1, verdict: Failed,
		log: "::error file=src/a.rb,line=3,col=2::Line is too long%0Asplit it\n", has: []string{"src/a.rb:3:2: Line is too long\n  split it"},
	},
}
