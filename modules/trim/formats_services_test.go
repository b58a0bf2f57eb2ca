package trim

import (
	"strings"
	"testing"
)

// These logs are written after the output of services and tools that cannot be run here.
func TestServicesAndAndroid(t *testing.T) {
	setUp, cause := lined(40, "Fetching layer #"), "schema.sql is newer than the generated client\n"
	for _, x := range []excerpt{
		{
			name: "GitLab", command: "./ci.sh", exit: 0, verdict: Failed,
			log: "section_start:1700000000:prepare_executor\r\x1b[0KPreparing the docker executor\n" + setUp +
				"section_end:1700000009:prepare_executor\r\x1b[0K\n\x1b[32;1m$ ./check.sh\x1b[0;m\n" + cause +
				"section_end:1700000012:step_script\nCleaning up project directory and file based variables\n\x1b[31;1mERROR: Job failed: exit code 1\x1b[0;m\n",
			has: []string{cause, "ERROR: Job failed: exit code 1"}, lacks: []string{"section_", "layer 20"},
		},
		{
			name: "Jenkins", command: "./ci.sh", exit: 0, verdict: Failed,
			log: "[Pipeline] stage\n" + setUp + "[Pipeline] sh\n[2025-03-01T10:00:00.000Z] + ./check.sh\n[2025-03-01T10:00:01.000Z] " + cause +
				"[Pipeline] }\n[Pipeline] // stage\n[Pipeline] End of Pipeline\nERROR: script returned exit code 2\nFinished: FAILURE\n",
			has: []string{"\n" + cause, "script returned exit code 2"}, lacks: []string{"[Pipeline]", "layer 20", "2025-"},
		},
		{
			name: "Azure Pipelines", command: "./ci.sh", exit: 0, verdict: Failed,
			log: "##[section]Starting: Check\n" + setUp + "2025-03-01T10:00:01.0000000Z " + cause +
				"2025-03-01T10:00:01.0000000Z ##[error]Bash exited with code '1'.\n##[section]Finishing: Check\n",
			has: []string{"\n" + cause, "Bash exited with code '1'."}, lacks: []string{"##[", "layer 20"},
		},
		{
			name: "Vitest without its rules", command: "npm test", exit: 1, verdict: Failed,
			log: "?????? Failed Tests 1 ??????\n\n FAIL  a.test.ts > cart > sums\nAssertionError: expected 3 to be 4\n ❯ a.test.ts:7:9\n",
			has: []string{"a.test.ts > cart > sums  a.test.ts:7\n  AssertionError: expected 3 to be 4"},
		},
		{
			name: "the first of many errors", command: "./ci.sh", exit: 1, verdict: Failed,
			log: "[core]: error - lib/a.dart:1:1 - Undefined name 'Cart'\n" + unlike(300, "[web]: error - lib/b.dart:2:1 - The getter isn't defined for the type "),
			has: []string{"Undefined name 'Cart'"},
		},
		{
			name: "Gradle's standard output alone", command: "./gradlew test", exit: 1, verdict: Failed,
			log: "> Task :auth:kspDebugKotlin FAILED\n" + lined(40, "> Task :app:step#") + "41 actionable tasks: 41 executed\n",
			has: []string{":auth:kspDebugKotlin FAILED"}, lacks: []string{"gives no reason"},
		},
		{
			name: "Android lint", command: "./gradlew lintDebug", exit: 1, verdict: Failed,
			log: `> Task :app:lintDebug FAILED
/app/res/layout/cart.xml:9: Warning: Hardcoded string "Pay", should use @string resource [HardcodedText]
        android:text="Pay"
        ~~~~~~~~~~~~~~~~~~
/app/src/Cart.kt:31: Error: Call requires API level 26 (current min is 21): java.time.Instant#now [NewApi]
        val at = Instant.now()
                         ~~~

FAILURE: Build failed with an exception.

* What went wrong:
Execution failed for task ':app:lintDebug'.
> Lint found errors in the project; aborting build.
BUILD FAILED in 9s
`,
			has: []string{"src/Cart.kt:31: Call requires API level 26", "[NewApi]", "val at = Instant.now()", "1 warning"}, lacks: []string{"Hardcoded"},
		},
		{
			name: "dotnet test without symbols", command: "dotnet test", exit: 1, verdict: Failed,
			log: `  Failed Saves [21 ms]
  Error Message:
   System.InvalidOperationException: no column 'Totl'
  Stack Trace:
     at System.Linq.ThrowHelper.ThrowNoMatchException()
   at Shop.Store.Column(String name)
Failed!  - Failed:     1, Passed:    11, Skipped:     0, Total:    12, Duration: 40 ms
`,
			has: []string{"no column 'Totl'", "at Shop.Store.Column"}, lacks: []string{"ThrowHelper"},
		},
		{
			name: "a linter's own error after more findings than fit", command: "golangci-lint run", exit: 3, verdict: Failed,
			log: distinctFindings(400) + `level=error msg="[linters_context] loopref: This linter is inactivated"` + "\n",
			has: []string{"loopref: This linter is inactivated", "more problems not shown"},
		},
		{
			name: "two long values in one line", command: "go test", exit: 1, verdict: Failed,
			log: "--- FAIL: TestRows (0.00s)\n    a_test.go:9: got " + rows("41") + ", want " + rows("42") + "\nFAIL\n",
			has: []string{"total=41", "total=42"}, lacks: []string{"row100 "},
		},
	} {
		t.Run(x.name, func(t *testing.T) { x.check(t, New(x.options())) })
	}
}

func rows(total string) string {
	return strings.ReplaceAll(lined(200, "row#")+"total="+total+"\n"+lined(200, "col#"), "\n", " ")
}

// distinctFindings differ in their words, so that none is folded into another.
func distinctFindings(n int) string {
	var text strings.Builder
	for i := range n {
		name := string([]byte{'g' + byte(i%20), 'g' + byte(i/20)})
		text.WriteString("pkg/" + name + ".go:1:1: exported function " + name + " should have a comment (revive)\n")
	}
	return text.String()
}

// unlike makes n lines that start alike and differ in shape.
func unlike(n int, start string) string {
	var text strings.Builder
	for i := range n {
		text.WriteString(start + strings.Repeat("a", 1+i%20) + " of " + strings.Repeat("b ", i/20) + "\n")
	}
	return text.String()
}
