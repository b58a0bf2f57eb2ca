package lines

import (
	"bytes"
	"slices"
	"strings"
	"testing"
)

func TestAppendPlain(t *testing.T) {
	for text, want := range map[string]string{
		"\x1b[1;31merror\x1b[0m:\tno\r\n":           "error:\tno\n",
		"10%\r20%\rdone\r\r\nnext":                  "done\nnext",
		"kept\r    \r":                              "kept    ",
		"first\nspinner\x1b[1Gsecond":               "first\nsecond",
		"a\x00b|\bé\bc":                             "abc",
		"a\n\bb":                                    "a\nb",
		"\x1b]8;;file:///a\x1b\\link\x1b]8;;\a end": "link end",
		"\x1b(Bplain":                               "plain",
		"a\x1b\nb\x1b[1\nc\x1b]0;title\nd\x1b(\ne":  "a\nb\nc\nd\ne",
	} {
		if got := string(AppendPlain(nil, []byte(text))); got != want {
			t.Errorf("%q gave %q, want %q", text, got, want)
		}
	}
}

// In these logs the part before each » is a label.
func TestLabels(t *testing.T) {
	for _, log := range []string{
		"2025-03-04T10:11:12.1234567Z »  indented",
		"\ufeff2025-03-04 10:11:12,5+01:00 »a\n2025/03/04 10:11:12-0800 »b\n10:11:12»",
		"[10:11:12]: ▸ »a\nINFO [2025-03-04 10:11:12.50]: »b\n[Mar 04 10:11:12] [worker 2] »c",
		"#12 3.456 »a\n#12 DONE 3.4s",
		"[RUN_FASTLANE] »a\n[MY_TAG] b\n[RUN_FASTLANES] c",
		"[  +12 ms] »a\n[+1200 ms] »b\n[        ] »c\n[          ] 0 tests\n[+1] d",
		"job\tstep\tï»¿2025-03-04T10:11:12Z »a\njob\tstep\t2025-03-04T10:11:12Z »\tb",
		"web:build: »cache miss\nweb:build: »a\nother:build: b",
		"web-1  | »a\n 12 | source",
		"packages/web build$ tsc\npackages/web build: »a",
		"##[error]»a\n##[warning]»b",
		"10:11:12: error: a file of that name\n2025-03-04 is a date\n12:34 is short\n[1/2] Compiling",
	} {
		var labels Labels
		for line := range strings.SplitSeq(log, "\n") {
			label, want := "", line
			if at := strings.LastIndex(line, "»"); at >= 0 {
				label, want = line[:at], line[at+len("»"):]
			}
			if got, _ := labels.Cut(label + want); got != want {
				t.Errorf("%q gave %q", line, got)
			}
		}
	}
}

func TestEncodedOutput(t *testing.T) {
	const gh, event = "job\tstep\t2025-03-04T10:11:12Z ", `{"Time":"2025-03-04T10:11:12Z","Action":`
	for _, c := range []struct {
		line, want string
		flag       Flag
	}{
		{gh + "^[[1m^[[91merror^[[0m: a^M", "error: a", Unflagged},
		{gh + "##[error]^[[31ma", "a", Error},
		{gh + "grep '^[a-z]'", "grep '^[a-z]'", Unflagged},
		{"grep '^[[:alpha:]]'", "grep '^[[:alpha:]]'", Unflagged},
		{gh + "grep '^[[:alpha:]]'", "grep '^[[:alpha:]]'", Unflagged},
		{event + `"output","Package":"p","Output":"\t\u001b[1m\"a\"\n"}`, "\t\"a\"", Unflagged},
		{`{"ImportPath":"p","Action":"build-output","Output":"# p\n"}`, "# p", Unflagged},
		{event + `"pass","Package":"p"}`, "", Silent},
		{event + `"login"}`, event + `"login"}`, Unflagged},
		{event + `"output","Package":"p","Out`, event + `"output","Package":"p","Out`, Unflagged},
	} {
		if got, flag := new(Labels).Cut(c.line); got != c.want || flag != c.flag {
			t.Errorf("%q gave %q, flag %d", c.line, got, flag)
		}
	}
}

func TestShape(t *testing.T) {
	for _, c := range []struct {
		a, b          string
		shape, steady bool
	}{
		{"took 12ms at 0x7f3a", "took 340ms at 0xdead01", true, true},
		{"cannot find 'a' in scope", "cannot find 'other name' in scope", true, false},
		{"bad value1", "bad value2", true, false},
		{"can't open it", "can't close it", false, false},
	} {
		if shape, steady := Shape(c.a) == Shape(c.b), Steady(c.a) == Steady(c.b); shape != c.shape || steady != c.steady {
			t.Errorf("%q and %q: same Shape %t, same Steady %t", c.a, c.b, shape, steady)
		}
	}
}

// FuzzSplitter repeats a part of the text, to reach the sizes at which lines are cut.
func FuzzSplitter(f *testing.F) {
	f.Add([]byte("a\r\n\x1b[1mb"), []byte("c\n"), uint16(5000), uint32(7))
	f.Add([]byte("\nstart "), []byte("10%\r"), uint16(40000), uint32(70001))
	for _, length := range []uint16{MaxLine - 2, MaxLine - 1, MaxLine, 2*edge - 1} {
		f.Add([]byte("\n\x1b\n"), []byte("x"), length, uint32(100))
	}
	f.Fuzz(func(t *testing.T, ends, middle []byte, times uint16, size uint32) {
		text := slices.Concat(ends, bytes.Repeat(middle[:min(len(middle), 12)], int(times)), ends)
		split := func(size int) string {
			var s Splitter
			var all strings.Builder
			emit := func(block string) {
				if len(block) > MaxLine+1 || !strings.HasSuffix(block, "\n") || hasControls([]byte(block)) {
					t.Fatalf("a block of %d bytes: %.100q", len(block), block)
				}
				all.WriteString(block)
			}
			for part := range slices.Chunk(text, size) {
				s.Split(part, emit)
			}
			s.Flush(emit)
			return all.String()
		}
		whole := split(len(text) + 1)
		if got, want := strings.Count(whole, "\n"), len(slices.Collect(bytes.Lines(text))); got != want {
			t.Errorf("%d lines became %d", want, got)
		}
		if split(int(size%(1<<18))+1) != whole {
			t.Error("splitting changed the lines")
		}
	})
}
