package formats

import (
	"strings"

	"github.com/buildtrim/buildtrim/modules/trim/format"
)

// npm reads what npm, pnpm, Yarn and Bun print around a script.
type npm struct{}

func (npm) Spec() format.Spec {
	return format.Spec{
		Name: "npm",
		Prefixes: []string{
			"> ", "npm error", "npm ERR!", "ELIFECYCLE", "\u2009ELIFECYCLE", "ERR_PNPM_RECURSIVE_RUN", "\u2009ERR_PNPM_RECURSIVE_RUN",
			"error Command failed", `error: script "`, "yarn run v",
		},
		Chatter: []string{"npm warn ", "npm WARN ", "npm notice", "info Visit https://yarnpkg", "Done in ", "Scope: "},
		Tools:   []string{"npm", "pnpm", "yarn", "bun"},
	}
}

func (npm) Read(log format.Log, line format.Line) bool {
	switch text := line.Text; {
	case strings.HasPrefix(text, "> "): // "> shop@1.0.0 test", and then the script's command
		name, _, _ := strings.Cut(text[len("> "):], " ")
		if strings.LastIndexByte(name, '@') <= 0 {
			return false
		}
		hold(log, 1, func(line format.Line) bool { return strings.HasPrefix(line.Text, "> ") })
	case strings.HasPrefix(text, "npm "):
		d := begin(log, format.Problem{})
		usage := false
		take := func(line format.Line) bool {
			if !format.HasPrefix(line.Text, "npm error", "npm ERR!") {
				return false
			}
			if usage = usage || strings.HasSuffix(line.Text, " Usage:"); !usage {
				npmError(d, line)
			}
			return true
		}
		take(line)
		log.Hold(take)
	case !strings.HasPrefix(text, "yarn run v"):
		addSymptom(log, text)
	}
	return true
}

// npmError takes a line of npm's own report. That a script failed is a symptom; anything else is a cause.
func npmError(d *detail, line format.Line) {
	_, rest, _ := strings.Cut(line.Text[len("npm "):], " ")
	if format.HasPrefix(rest, "Lifecycle script", "code ELIFECYCLE", "Test failed.") {
		d.problem.Symptom = true
	}
	if !format.HasPrefix(rest, "A complete log", "To see a list", "  npm run", "For a full report", "gyp info", "Please include the following") &&
		!hasSuffix(rest, "-debug.log", "-debug-0.log") {
		d.text(plainLine(rest))
	}
	d.problem.Withdrawn = d.problem.Message == "" // before npm 7, the log's path stands apart
}
