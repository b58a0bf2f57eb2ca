package apple

import (
	"cmp"
	"strings"

	"github.com/buildtrim/buildtrim/modules/trim/format"
	"github.com/buildtrim/buildtrim/modules/trim/internal/lines"
)

func (s *session) underXcode(log format.Log) bool {
	tool := log.Command().Tool
	return tool == "xcodebuild" || s.xcode && tool != "swift"
}

// selector returns the arguments that run one test of XCTest, given as "Class.method".
func (s *session) selector(log format.Log, test, module string) string {
	path := strings.ReplaceAll(test, ".", "/")
	if !s.underXcode(log) {
		return "--filter " + lines.ShellWord(path)
	}
	// A target's name may have characters that its module's cannot.
	return OnlyTesting(cmp.Or(s.tests.bundle, module), path)
}

// filter returns SwiftPM's arguments for a test of Swift Testing. A filter does not match a display name, but
// does match the name of the test's file.
func (s *session) filter(log format.Log, test, file string) string {
	function, _, isFunction := strings.Cut(test, "(")
	switch {
	case s.underXcode(log), s.tests.beautified && log.Command().Tool != "swift":
		return ""
	case isFunction && !strings.Contains(function, " ") && strings.HasSuffix(test, ")"):
		return "--filter " + lines.ShellWord(function)
	case file != "":
		return "--filter " + lines.ShellWord(file)
	}
	return ""
}

// runningSelector returns the arguments for a test of either framework that has started and not ended.
func (s *session) runningSelector(log format.Log, test string) string {
	if strings.ContainsAny(test, "( ") || !strings.Contains(test, ".") {
		return s.filter(log, test, "")
	}
	return s.selector(log, test, s.tests.module)
}

// OnlyTesting returns xcodebuild's argument for a class, suite or method of a test target, or for all of the
// target if path is empty. It returns "" if the target is not known.
//
// Give it the suite of a test of Swift Testing, not the function. How xcodebuild wants a function spelled depends
// on its version, and with the wrong spelling it runs nothing and succeeds.
func OnlyTesting(target, path string) string {
	if target == "" {
		return ""
	}
	return lines.ShellWord(strings.TrimSuffix("-only-testing:"+target+"/"+path, "/"))
}
