// Package apple holds the formats of Xcode, SwiftPM and their test frameworks, and of the compilers and
// linkers that they share with other platforms.
package apple

import (
	"slices"
	"strings"

	"github.com/buildtrim/buildtrim/modules/trim/format"
)

// All returns a fresh value of each format, the most specific first.
func All() []format.Format {
	s := &session{}
	all := []format.Format{
		&xctest{session: s},
		&swiftTesting{session: s},
		&reactNative{session: s},
		&beautified{session: s},
		&fastlane{session: s},
		&cocoaPods{session: s},
		&flutter{session: s},
		&xcodeLog{session: s},
		&xcodebuild{session: s},
		&xcodeSummary{session: s},
		&swiftPM{session: s},
		&crash{session: s},
		&linker{session: s},
		&compiler{session: s},
	}
	for i, f := range all {
		all[i] = &flush{Format: f}
	}
	return all
}

// tools are the commands whose output is taken to be Apple's from the first line.
var tools = []string{"xcodebuild", "swift", "swiftc", "fastlane", "tuist", "xcrun"}

// session is what the formats of one log know in common.
type session struct {
	seen  bool // a line that only Apple's tools print
	xcode bool // a line that only xcodebuild prints
	lane  bool // a line that only fastlane prints

	errors  int      // causes found, outside tests
	located int      // those with a file
	said    []string // their messages in lower case, since xcodebuild repeats them in its summary

	step       step
	scripts    []script // the latest, until they are known to have failed
	diagnostic diagnostic
	tests      testRun
	// simulatorFault is a complaint about the simulator service. It is harmless unless a simulator is needed.
	simulatorFault string
	// blocked is the latest error that blames the environment.
	blocked *format.Problem
}

// active reports whether the log seems to come from Apple's tools, so that a line with no mark of its own,
// such as "error: ...", may be taken as theirs.
func (s *session) active(log format.Log) bool {
	return s.seen || slices.Contains(tools, log.Command().Tool)
}

// addError records a problem outside any test.
func (s *session) addError(log format.Log, p format.Problem) *format.Problem {
	const remembered = 64
	if p.File == "" && (blamesEnvironment(p.Message) || slices.ContainsFunc(p.Context, blamesEnvironment)) {
		p.Kind = format.Environment
	}
	if !p.Symptom {
		s.errors++
		if p.File != "" {
			s.located++
		}
		if len(s.said) < remembered {
			s.said = append(s.said, strings.ToLower(p.Message))
		}
	}
	added := log.Add(p)
	if p.Kind == format.Environment {
		s.blocked = added
	}
	return added
}

// wasSaid reports whether an error had this message, which a summary capitalises and may cut short.
func (s *session) wasSaid(message string) bool {
	message = strings.ToLower(message)
	return slices.ContainsFunc(s.said, func(said string) bool { return strings.Contains(said, message) })
}

// blamesEnvironment recognises failures that no change to the code would fix.
func blamesEnvironment(message string) bool {
	return format.Contains(message,
		"database is locked", "two concurrent builds", "Another instance of SwiftPM", "No space left on device", "disk I/O error",
		"sandbox_apply: Operation not permitted", "ModuleCache: Operation not permitted", "Read-only file system",
		"CoreSimulatorService", "Unable to boot", "Simulator device failed to", "Unable to connect to simulator",
		"Failed to install or launch the test runner", "test runner hung before establishing connection",
		"Failed to background test runner", "failed to initialize for UI testing", "Timed out registering for testing", "device is locked",
		"You don’t have permission to save", "workspace arena folder", ".swiftmodule: Operation not permitted",
		"Timed out while loading Accessibility", "Failed to prepare device", "simdiskimaged",
		"requires Xcode, but active developer directory", "invalid active developer path", "agreed to the Xcode", "runFirstLaunch",
		"is not installed. To use with Xcode", "is not installed. Please download", "missing Metal Toolchain", "No available simulator runtimes",
		"errSecInternalComponent", "User interaction is not allowed", "Could not resolve host", "connection appears to be offline")
}

// cutProcess removes the "App[123:4567] " that NSLog puts after its time stamp.
func cutProcess(text string) (rest string, ok bool) {
	open := strings.IndexByte(text[:min(len(text), 80)], '[')
	if open < 1 {
		return text, false
	}
	_, rest, ok = format.CutNumber(text[open+1:])
	end := strings.Index(rest[:min(len(rest), 16)], "] ")
	if !ok || !strings.HasPrefix(rest, ":") || end < 0 {
		return text, false
	}
	return strings.TrimLeft(rest[end+1:], " "), true
}
