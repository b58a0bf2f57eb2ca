package trim

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"flag"
	"fmt"
	"hash/crc32"
	"io"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"unicode"
	"unicode/utf8"

	"github.com/buildtrim/buildtrim/modules/trim/format"
)

var splices = flag.Int("splices", 30, "how many logs to generate for each property")

// forEachLog runs a test on each recorded log and on generated ones, with a source of chance that is the same in
// every run.
func forEachLog(t *testing.T, test func(*testing.T, recorded, *rand.Rand)) {
	t.Helper()
	cases := recordedCases(t)
	for _, c := range slices.Concat(cases, spliced(cases, *splices)) {
		t.Run(c.name(), func(t *testing.T) {
			t.Parallel()
			test(t, c, rand.New(rand.NewPCG(1, uint64(crc32.ChecksumIEEE([]byte(c.name()))))))
		})
	}
}

// spliced makes logs of pieces of others, so that formats are cut off and interrupted anywhere.
func spliced(cases []recorded, count int) []recorded {
	chance := rand.New(rand.NewPCG(2, 3))
	odd := []string{"", "\x00\x00", "caf\xe9", " 10%\r 99%\rdone", "\t", "error:", "a.go:1:", strings.Repeat("long ", 30000)}
	made := make([]recorded, count)
	for i := range made {
		c := cases[chance.IntN(len(cases))]
		c.folder, c.Facts, c.log = fmt.Sprint("spliced-", i), nil, nil
		for range 12 {
			lines := slices.Collect(bytes.Lines(cases[chance.IntN(len(cases))].log))
			first := chance.IntN(len(lines) + 1)
			if chance.IntN(2) == 0 { // failures are mostly told near the end
				first = max(0, len(lines)-chance.IntN(100))
			}
			for _, line := range lines[first:min(len(lines), first+chance.IntN(60))] {
				if chance.IntN(15) == 0 {
					line = slices.Concat(line[:chance.IntN(len(line))], []byte("\n"))
				}
				c.log = append(c.log, line...)
			}
			c.log = append(c.log, odd[chance.IntN(len(odd))]+"\n"...)
		}
		made[i] = c
	}
	return made
}

// pieces cuts a log anywhere, into parts of very different sizes.
func pieces(log []byte, chance *rand.Rand) [][]byte {
	var parts [][]byte
	for len(log) > 0 {
		n := min(len(log), chance.IntN(1<<chance.IntN(chance.IntN(18)+1)+1))
		parts, log = append(parts, log[:n]), log[n:]
	}
	return parts
}

func sameReport(t *testing.T, what string, got, want *Report) {
	t.Helper()
	gotLines := strings.Split(string(must(json.MarshalIndent(got, "", " "))), "\n")
	for i, line := range strings.Split(string(must(json.MarshalIndent(want, "", " "))), "\n") {
		if line != gotLines[i] {
			t.Fatalf("%s changed the Report:\n got %.400s\nwant %.400s", what, gotLines[i], line)
		}
	}
}

func TestAnySplitGivesTheSameReport(t *testing.T) {
	forEachLog(t, func(t *testing.T, c recorded, chance *rand.Rand) {
		want, trimmer := c.report(c.log), New(c.options())
		for _, part := range pieces(c.log, chance) {
			// The trimmer must keep nothing of the caller's buffer.
			buffer := bytes.Clone(part)
			if chance.IntN(50) == 0 {
				must(trimmer.ReadFrom(iotest.HalfReader(bytes.NewReader(buffer))))
			} else {
				must(trimmer.Write(buffer))
			}
			clear(buffer)
		}
		sameReport(t, "splitting", trimmer.Finish(Exit{Code: c.Exit}), want)

		trimmer = New(c.options())
		if n := must(trimmer.ReadFrom(iotest.DataErrReader(bytes.NewReader(c.log)))); n != int64(len(c.log)) {
			t.Errorf("ReadFrom read %d bytes of %d", n, len(c.log))
		}
		sameReport(t, "ReadFrom", trimmer.Finish(Exit{Code: c.Exit}), want)
	})
}

func TestReportDoesNotDisturbTheStream(t *testing.T) {
	forEachLog(t, func(t *testing.T, c recorded, chance *rand.Rand) {
		trimmer := New(c.options())
		for part := range slices.Chunk(c.log, len(c.log)/(3+chance.IntN(5))+1) {
			must(trimmer.Write(part))
			snapshot := trimmer.Report()
			if snapshot.Verdict != Running {
				t.Fatalf("a snapshot's verdict is %s", snapshot.Verdict)
			}
			checkReport(t, snapshot)
		}
		sameReport(t, "a snapshot", trimmer.Finish(Exit{Code: c.Exit}), c.report(c.log))
	})
}

