package capture

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/buildtrim/buildtrim/modules/trim"
)

// watched plays a build that prints what is given for each second, and returns what the agent got by when.
func watched(t *testing.T, guess bool, seconds int, output map[int]string) map[int]string {
	t.Helper()
	out, err := os.Create(filepath.Join(t.TempDir(), "output"))
	if err != nil {
		t.Fatal(err)
	}
	defer out.Close()
	s := &screen{out: out, limit: 8000}
	trimmer := trim.New(trim.Options{Argv: []string{"swift", "build"}})
	var written int64
	w := &watcher{
		patience: defaultPatience, screen: s, guess: guess, progress: func() int64 { return written },
		sofar: func() (*trim.Report, trim.DigestOptions) {
			return trimmer.Report(), trim.DigestOptions{More: "buildtrim show k3f9"}
		},
	}
	said := map[int]string{}
	for second := 1; second <= seconds; second++ {
		before := s.shown()
		if text := output[second]; text != "" {
			written += int64(len(text))
			_, _ = trimmer.Write([]byte(text))
			_, _ = s.writer(out).Write([]byte(text))
		}
		w.look(time.Duration(second) * time.Second)
		if added := s.shown()[len(before):]; added != "" {
			said[second] = added
		}
	}
	return said
}

func TestLongBuilds(t *testing.T) {
	chatter := strings.Repeat("[1/9] Compiling Shop Cart.swift\n", 300)
	const failure = "Cart.swift:1:2: error: cannot find 'total' in scope\n"
	for name, c := range map[string]struct {
		guess        bool
		output, want map[int]string
	}{
		"says once that it runs": {false, map[int]string{1: chatter}, map[int]string{15: "still running. So far: buildtrim show k3f9"}},
		"failed and stalling":    {false, map[int]string{1: chatter + failure}, map[int]string{11: "cannot find 'total'"}},
		"says little and stalls": {false, map[int]string{1: failure}, map[int]string{11: failure + "swift build is still running"}},
		"fails late":             {false, map[int]string{1: chatter, 30: failure}, map[int]string{15: "still running", 40: "cannot find 'total'"}},
		"a server after all":     {true, map[int]string{1: "listening\n", 20: "GET /\n"}, map[int]string{2: "listening", 20: "GET /"}},
		"a loud guess":           {true, map[int]string{1: chatter}, map[int]string{15: "still running"}},
	} {
		got := watched(t, c.guess, 100, c.output)
		for second, want := range c.want {
			if len(got) != len(c.want) || !strings.Contains(got[second], want) {
				t.Errorf("%s: got %v, want %v", name, got, c.want)
			}
		}
	}
}

func TestTwoOutputsShareTheLogInWholeLines(t *testing.T) {
	var log strings.Builder
	stdout, stderr := &wholeLines{to: &log}, &wholeLines{to: &log}
	for i, piece := range []string{"one\ntw", "error: ", "o\nthree", "bad\n"} {
		_, _ = []*wholeLines{stdout, stderr}[i%2].Write([]byte(piece))
	}
	stdout.flush()
	if want := "one\ntwo\nerror: bad\nthree"; log.String() != want {
		t.Errorf("got %q, want %q", log.String(), want)
	}
}
