package capture

import (
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"github.com/buildtrim/buildtrim/modules/trim"
)

const (
	// witnessGrace is how long a signal to the whole group or tree may take to reach the witness.
	witnessGrace = 150 * time.Millisecond
	// signalStatus plus a signal's number is the status that a shell gives a command that died of it.
	signalStatus = 128
)

// supervisor waits for a child, and sees that each signal meant for the command reaches it once.
//
// A signal sent to the process group has reached the child already, and a second one makes many tools skip
// their clean-up. One sent to buildtrim alone has not. Go cannot tell the two apart, so an idle process in
// the same group serves as a witness: if it lives on, the signal was for buildtrim alone.
type supervisor struct {
	signals chan os.Signal
	witness *witness
	// received is the last signal that buildtrim got, and fatal the one that the child died of.
	received, fatal syscall.Signal
}

// supervise starts catching signals. Call it before the child starts.
func supervise() *supervisor {
	s := &supervisor{signals: make(chan os.Signal, 8), witness: newWitness()}
	for _, sig := range []os.Signal{syscall.SIGHUP, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM} {
		if !signal.Ignored(sig) { // Catching it would end its being ignored in the child, as under nohup.
			signal.Notify(s.signals, sig)
		}
	}
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // A closed reader then shows as a write error.
	return s
}

// wait returns when the child has ended.
func (s *supervisor) wait(child *os.Process) trim.Exit {
	started := time.Now()
	ended := make(chan syscall.WaitStatus, 1)
	go func() {
		status := syscall.WaitStatus(1 << 8) // Exit status 1: an unknown end must not look like success.
		if state, err := child.Wait(); err == nil {
			status, _ = state.Sys().(syscall.WaitStatus)
		}
		ended <- status
	}()
	defer func() { s.witness.dismiss() }()
	for {
		select {
		case sig := <-s.signals:
			s.received, _ = sig.(syscall.Signal)
			if s.witness.survives() {
				_ = child.Signal(sig) // It may have ended meanwhile.
			} else {
				s.witness = newWitness()
			}
		case status := <-ended:
			return s.exit(status, time.Since(started))
		}
	}
}

func (s *supervisor) exit(status syscall.WaitStatus, took time.Duration) trim.Exit {
	select {
	case sig := <-s.signals:
		s.received, _ = sig.(syscall.Signal)
	default:
	}
	exit := trim.Exit{Code: status.ExitStatus(), Duration: took, Interrupted: s.received != 0}
	if status.Signaled() {
		fromOutside := []syscall.Signal{syscall.SIGHUP, syscall.SIGINT, syscall.SIGKILL, syscall.SIGPIPE, syscall.SIGTERM}
		s.fatal = status.Signal()
		exit.Code = signalStatus + int(s.fatal)
		exit.Interrupted = exit.Interrupted || slices.Contains(fromOutside, s.fatal)
	}
	return exit
}

// follow dies of the signal that ended the child, if buildtrim got it too, so that a calling shell stops its
// loop as it would have. Go would answer SIGQUIT with a stack dump, so that one stays an exit status.
func (s *supervisor) follow() {
	if s.received != 0 && s.received != syscall.SIGQUIT && s.received == s.fatal {
		signal.Reset(s.received)
		if syscall.Kill(os.Getpid(), s.received) == nil {
			time.Sleep(time.Second)
		}
	}
}

// witness is an idle process that ends with buildtrim, or of a signal. A nil witness has seen nothing.
type witness struct {
	process *os.Process
	dead    chan struct{}
}

func newWitness() *witness {
	cmd := cat()
	if _, err := cmd.StdinPipe(); err != nil || cmd.Start() != nil { // The pipe closes if buildtrim is killed.
		return nil
	}
	w := &witness{process: cmd.Process, dead: make(chan struct{})}
	go func() {
		_ = cmd.Wait() // Only that it ended matters.
		close(w.dead)
	}()
	return w
}

func (w *witness) survives() bool {
	if w == nil {
		return true
	}
	select {
	case <-w.dead:
		return false
	case <-time.After(witnessGrace):
		return true
	}
}

func (w *witness) dismiss() {
	if w != nil {
		_ = w.process.Kill()
		<-w.dead
	}
}
