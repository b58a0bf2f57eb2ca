package trim

import (
	"reflect"
	"time"
)

// Exit is how the build's process ended.
type Exit struct {
	// Code is the status as a shell gives it: 128+n after signal n.
	Code int `json:"code"`
	// Interrupted says that the build was stopped from outside (a time-out, Ctrl-C, a closed pipe), so the
	// status says nothing about the code.
	Interrupted bool `json:"interrupted,omitempty"`
	// Unknown says that the status is not known, as for a saved log. The verdict then rests on the text.
	Unknown bool `json:"unknown,omitempty"`
	// Duration is how long the build ran, if known.
	Duration time.Duration `json:"duration_ns,omitempty"`
}

// Process is a process that has ended, such as an *os.ProcessState.
type Process interface {
	ExitCode() int
	Sys() any
}

// ExitOf gives a process's status as a shell would, so that the digest can name the signal that ended it.
func ExitOf(p Process) Exit {
	if status, ok := p.Sys().(interface{ Signaled() bool }); ok && status.Signaled() {
		// Signal's result type is in package syscall, which this module does without.
		return Exit{Code: 128 + int(reflect.ValueOf(status).MethodByName("Signal").Call(nil)[0].Int())}
	}
	return Exit{Code: p.ExitCode()}
}