func TestDecorationChangesNothing(t *testing.T) {
	decorations := map[string]func(line string, number int) string{
		"CRLF": func(line string, _ int) string { return line + "\r" },
		"colour": func(line string, number int) string {
			return fmt.Sprintf("\x1b[1;3%dm%s\x1b[0m\x1b[K", number%8, strings.Replace(line, ": ", "\x1b[m:\x1b[38;5;208m ", 2))
		},
		"links":    func(line string, _ int) string { return "\x1b]8;;file:///a\x1b\\" + line + "\x1b]8;;\a" },
		"progress": func(line string, number int) string { return fmt.Sprintf("%d%%\r\x1b[2K%s", number%100, line) },
		"dates":    func(line string, number int) string { return fmt.Sprintf("2025-03-04T10:11:12.%07dZ %s", number, line) },
		"times":    func(line string, number int) string { return fmt.Sprintf("[10:11:%02d]: %s", number%60, line) },
	}
	forEachLog(t, func(t *testing.T, c recorded, _ *rand.Rand) {
		decorated := func(decorate func(string, int) string) *Report {
			var log []byte
			for i, line := range slices.Collect(bytes.Lines(c.log)) {
				// Where an overlong line is cut depends on its length, and progress stays in sight on an empty line.
				text := Plain(line[:min(len(line), 4000)])
				if strings.TrimSpace(text) != "" {
					text = decorate(text, i)
				}
				log = append(log, text+"\n"...)
			}
			r := c.report(log)
			r.Counts.Bytes = 0
			return r
		}
		want := decorated(func(line string, _ int) string { return line })
		for name, decorate := range decorations {
			sameReport(t, name, decorated(decorate), want)
		}
	})
}

func TestOnlyExitZeroCanPass(t *testing.T) {
	forEachLog(t, func(t *testing.T, c recorded, chance *rand.Rand) {
		c.Exit = 1 + chance.IntN(255)
		for _, log := range [][]byte{c.log, c.log[:chance.IntN(len(c.log)+1)]} {
			r := c.report(log)
			checkReport(t, r)
			if r.Verdict != Failed || !strings.HasPrefix(r.Digest(DigestOptions{}), "FAILED") {
				t.Errorf("after exit %d the digest starts %q", c.Exit, r.Headline())
			}
		}
	})
}

func TestTheBudgetHolds(t *testing.T) {
	forEachLog(t, func(t *testing.T, c recorded, chance *rand.Rand) {
		r := c.report(c.log)
		checkReport(t, r)
		for _, budget := range []int{1, 1 + chance.IntN(100), 200 + chance.IntN(800), 1000 + chance.IntN(7000), 1 << 20} {
			digest := r.Digest(DigestOptions{Budget: budget, Change: "1 new", More: "show k3f9"})
			if n := len(digest); n > min(budget, 8000) || !utf8.ValidString(digest) {
				t.Errorf("a budget of %d gave %d bytes: %.200q", budget, n, digest)
			}
			if budget >= 200 && (!strings.HasPrefix(digest, r.Headline()) || !strings.HasSuffix(digest, "show k3f9\n")) {
				t.Errorf("a budget of %d lost the first or the last line: %q", budget, digest)
			}
		}
	})
}

func TestCountsIncludeWhatWasLeftOut(t *testing.T) {
	leftOut := regexp.MustCompile(`… and ([\d,]+) more problems? not shown`)
	for seed := range uint64(24) {
		chance := rand.New(rand.NewPCG(4, seed))
		errors, warnings, shapes := 1+chance.IntN(1<<(seed/2+1)), chance.IntN(700), 1+chance.IntN(1<<chance.IntN(10))
		var log []string
		for i := range errors + warnings {
			level := "error"
			if i >= errors {
				level = "warning"
			}
			shape := chance.IntN(shapes)
			line := fmt.Sprintf("src/f%d.c:%d:1: %s: bad %c%c name 'n%d'\n", i%7, i+1, level, 'a'+shape%26, 'a'+shape/26, chance.IntN(60))
			log = append(log, slices.Repeat([]string{line}, 1+chance.IntN(2))...)
		}
		chance.Shuffle(len(log), func(i, j int) { log[i], log[j] = log[j], log[i] })
		text := strings.Join(log, "")
		r := recorded{Command: "make", Exit: 2}.report([]byte(text))

		if want := (Counts{Errors: errors, Warnings: warnings, Lines: len(log), Bytes: int64(len(text))}); r.Counts != want {
			t.Errorf("seed %d: counts are %+v, want %+v", seed, r.Counts, want)
		}
		inReport := r.Omitted
		for _, p := range r.Problems {
			inReport += 1 + p.Alike
		}
		digest := r.Digest(DigestOptions{Budget: 300 + chance.IntN(7700)})
		inDigest := strings.Count(digest, "\nsrc/f")
		if m := leftOut.FindStringSubmatch(digest); m != nil {
			n, _, _ := format.CutNumber(strings.ReplaceAll(m[1], ",", ""))
			inDigest += n
		}
		if inReport != errors || inDigest != errors {
			t.Errorf("seed %d: of %d errors the Report accounts for %d and the digest for %d", seed, errors, inReport, inDigest)
		}
	}
}

