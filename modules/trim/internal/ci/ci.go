// Package ci recognises what CI services print around the steps of a job.
package ci

import (
	"strconv"
	"strings"

	"github.com/buildtrim/buildtrim/modules/trim/format"
)

// Job reads the markers of GitHub Actions, Azure Pipelines, GitLab and Jenkins. It finds no cause itself, but
// says where a step failed, and drops the set-up and clean-up.
type Job struct {
	step  int    // the line where the current step began; 0 once it has failed
	title string // the first line of its script
}

var stepFailed = []string{
	"Process completed with exit code", "Error: Process completed with exit code", "ERROR: Job failed", "Bash exited with code",
	"ERROR: script returned exit code", "Exited with code exit status", "Build step 'Execute shell' marked build as failure",
}

var jobSpec = format.Spec{
	Name:     "ci",
	Prefixes: append([]string{"##[", "::error", "::warning", "section_start:", "section_end:", "[Pipeline] "}, stepFailed...),
	Chatter:  []string{"[command]/", "::group::", "::endgroup::", "::notice", "::debug::", "::add-mask::", "Prepare all required actions", "Download action repository", "Terminate orphan process", "Cleaning up orphan"},
}

// Spec implements format.Format.
func (*Job) Spec() format.Spec { return jobSpec }

// Read implements format.Format.
func (j *Job) Read(log format.Log, line format.Line) bool {
	switch text := line.Text; {
	case format.HasPrefix(text, stepFailed...):
		p := log.Add(format.Problem{Message: text, Symptom: true})
		if j.step > 0 {
			log.Context(p, "in the step: "+j.title)
		}
		log.Failed()
		j.step = 0
	case format.HasPrefix(text, "::error", "::warning"):
		return readAnnotation(log, text)
	case strings.HasPrefix(text, "##[group]Run "):
		if j.step > 0 || j.title == "" { // the step before, or the runner's own set-up
			log.Acquit(j.step)
		}
		j.step, j.title = log.LineNumber(), strings.TrimPrefix(text, "##[group]Run ")
		skipEcho(log, j.title)
	case format.HasPrefix(text, "##[group]Runner Image", "##[group]Operating System", "##[group]GITHUB_TOKEN"):
		skipEcho(log, text)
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
