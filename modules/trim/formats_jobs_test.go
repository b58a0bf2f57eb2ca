package trim

import (
	"strings"
	"testing"
)

// actionsStep is a step of a GitHub job, which fails if it has an exit code.
func actionsStep(script, output, exitCode string) string {
	text := "##[group]Run " + script + "\n" + script + "\nshell: /usr/bin/bash -e {0}\n##[endgroup]\n" + output
	if exitCode != "" {
		text += "##[error]Process completed with exit code " + exitCode + ".\n"
	}
	return text
}

// These logs are written after the output of whole jobs, and of the older tools that they often run.
func TestWholeJobs(t *testing.T) {
	const compile = "src/cart.c:4:9: error: use of undeclared identifier 'totl'\n"
	const stamped = "build\tTest\t2025-03-01T10:00:01.0000000Z "
	audit := actionsStep("audit src", "Rule W12 matches in src/pay.py\n"+lined(20, "  metric #: fine"), "1")
	for _, x := range []excerpt{
		{
			name: "a step without a format beside one with a format",
			log:  actionsStep("setup", "error: no cache yet\n", "") + audit + actionsStep("cc src/cart.c", compile, "1"),
			has:  []string{"undeclared identifier 'totl'", "Run audit src", "Rule W12 matches"}, lacks: []string{"no cache yet", "Run cc"},
		},
		{
			name: "the jobs of a matrix fail alike",
			log:  strings.Repeat(audit, 5) + actionsStep("cc src/cart.c", compile, "1") + actionsStep("sizes", "bundle is over its budget\n", "1"),
			has:  []string{"Run audit src", "Rule W12 matches", "over its budget"},
		},
		{
			name: "an action that only flags lines, after more findings than fit",
			log: actionsStep("golangci-lint run", distinctFindings(400), "1") +
				actionsStep("spell@v2", "##[error]./NOTES.md:7: kart ==> cart\n"+unlike(60, "##[error]./docs/a.md:9: misspelt "), ""),
			has: []string{"kart ==> cart", "more problems not shown"},
		},
		{
			name: "Travis goes on after a failure",
			log: "$ ./warm.sh\nerror: mirror is slow\nThe command \"./warm.sh\" exited with 0.\ntravis_time:start:0a1\n$ cc src/cart.c\n" + compile +
				"The command \"cc src/cart.c\" exited with 1.\n$ audit src\nRule W12 matches\n" + lined(20, "  metric #: fine") +
				"The command \"audit src\" exited with 1.\nDone. Your build exited with 1.\n",
			has: []string{"'totl'", "Rule W12 matches"}, lacks: []string{"mirror is slow", "travis_time"},
		},
		{
			name: "Jenkins gives its verdict long after the failure",
			log: "\x1b[8mha:////4AbCd==\x1b[0m[Pipeline] sh\n > git fetch origin # timeout=10\n+ ./check.sh\nschema.sql is newer than the client\n" +
				"Stage \"Ship\" skipped due to earlier failure(s)\n" + unlike(200, "Tidying ") + "ERROR: script returned exit code 2\n",
			has: []string{"schema.sql is newer"}, lacks: []string{"ha:/", "[Pipeline]", "git fetch"},
		},
		{
			name: "Ant labels a tool's output",
			log:  "Buildfile: /app/build.xml\n\nnative:\n     [exec] " + compile + "\nBUILD FAILED\n",
			has:  []string{"\nsrc/cart.c:4:9: use of undeclared"}, lacks: []string{"[exec]"},
		},
		{
			name: "gh gives no time to the later lines of an annotation",
			log:  stamped + "##[error]totals differ\nbuild\tTest\tReceived: 3\n" + stamped + "##[error]Process completed with exit code 1.\n",
			has:  []string{"\nReceived: 3"}, lacks: []string{"build\tTest"},
		},
		{
			name: "make names the recipe of a missing command",
			log:  "make: hexer: No such file or directory\nmake: *** [Makefile:31: image] Error 127\n",
			has:  []string{"hexer: No such file", "Makefile:31"},
		},
		{
			name: "Mocha under npm 6",
			log: `  7 passing (12ms)
  1 pending
  2 failing

  1) cart
       with a coupon
         rounds down:
     Error: two lines
of message
      at Context.<anonymous> (test/cart.js:14:9)

  2) cart "before each" hook:
     TypeError: db is not a function
      at Context.<anonymous> (test/setup.js:3:1)

npm ERR! code ELIFECYCLE
npm ERR! errno 2

npm ERR! A complete log of this run can be found in:
npm ERR!     /home/u/.npm/_logs/1-debug.log
`,
			has: []string{
				": 2 of 10 tests failed, 1 skipped", "cart with a coupon rounds down  test/cart.js:14", "of message", "test/setup.js:3",
			},
			lacks: []string{"debug.log", "ELIFECYCLE", "Rerun"},
		},
		{
			name: "Surefire without levels",
			log: " T E S T S\nRunning com.shop.TaxTest\nERROR no rate\nTests run: 2, Failures: 0, Errors: 0, Skipped: 0, Time elapsed: 0.1 sec\n" +
				"Running com.shop.CartTest\nTests run: 1, Failures: 1, Errors: 0, Skipped: 0, Time elapsed: 0.1 sec <<< FAILURE!\n" +
				"sums(com.shop.CartTest)  Time elapsed: 0.01 sec  <<< FAILURE!\njava.lang.AssertionError: off by one\n\tat com.shop.CartTest.sums(CartTest.java:8)\n" +
				"\nTests run: 3, Failures: 1, Errors: 0, Skipped: 0\n",
			has: []string{"1 of 3 tests failed", "CartTest.sums  CartTest.java:8", "off by one"}, lacks: []string{"no rate"},
		},
		{
			name: "a Surefire class that hangs",
			log: "[INFO] Running com.shop.TaxTest\n[INFO] Tests run: 2, Failures: 0, Errors: 0, Skipped: 0, Time elapsed: 0.1 s\n" +
				"[INFO] Running com.shop.CartTest\nNo output has been received in the last 10m0s\n",
			has: []string{"CartTest\n  started and never finished"}, lacks: []string{"TaxTest"},
		},
		{
			name: "an application's log names no test",
			log:  "[INFO] Running migrations\nfatal: no database\n",
			has:  []string{"no database"}, lacks: []string{"never finished"},
		},
		{
			name: "Surefire relayed by a plug-in",
			log: "[INFO] sums(com.shop.CartTest)  Time elapsed: 0.01 sec  <<< ERROR!\n[INFO] java.lang.IllegalStateException: closed\n" +
				"[INFO] \tat com.shop.CartTest.sums(CartTest.java:8)\n[INFO] \n[INFO] Results :\n",
			has: []string{"CartTest.sums  CartTest.java:8", "closed"}, lacks: []string{"Results"},
		},
		{
			name: "a Maven check lists its findings below the level of errors",
			log: "[INFO] --- style:1.0:check (first) @ shop ---\n[INFO] Nothing to mend\n[INFO] --- rules:1.0:check (tidy) @ shop ---\n" +
				"[INFO] Unused field in Cart\n[WARNING] No notice in: Tax.java\n[INFO] BUILD FAILURE\n" +
				"[ERROR] Failed to execute goal x:rules:1.0:check (tidy) on project shop: 2 findings -> [Help 1]\n",
			has: []string{"Unused field in Cart", "No notice in: Tax.java"}, lacks: []string{"Nothing to mend"},
		},
		{
			name: "tests that run from an installed package",
			log: strings.Repeat("=", 70) + "\nFAIL: test_sums (shop.test_cart.Cart)\n" + strings.Repeat("-", 70) + "\nTraceback (most recent call last):\n" +
				"  File \"/venv/lib/python3.12/site-packages/shop/test_cart.py\", line 12, in test_sums\n    self.assertTrue(ok)\nAssertionError: False is not true\n",
			has: []string{"test_cart.py:12", "self.assertTrue(ok)"},
		},
	} {
		x.command, x.exit, x.verdict = "./ci.sh", 1, Failed
		t.Run(x.name, func(t *testing.T) { x.check(t, New(x.options())) })
	}
}