// faulty is a format that wants most lines, declines them, and panics at one of them.
type faulty struct {
	left   int
	inSpec bool
	inHold bool
}

func (f *faulty) Spec() format.Spec {
	if f.inSpec {
		panic("in Spec")
	}
	return format.Spec{Name: "faulty", Prefixes: strings.Split("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ/-=[", "")}
}

func (f *faulty) Read(log format.Log, _ format.Line) bool {
	if f.left--; f.left >= 0 {
		return false
	}
	if !f.inHold {
		panic("in Read")
	}
	log.Hold(func(format.Line) bool { panic("in Hold") })
	return false
}

func TestAPanicCostsOnlyItsFormat(t *testing.T) {
	forEachLog(t, func(t *testing.T, c recorded, chance *rand.Rand) {
		c.log = slices.Concat(bytes.Repeat([]byte("started\n"), 3), c.log)
		want := c.report(c.log)
		for _, f := range []*faulty{{inSpec: true}, {inHold: true}, {left: chance.IntN(3)}} {
			options := c.options()
			options.Formats = []Format{f}
			trimmer := New(options)
			must(trimmer.Write(c.log))
			got := trimmer.Finish(Exit{Code: c.Exit})
			if len(got.Notes) != 1 || !strings.Contains(got.Digest(DigestOptions{}), "switched off") {
				t.Fatalf("the notes are %q", got.Notes)
			}
			got.Notes = nil
			sameReport(t, "a panic", got, want)
		}
	})
}

// checkReport checks what holds for every Report, whatever the log.
func checkReport(t *testing.T, r *Report) {
	t.Helper()
	if len(r.Notes) > 0 {
		t.Errorf("a format panicked: %q", r.Notes)
	}
	if r.Verdict == Failed && len(r.Problems) == 0 || r.succeeded() && (len(r.Problems) > 0 || r.Exit.Code != 0) {
		t.Errorf("%s with %d problems after exit %d", r.Verdict, len(r.Problems), r.Exit.Code)
	}
	if c := r.Counts; min(c.Errors, c.Warnings, c.TestsFailed, c.TestsSkipped) < 0 || c.TestsFailed+c.TestsSkipped > c.Tests {
		t.Errorf("the counts are %+v", c)
	}
	for _, p := range slices.Concat(r.Problems, r.Warnings) {
		if p.Log.First < 1 || p.Log.First > p.Log.Last || p.Log.Last > max(1, r.Counts.Lines) || p.Count < 1 {
			t.Errorf("in %d lines, a problem is %+v", r.Counts.Lines, p)
		}
	}
	digest := r.Digest(DigestOptions{})
	if len(digest) > 8000 || !utf8.ValidString(digest) || !strings.HasSuffix(digest, "\n") ||
		strings.ContainsFunc(digest, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }) {
		t.Errorf("the digest is %q", digest)
	}
	var decoded Report
	if err := json.Unmarshal(must(json.Marshal(r)), &decoded); err != nil || decoded.Digest(DigestOptions{}) != digest {
		t.Errorf("the digest changed on its way through JSON: %v", err)
	}
	if err := xml.NewDecoder(strings.NewReader(r.JUnit())).Decode(new(struct{})); err != nil {
		t.Errorf("JUnit: %v", err)
	}
}

// FuzzTrimmer starts from windows of the recorded logs, which are too large to mutate whole. Run it with
// -fuzzminimizetime 10x: by default a worker spends up to a minute shrinking each input that reaches new code.
func FuzzTrimmer(f *testing.F) {
	commands := []string{"", "make", "xcodebuild test", "swift test", "go test -v -run X", "pytest -s", "cargo test", "ctest -V", "gradle test", "npm test"}
	for i, c := range recordedCases(f) {
		f.Add(c.log[max(0, len(c.log)-1500):], uint8(i), uint8(c.Exit), uint16(i))
		if problems := c.report(c.log).Problems; len(problems) > 0 {
			lines := slices.Collect(bytes.Lines(c.log))
			window := bytes.Join(lines[min(len(lines), max(0, problems[0].Log.First-4)):], nil)
			f.Add(window[:min(len(window), 1500)], uint8(i), uint8(c.Exit), uint16(i))
		}
	}
	f.Fuzz(func(t *testing.T, log []byte, command, exit uint8, cut uint16) {
		c := recorded{Command: commands[int(command)%len(commands)], Dir: "/src/app", Exit: int(exit)}
		want := c.report(log)
		checkReport(t, want)
		want.Verbatim(log)
		want.Unseen(string(log[:len(log)/2]), DigestOptions{})

		trimmer, at := New(c.options()), int(cut)%(len(log)+1)
		must(trimmer.Write(log[:at]))
		trimmer.Report()
		must(io.Copy(trimmer, iotest.HalfReader(bytes.NewReader(log[at:]))))
		sameReport(t, "splitting", trimmer.Finish(Exit{Code: c.Exit}), want)
	})
}
