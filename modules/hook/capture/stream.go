package capture

import (
	"errors"
	"io"
	"os"
	"syscall"
	"time"
)

const (
	// chunkSize is the most that one read takes from a pipe.
	chunkSize = 256 << 10
	// pipeSize is what a busy pipe is grown to, and so the most that it can hold when the build ends.
	pipeSize = 1 << 20
	// lastWords is how long the build's other processes get to close its output after it has ended.
	lastWords = 100 * time.Millisecond
)

// stream carries one output of the build through a pipe.
type stream struct {
	// dest is where the output would have gone without buildtrim.
	dest *os.File
	// deliver takes the output on its way there, and record takes a copy.
	deliver, record io.Writer

	r, w *os.File
	done chan struct{}
	// err is why delivery stopped. It may be read once drain has returned.
	err error
}

func newStream(dest *os.File, deliver, record io.Writer) (*stream, error) {
	r, w, err := os.Pipe()
	return &stream{dest: dest, deliver: deliver, record: record, r: r, w: w, done: make(chan struct{})}, err
}

// pump copies until the output ends. Start it once the child has the write end.
func (s *stream) pump() {
	defer close(s.done)
	defer s.r.Close() // After a failed delivery, this gives the build the SIGPIPE that it would have got.
	_ = s.w.Close()
	buf := make([]byte, chunkSize)
	for total := 0; ; {
		n, err := s.r.Read(buf)
		if !s.pass(buf[:n]) {
			return
		}
		if errors.Is(err, os.ErrDeadlineExceeded) {
			s.leave(buf)
		}
		if err != nil {
			return
		}
		if total += n; total >= chunkSize && total-n < chunkSize {
			s.control(growPipe)
		}
	}
}

// pass hands on a piece of output and reports whether more can follow.
func (s *stream) pass(p []byte) bool {
	if len(p) > 0 {
		_, _ = s.record.Write(p)
		_, s.err = s.deliver.Write(p)
	}
	return s.err == nil
}

// drain waits for the rest of the output of a build that has ended, but not for a daemon that it left.
func (s *stream) drain() {
	_ = s.r.SetReadDeadline(time.Now().Add(lastWords)) // This fails only if the pump has finished.
	<-s.done
}

// leave takes what is in the pipe. If a daemon still holds it open, a detached cat carries on from there, so
// that the daemon is neither waited for nor killed by SIGPIPE. That cat ends with the daemon.
func (s *stream) leave(buf []byte) {
	held := true
	s.control(func(fd uintptr) {
		for taken := 0; held && taken < pipeSize; {
			n, err := syscall.Read(int(fd), buf)
			if err != nil {
				return
			}
			held = n > 0 && s.pass(buf[:n])
			taken += n
		}
	})
	if !held {
		return
	}
	relay := cat()
	relay.Stdin, relay.Stdout = s.r, s.dest
	relay.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if relay.Start() == nil {
		_ = relay.Process.Release()
	}
}

func (s *stream) control(use func(fd uintptr)) {
	if conn, err := s.r.SyscallConn(); err == nil {
		_ = conn.Control(use) // The pipe is open for as long as the pump runs.
	}
}
