package apple

import (
	"slices"
	"strings"

	"github.com/buildtrim/buildtrim/modules/trim/format"
)

const (
	scriptStep     = "PhaseScriptExecution "
	mostStepOutput = 14
)

// step is the build step whose output is being printed.
type step struct {
	header string
	line   int
	// The session's counts when it began.
	errors, located int
}

// script is a script phase that has ended. xcodebuild may say only much later that it failed.
type script struct {
	name        string
	output      []string
	diagnosed   bool // it printed errors with a place, as linters do
	first, last int
}

// endStep closes a step that gave no sign of failing.
func (s *session) endStep(log format.Log) {
	if s.step.line == 0 {
		return
	}
	if strings.HasPrefix(s.step.header, scriptStep) {
		s.rememberScript(log)
	}
	if s.errors == s.step.errors {
		log.Acquit(s.step.line)
	}
}

func (s *session) rememberScript(log format.Log) {
	const remembered = 32
	s.scripts = append(s.scripts[max(0, len(s.scripts)-remembered):], s.script(log))
}

func (s *session) script(log format.Log) script {
	return script{
		name: operand(s.step.header), output: log.Output(s.step.line, mostStepOutput),
		diagnosed: s.located > s.step.located, first: s.step.line, last: log.LineNumber(),
	}
}

// readFailedStep reads "Command CodeSign failed with a nonzero exit code". Unless the step printed proper
// diagnostics, the cause is in whatever else it printed.
func (s *session) readFailedStep(log format.Log, text string) {
	if strings.HasPrefix(s.step.header, scriptStep) && format.Contains(text, "Script", "/sh") {
		s.addFailedScript(log, text, s.script(log))
	} else {
		p := format.Problem{Message: text, Symptom: true}
		if s.step.line > 0 && s.located == 0 {
			p.Context = log.Output(s.step.line, mostStepOutput)
			p.Symptom = len(p.Context) == 0
		}
		s.addError(log, p)
	}
	s.step = step{}
}

// blameScript reads a script phase in the closing list of failed steps.
func (s *session) blameScript(log format.Log, header string) {
	name := operand(header)
	if slices.ContainsFunc(s.said, func(said string) bool { return strings.HasSuffix(said, ": "+strings.ToLower(name)) }) {
		return
	}
	for _, script := range slices.Backward(s.scripts) {
		if script.name == name {
			s.addFailedScript(log, "PhaseScriptExecution failed", script)
			return
		}
	}
}

func (s *session) addFailedScript(log format.Log, message string, failed script) {
	s.addError(log, format.Problem{
		Message: message + ": " + failed.name, Context: failed.output, First: failed.first, Last: failed.last,
		Symptom: failed.diagnosed || len(failed.output) == 0 && s.errors == 0,
	})
}
