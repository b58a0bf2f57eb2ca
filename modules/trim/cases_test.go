package trim

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"flag"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

var (
	update     = flag.Bool("update", false, "rewrite each case's digest.txt")
	caseFolder = flag.String("cases", filepath.Join("testdata", "cases"), "the folder of cases, as a pattern")
)

// recorded is a folder under testdata/cases: case.json, build.log or build.log.gz, and digest.txt.
type recorded struct {
	Command string
	Dir     string
	Exit    int
	// Facts are what an engineer needs to fix the build. Each holds when all its strings are in the digest.
	Facts []struct {
		What string
		All  []string
	}

	folder string
	log    []byte
}

func recordedCases(t testing.TB) []recorded {
	t.Helper()
	files, _ := filepath.Glob(filepath.Join(*caseFolder, "*", "case.json"))
	if len(files) == 0 {
		t.Fatal("no cases")
	}
	var cases []recorded
	for _, file := range files {
		c := recorded{folder: filepath.Dir(file)}
		if err := json.Unmarshal(must(os.ReadFile(file)), &c); err != nil {
			t.Fatalf("%s: %v", file, err)
		}
		if packed, err := os.ReadFile(filepath.Join(c.folder, "build.log.gz")); err == nil {
			c.log = must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(packed)))))
		} else {
			c.log = must(os.ReadFile(filepath.Join(c.folder, "build.log")))
		}
		cases = append(cases, c)
	}
	return cases
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (c recorded) name() string { return filepath.Base(c.folder) }

func (c recorded) options() Options { return Options{Argv: strings.Fields(c.Command), Dir: c.Dir} }

func (c recorded) report(log []byte) *Report {
	trimmer := New(c.options())
	_, _ = trimmer.Write(log)
	return trimmer.Finish(Exit{Code: c.Exit})
}

// lostFacts lists the strings of facts that a digest lacks.
func (c recorded) lostFacts(digest string) []string {
	squeeze := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	digest = squeeze(digest)
	var lost []string
	for _, fact := range c.Facts {
		for _, want := range fact.All {
			if !strings.Contains(digest, squeeze(want)) {
				lost = append(lost, fact.What+": "+want)
			}
		}
	}
	return lost
}

func TestCases(t *testing.T) {
	for _, c := range recordedCases(t) {
		t.Run(c.name(), func(t *testing.T) {
			trimmer := New(c.options())
			_, _ = trimmer.Write(c.log)
			digest := trimmer.Finish(Exit{Code: c.Exit}).Digest(DigestOptions{})
			if faults := trimmer.Faults(); len(faults) > 0 {
				t.Errorf("faults: %v", faults)
			}
			if lost := c.lostFacts(digest); len(lost) > 0 {
				t.Errorf("the digest lacks %q", lost)
			}
			golden := filepath.Join(c.folder, "digest.txt")
			if *update {
				if err := os.WriteFile(golden, []byte(digest), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			if want := string(must(os.ReadFile(golden))); digest != want {
				t.Errorf("got:\n%s\nwant (-update rewrites it):\n%s", digest, want)
			}
		})
	}
}
