// Package ci recognises what CI services print around the steps of a job.
package ci

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/buildtrim/buildtrim/modules/trim/format"
)

// Job reads the markers of GitHub Actions, Azure Pipelines, GitLab, Jenkins and Travis. It finds no cause itself, but
// says where a step failed, and drops the set-up and clean-up.
type Job struct {
	step    int    // the line where the current step began; 0 once it has failed
	title   string // the first line of its script
	verdict int    // the latest line that said how a step ended
	ended   int    // the line where a Jenkins pipeline gave up its work, long before it says why
}

var stepFailed = []string{
	"Process completed with exit code", "Error: Process completed with exit code", "ERROR: Job failed", "Bash exited with code",
	"ERROR: script returned exit code", "Exited with code exit status", "Build step 'Execute shell' marked build as failure",
	"No output has been received in the last", "The job exceeded the maximum",
}

var jobSpec = format.Spec{
	Name:     "ci",
	Prefixes: append([]string{"##[", "::error", "::warning", "section_start:", "section_end:", "[Pipeline] ", `Stage "`, `The command "`, "travis_fold:", "travis_time:"}, stepFailed...),
	Chatter: []string{
		"[command]/", "::group::", "::endgroup::", "::notice", "::debug::", "::add-mask::", "Prepare all required actions", "Download action repository",
		"Terminate orphan process", "Cleaning up orphan", "Done. Your build exited with",
		"> git ", "> git.exe ", "No credentials specified", "Selected Git installation does not exist", "[WS-CLEANUP] ",
		"The recommended git tool", "Cloning the remote Git", "Fetching changes from the remote", "Fetching upstream changes", "Avoid second fetch", "Commit message: ",
	},
}

// Spec implements format.Format.
func (*Job) Spec() format.Spec { return jobSpec }

// Read implements format.Format.
func (j *Job) Read(log format.Log, line format.Line) bool {
	switch text := line.Text; {
	case format.HasPrefix(text, stepFailed...):
		j.fail(log, text)
	case strings.HasPrefix(text, `The command "`):
		return j.readTravis(log, text)
	case text == "travis_fold:end:system_info":
		log.Acquit(j.verdict)
	case strings.HasPrefix(text, `Stage "`):
		if !strings.HasSuffix(text, "skipped due to earlier failure(s)") {
			return false
		}
		fallthrough
	case text == "[Pipeline] { (Declarative: Post Actions)":
		j.ended = cmp.Or(j.ended, log.LineNumber())
	case format.HasPrefix(text, "::error", "::warning"):
		return readAnnotation(log, text)
	case strings.HasPrefix(text, "##[group]Run "):
		if j.step > 0 || j.title == "" { // the step before, or the runner's own set-up
			log.Acquit(j.step)
		}
		j.step, j.title = log.LineNumber(), strings.TrimPrefix(text, "##[group]Run ")
		log.NextStep("Run "+j.title, false)
		skipEcho(log, j.title)
	case format.HasPrefix(text, "##[group]Runner Image", "##[group]Operating System", "##[group]GITHUB_TOKEN"):
		skipEcho(log, text)
	}
	return true
}

// fail ends a step that failed.
func (j *Job) fail(log format.Log, text string) {
	p := log.Add(format.Problem{Message: text, Symptom: true, First: j.ended})
	if j.step > 0 {
		log.Context(p, "in the step: "+j.title)
	}
	log.Failed()
	log.NextStep("", true)
	j.step, j.ended, j.verdict = 0, 0, log.LineNumber()
}

// readTravis reads `The command "make" exited with 2.`, after which Travis goes on to the next command.
func (j *Job) readTravis(log format.Log, text string) bool {
	switch {
	case strings.HasSuffix(text, `" exited with 0.`):
		log.Acquit(j.verdict)
		log.NextStep("", false)
		j.verdict = log.LineNumber()
	case format.Contains(text, `" exited with `, `" failed and exited with `):
		j.fail(log, text)
	default:
		return false
	}
	return true
}

// skipEcho drops a group that only repeats a step's script and environment. A step's own group may have the
// same title, so the first line must repeat the title or be one of the runner's.
func skipEcho(log format.Log, title string) {
	const longest = 300
	taken := 0
	log.Hold(func(line format.Line) bool {
		taken++
		echo := taken > 1 || strings.HasPrefix(title, "##[") || line.Text == title || line.Text == "with:" || line.Text == "env:"
		return echo && taken < longest && !strings.HasPrefix(line.Text, "##[")
	})
}

// readAnnotation reads a workflow command: "::error file=a.swift,line=3::message".
func readAnnotation(log format.Log, text string) bool {
	head, message, ok := strings.Cut(text[len("::"):], "::")
	if !ok {
		return false
	}
	level, properties, _ := strings.Cut(head, " ")
	rows := strings.Split(strings.NewReplacer("%0A", "\n", "%0D", "", "%25", "%").Replace(strings.TrimSpace(message)), "\n")
	p := format.Problem{Message: rows[0], Context: rows[1:]}
	if level == "warning" {
		p.Kind = format.Warning
	}
	for property := range strings.SplitSeq(properties, ",") {
		switch key, value, _ := strings.Cut(property, "="); key {
		case "file":
			p.File = value
		case "line":
			p.Line, _ = strconv.Atoi(value)
		case "col":
			p.Column, _ = strconv.Atoi(value)
		}
	}
	log.Add(p)
	return true
}
