package apple

import (
	"strings"

	"github.com/buildtrim/buildtrim/modules/trim/format"
)

// xcodeLog reads what xcodebuild says about itself, most of which is noise: its own log, its usage, and its stack.
type xcodeLog struct{ *session }

var xcodeLogSpec = format.Spec{
	Name:     "xcodebuild log",
	Prefixes: []string{"xcodebuild[", "Usage: xcodebuild ", "[-[Sim", "objc[", "<DVT", "<__DVT", "<IDE", "** INTERNAL ERROR: ", "Raw dependency cycle trace:"},
	Needles:  []string{"(in DVT", "(in IDE", "(in Xcode3Core)", "(in libxcodebuildLoader", "(in xcodebuild)", "(in dyld)"},
}

func (*xcodeLog) Spec() format.Spec { return xcodeLogSpec }

func (x *xcodeLog) Read(log format.Log, line format.Line) bool {
	switch text := line.Text; {
	case strings.HasPrefix(text, "xcodebuild["):
		x.seen, x.xcode = true, true
		message, _ := cutProcess(text)
		return x.readMessage(log, message)
	case strings.HasPrefix(text, "[-[Sim"):
		skipDictionary(log, text)
	case strings.HasPrefix(text, "Usage: xcodebuild "):
		log.Hold(func(line format.Line) bool { return line.Text == "" || line.Text == "Options:" || line.Indent() > 0 })
	case strings.HasPrefix(text, "objc["):
		// In a test's own process, a class that is there twice may well be why it fails.
		return strings.Contains(text, " is implemented in both /") && !format.Contains(text, ".xctest/", "/Build/Products/", "/Containers/")
	case strings.HasPrefix(text, "** INTERNAL ERROR: "):
		x.readAssertion(log, x.addError(log, format.Problem{Kind: format.Crash, Message: "xcodebuild crashed: " + strings.Trim(text, "* ")}))
	case strings.HasPrefix(text, "Raw dependency cycle trace:"):
		log.Hold(func(line format.Line) bool {
			return line.Text == "" || format.HasPrefix(line.Text, "target: ", "node: ", "command: ", "directoryTreeSignature: ", "directoryContents: ", "CYCLE POINT")
		})
	case text[0] == '<':
		return strings.HasSuffix(text, " at:")
	default: // a frame of its stack
		return strings.HasSuffix(text, ")") && x.active(log)
	}
	return true
}

func (x *xcodeLog) readMessage(log format.Log, message string) bool {
	switch {
	case format.Contains(message, "CoreSimulatorService connection", "Unable to discover any Simulator runtimes", "simdiskimaged"):
		if x.simulatorFault == "" {
			x.simulatorFault = message
			log.Add(format.Problem{Kind: format.Environment, Message: message, Symptom: true})
		}
	case strings.HasSuffix(message, "diagnostic log for test session to:"), strings.HasSuffix(message, "{") && strings.Contains(message, "ObserverDebug"):
		log.Hold(func(line format.Line) bool {
			return format.HasPrefix(line.Text, "/", "SimDevice: ", "} (") && !strings.Contains(line.Text, ": error: ")
		})
	case strings.Contains(message, "DVTAssertions: Warning"):
		x.readAssertion(log, &format.Problem{})
	case format.Contains(message, "DVTAssertions: ASSERTION FAILURE", "DVTAssertions: UNCAUGHT EXCEPTION"):
		x.readAssertion(log, x.addError(log, format.Problem{Kind: format.Crash, Message: "xcodebuild crashed: " + message[strings.Index(message, "DVTAssertions"):]}))
	case strings.HasPrefix(message, "Error saving log: ") && x.blocked != nil && len(x.blocked.Context) == 0: // it has the system's reason
		reason, _, _ := strings.Cut(message, " UserInfo=")
		log.Context(x.blocked, reason)
		skipDictionary(log, message)
	case strings.HasPrefix(message, "Error Domain=IDETestOperationsObserverErrorDomain"): // "Testing failed:" will say it better
		log.Add(format.Problem{Message: message, Symptom: true})
	default:
		skipDictionary(log, message)
		return x.simulatorFault != "" && format.Contains(message, "Simulator", "SimDevice", "Logging connecton") ||
			format.Contains(message, "DVTFilePathFSEvents", "DVTDeveloperPaths", "IDETestOperationsObserverDebug", "Writing error result bundle",
				"DVTProvisioningProfileManager", "DVTPlugIn", "Requested but did not find extension point", "Supported platforms for the buildables",
				"IDEDistribution: -[", "Progress ", "IDELaunchParametersSnapshot", "IDELogStore")
	}
	return true
}

// skipDictionary drops the entries of a dictionary that a message opens. If an error comes after the closing
// brace, that line is left for the fallback.
func skipDictionary(log format.Log, message string) {
	if strings.HasSuffix(message, "{") || strings.HasSuffix(message, "contents =") {
		log.Hold(func(line format.Line) bool {
			return line.Indent() > 0 && line.Text != "" || strings.HasPrefix(line.Text, "}") && !strings.Contains(line.Text, "Error Domain=")
		})
	}
}

// readAssertion reads the fields of a failed assertion in Xcode's own code.
func (x *xcodeLog) readAssertion(log format.Log, p *format.Problem) {
	log.Hold(func(line format.Line) bool {
		if format.HasPrefix(line.Text, "Details: ", "Uncaught Exception: ") {
			log.Context(p, line.Text)
			return true
		}
		return format.HasPrefix(line.Text, "Object: ", "Method: ", "Function: ", "Thread: ", "Hints:", "UserInfo: ", "Backtrace:", "Stack:", "Please file a bug")
	})
}
