package trim

import (
	"testing"
)

// withoutFormats reads a log as it would that of a tool it has never seen.
func withoutFormats(o Options) *Trimmer { return newTrimmer(o, nil) }

func TestFallbackAloneFindsMostCauses(t *testing.T) {
	const floor = 90 // per cent of the failures, with every fact in the digest
	failures, incomplete := 0, []string{}
	for _, c := range recordedCases(t) {
		if c.Exit == 0 || isApple(c) {
			continue
		}
		failures++
		trimmer := withoutFormats(c.options())
		_, _ = trimmer.Write(c.log)
		if len(c.lostFacts(trimmer.Finish(Exit{Code: c.Exit}).Digest(DigestOptions{}))) > 0 {
			incomplete = append(incomplete, c.name())
		}
	}
	complete := failures - len(incomplete)
	t.Logf("%d of %d complete; not %v", complete, failures, incomplete)
	if 100*complete < floor*failures {
		t.Errorf("fewer than %d%% are complete", floor)
	}
}

func TestFallback(t *testing.T) {
	noise := lined(200, "ERROR upstream refused request #, retrying\nINFO request # served")
	for _, x := range []excerpt{
		{
			name: "the cause comes before a long clean-up",
			log:  "+ ./check.sh\nversion.go is out of step\n+ exit 1\n" + lined(300, "Removing container worker-#"),
			has:  []string{"version.go is out of step"}, lacks: []string{"worker-150"},
		},
		{
			name: "the odd line among routine ones has no keyword",
			log:  lined(70, "locale #: 412 keys") + "locale pt-BR lacks checkout.pay\n" + lined(60, "locale #: 412 keys"),
			has:  []string{"pt-BR lacks checkout.pay"}, lacks: []string{"locale 30:"},
		},
		{
			name: "a rare error outweighs many logged ones",
			log:  noise + "FAILED: rounds cents\n  expected: 200\n  got: 199\n" + noise,
			has:  []string{"rounds cents", "expected: 200", "got: 199"}, lacks: []string{"request 100"},
		},
		{
			name: "an error early in a log that overflows the pool",
			log:  noise + "panic: nil map\n\nmain.publish()\n\thub.go:7 +0x32\n" + lined(20_000, "=== RUN   TestRetriesFailedCall#x\nstep # done"),
			has:  []string{"panic: nil map", "hub.go:7"},
		},
		{
			name: "tests that passed are left out, whatever their names",
			log:  "  ✔ reports an error\n  ✔ fails softly\nPASS: fatal_path.sh\nFAIL: datum.sh\nPASS: crash_path.sh\n1 of 5 failed\n",
			has:  []string{"FAIL: datum.sh"}, lacks: []string{"✔", "PASS"},
		},
		{
			name: "a stack keeps the project's frames",
			log:  "TypeError: no value\n    at total (src/cart.js:3:1)\n" + lined(30, "    at run# (node_modules/lib/run.js:#:1)") + "    at main (test/cart.test.js:9:1)\n",
			has:  []string{"src/cart.js:3", "cart.test.js:9"}, lacks: []string{"node_modules"},
		},
		{
			name: "an indented error keeps its heading",
			log:  "src/cart.css\n" + lined(9, "  #:1  note  spacing rule #") + "  12:3  error  Unknown unit\n" + lined(200, "wrote page #"),
			has:  []string{"src/cart.css", "Unknown unit"},
		},
		{
			name: "a diff is kept though its lines look alike",
			log:  noise + "  - Expected\n  + Received\n" + lined(12, `    "qty": #,`) + "  -   \"qty\": 70,\n  +   \"qty\": 90,\n" + noise,
			has:  []string{`"qty": 70`, `"qty": 90`},
		},
		{
			name: "warnings are the cause when nothing else is",
			log:  "index.rst:4: WARNING: undefined label\n" + lined(200, "writing output... #") + "build finished\n",
			has:  []string{"undefined label"},
		},
	} {
		x.exit, x.verdict = 1, Failed
		t.Run(x.name, func(t *testing.T) { x.check(t, withoutFormats(x.options())) })
	}
}
