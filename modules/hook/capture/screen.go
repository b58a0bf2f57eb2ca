package capture

import (
	"bytes"
	"cmp"
	"io"
	"os"
	"sync"

	"github.com/buildtrim/buildtrim/modules/trim"
)

// screen holds back the output that was on its way to the agent, until it is known whether the agent is
// better served by that output or by a digest.
type screen struct {
	// out is where digests and notices go.
	out *os.File
	// limit is the most output that can still be shown as it is.
	limit int

	mu      sync.Mutex
	held    []piece
	total   int  // bytes taken, whether shown, held or dropped
	live    bool // output is shown as it comes, up to the limit
	midLine bool // what was shown last does not end a line
	said    string
}

// piece is some output and the file that it was written to.
type piece struct {
	dest *os.File
	data []byte
}

type writerFunc func([]byte)

func (f writerFunc) Write(p []byte) (int, error) {
	f(p)
	return len(p), nil
}

// writer returns what takes the output that was bound for dest.
func (s *screen) writer(dest *os.File) io.Writer {
	return writerFunc(func(p []byte) {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.total += len(p); s.total > s.limit {
			s.held = nil
			return
		}
		s.held = append(s.held, piece{dest, bytes.Clone(p)})
		if s.live {
			s.flush()
		}
	})
}

// release shows the output as it is, now and from now on. It reports false once there is too much.
func (s *screen) release() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.total > s.limit {
		return false
	}
	s.live = true
	s.flush()
	return true
}

// brief reports whether the output is too short to trim, or has all been shown already.
func (s *screen) brief() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.total < trim.SmallOutput || s.live && s.total <= s.limit
}

// say shows a digest or a notice.
func (s *screen) say(text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if text == "" {
		return
	}
	if s.midLine {
		s.show(s.out, []byte("\n"))
	}
	if text[len(text)-1] != '\n' {
		text += "\n"
	}
	s.show(s.out, []byte(text))
}

// sayDigest shows a finished build's digest. If its errors so far were shown, it does not repeat them.
func (s *screen) sayDigest(report *trim.Report, options trim.DigestOptions, warned bool) {
	if warned && len(report.Problems) > 0 {
		s.say(cmp.Or(report.Unseen(s.shown(), options), report.Headline()))
		return
	}
	s.say(report.Digest(options))
}

// shown returns all that the screen has shown.
func (s *screen) shown() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.said
}

func (s *screen) flush() {
	for _, p := range s.held {
		s.show(p.dest, p.data)
	}
	s.held = nil
}

func (s *screen) show(dest *os.File, data []byte) {
	_, _ = dest.Write(data) // If the agent's output fails, the post-command hook reports from the record.
	s.said += string(data)
	s.midLine = data[len(data)-1] != '\n'
}
