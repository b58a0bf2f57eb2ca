package apple

import (
	"strings"

	"github.com/buildtrim/buildtrim/modules/trim/format"
)

// fastlane reads what fastlane prints around the tools that it runs. Much of that is tables, advice, and the
// titles of other people's bug reports, which read like errors.
type fastlane struct {
	*session
	failed bool // the lane has ended, and its error comes next
}

const (
	laneFailed    = "fastlane finished with errors"
	relatedIssues = "Looking for related GitHub issues"
)

var fastlaneSpec = format.Spec{
	Name: "fastlane",
	Prefixes: []string{"Driving the lane", "--- Step: ", laneFailed, relatedIssues, "[!] ", "Exit status: ", "| 💥", "# fastlane ", "📋",
		"Successfully exported and "},
	Needles: []string{".rb:"},
	Chatter: []string{"+--", "| ", "-----", "#####", "[✔] 🚀", "Cruising ", "fastlane detected a Gemfile", "However, it seems like you didn't", "To launch fastlane faster",
		"Get started using a Gemfile", "Resolving Swift Package Manager", "Detected provisioning profile mapping", "Running Tests: ", "Loading...",
		"Maybe the error shown is caused", "Found multiple versions of Xcode", "Make sure you selected the right", "This build process was executed",
		"If you want to update your Xcode path", "- Specify the Xcode version", "xcversion(version:", "xcodes(version:", "- Specify an absolute path to your Xcode",
		"xcode_select \"", "- Manually update the path", "sudo xcode-select -s", "⬆️", "Looks like fastlane ran into", "It's hard to tell what's causing",
		"to troubleshoot build and signing", "Before submitting an issue on", "sure your project is set up", "fastlane uses `xcodebuild`",
		"the full commands printed out", "Make sure to inspect the output", "Called from Fastfile at line"},
	Tools: []string{"fastlane"},
}

func (*fastlane) Spec() format.Spec { return fastlaneSpec }

func (f *fastlane) Read(log format.Log, line format.Line) bool {
	switch text := line.Text; {
	case format.HasPrefix(text, "Driving the lane", "--- Step: "):
		f.failed = false
	case text == laneFailed:
		f.failed = true
		log.Add(format.Problem{Message: text, Symptom: true})
		log.Failed()
	case strings.Contains(text, "[!] "): // after a place in fastlane's own source, if it crashed
		_, message, _ := strings.Cut(text, "[!] ")
		if !f.failed && !isLaneSummary(message) {
			return false
		}
		f.holdParagraphs(log, f.addError(log, format.Problem{Message: message, Symptom: isLaneSummary(message)}))
		log.Failed()
	case !f.active(log):
		return false
	case strings.HasPrefix(text, "Exit status: "):
		log.Add(format.Problem{Message: text, Symptom: true})
	case strings.HasPrefix(text, "| 💥"):
		if cells := strings.Split(text, "|"); len(cells) > 2 {
			log.Remark("Failed action: " + strings.TrimSpace(cells[2]))
		}
	case strings.HasPrefix(text, "📋"):
		if file := strings.TrimSpace(strings.TrimPrefix(text, "📋")); strings.HasPrefix(file, "/") {
			log.Remark("xcodebuild's own log: " + file)
		}
	case strings.HasPrefix(text, relatedIssues):
		log.Hold(isRelatedIssue)
	case strings.HasPrefix(text, "# fastlane ") && strings.Contains(text, " is available"):
		skipReleaseNotes(log)
	case strings.HasPrefix(text, "Successfully exported and ") && strings.HasSuffix(text, " file:") && !strings.Contains(text, "dSYM"):
		heading := log.LineNumber()
		log.Hold(func(line format.Line) bool {
			isPath := strings.HasPrefix(line.Text, "/") && log.LineNumber() == heading+1
			if isPath {
				log.Product(line.Text)
			}
			return isPath
		})
	default:
		return false
	}
	f.seen, f.xcode, f.lane = true, true, true
	return true
}

// isLaneSummary recognises the errors of gym and scan that only point to xcodebuild's.
func isLaneSummary(message string) bool {
	return format.HasPrefix(message, "Error building the application", "Error building/testing the application", "Error packaging up",
		"Tests have failed", "Test execution failed")
}

// isRelatedIssue recognises the title, address and age of a bug report, and the line that ends their list.
func isRelatedIssue(line format.Line) bool {
	return line.Text == "" || line.Indent() == 4 || format.HasPrefix(line.Text, "➡", "🔗", "Found no similar issues", "Run `fastlane env`", "https://github.com/") ||
		strings.Contains(line.Text, " more at: https://")
}

// skipReleaseNotes drops the box that announces a newer fastlane, and the notes of each release since.
func skipReleaseNotes(log format.Log) {
	const longest = 1000
	left := 0 // of the notes, once they have begun
	log.Hold(func(line format.Line) bool {
		switch text := line.Text; {
		case strings.HasPrefix(text, "Please update using"):
			left = 0
		case left > 0:
			left--
		case strings.HasPrefix(text, "2.") && strings.Contains(text, " "):
			left = longest
		default:
			return text == "" || strings.HasPrefix(text, "# ") || strings.HasPrefix(text, "####")
		}
		return true
	})
}
