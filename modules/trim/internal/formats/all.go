// Package formats reads the output of the toolchains other than Apple's, one format to a file.
//
// The files detail.go, frames.go, sample.go, snippet.go, tape.go, text.go and warnings.go hold
// what the formats have in common.
package formats

import "github.com/buildtrim/buildtrim/modules/trim/format"

// All returns new values of the formats, to read one log. Lines are offered to them in this order.
func All() []format.Format {
	s := new(shared)
	return []format.Format{
		&goTest{}, &goBuild{}, &cargo{shared: s}, &rustTest{shared: s}, rustfmt{},
		&pytest{shared: s}, &unittest{shared: s}, &python{shared: s}, &mypy{}, ruff{}, &coverage{},
		tsc{}, &vitest{shared: s}, &jest{shared: s}, &nodeTest{shared: s}, &tap{shared: s}, &node{shared: s}, &bun{}, &mocha{shared: s}, &playwright{}, &eslint{}, vite{}, npm{},
		&maven{shared: s}, &gradle{shared: s}, &javac{shared: s}, &dotnet{}, dotnetTest{},
		&ctest{shared: s}, &gtest{shared: s}, &sanitizer{shared: s}, &cmake{}, &ninja{shared: s}, &gnuMake{},
	}
}

// shared is what one format needs to know of another, because one tool runs inside the other.
type shared struct {
	// running is the test that a crash would belong to, and crash the latest crash.
	running string
	crash   *format.Problem
	// explained counts the failures that a compiler or test framework has described, so that the tool around
	// it can tell whether its own "failed" adds anything.
	explained int
	// underCTest says that CTest counts the tests.
	underCTest bool
	// jvmWarnings are those of javac and kotlinc, whether Maven relays them or not.
	jvmWarnings warningList
	// traces are the latest stack traces that no test runner has vouched for. Programs log them and go on.
	traces []*format.Problem
	// step is the latest command that a build system said had failed, and stepLine where. Its output follows.
	step     string
	stepLine int
}

// addCrash records a crash of the running test, if there is one.
func (s *shared) addCrash(log format.Log, message string) *detail {
	d := begin(log, format.Problem{Kind: format.Crash, Message: message, Test: s.running})
	s.crash = d.problem
	s.explained++
	return d
}

// addTrace records a stack trace that may or may not have ended its program. The last ones are the likeliest to have.
func (s *shared) addTrace(log format.Log) *detail {
	const most = 3
	if len(s.traces) == most {
		s.traces[0].Withdrawn = true
		s.traces = s.traces[1:]
	}
	d := begin(log, format.Problem{})
	if s.step != "" && log.LineNumber()-s.stepLine < mostBodyLines { // a script's trace does not say what it was given
		d.print("while running " + s.step)
	}
	s.traces = append(s.traces, d.problem)
	return d
}

// survived withdraws the stack traces so far: the test runner that printed them lived to give its own account.
func (s *shared) survived() {
	for _, p := range s.traces {
		p.Withdrawn = true
	}
	s.traces = nil
}
