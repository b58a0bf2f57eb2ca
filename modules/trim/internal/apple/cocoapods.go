package apple

import (
	"strings"

	"github.com/buildtrim/buildtrim/modules/trim/format"
)

// cocoaPods reads pod install, which marks errors and advice alike with "[!]".
type cocoaPods struct {
	*session
	started, complete bool
	errors            []*format.Problem // of this installation, which prove to be advice if it completes
}

var cocoaPodsSpec = format.Spec{
	Name:     "cocoapods",
	Prefixes: []string{"[!] ", "Analyzing dependencies", "Pod installation complete!"},
	Chatter: []string{"Downloading dependencies", "Installing ", "Generating Pods project", "Integrating client project", "Fetching podspec for",
		"Pre-downloading: ", "Updating local specs", "[Codegen] ", "[Privacy Manifest Aggregation] ", "Auto-linking React Native"},
	Tools: []string{"pod"},
}

func (*cocoaPods) Spec() format.Spec { return cocoaPodsSpec }

func (c *cocoaPods) Read(log format.Log, line format.Line) bool {
	const remembered = 16
	message, marked := strings.CutPrefix(line.Text, "[!] ")
	switch {
	case line.Text == "Analyzing dependencies":
		c.started, c.complete = true, false
	case strings.HasPrefix(line.Text, "Pod installation complete!"):
		for _, p := range c.errors {
			p.Withdrawn = true
		}
		c.complete, c.errors = true, nil
	case !marked || !c.started && !c.lane && log.Command().Tool != "pod" && !format.Contains(message, "CocoaPods", "Podfile"):
		return false
	case c.complete || !format.Contains(strings.ToLower(message), "could not", "couldn't", "cannot", "unable to", "invalid", "error", "failed", "not found", "no `", "conflicting"):
		c.holdExplanation(log, log.Add(format.Problem{Kind: format.Warning, Message: message}))
	default:
		// After a crash CocoaPods prints a form for a bug report, with the cause in the middle, and then this.
		p := c.addError(log, format.Problem{Message: message, Symptom: strings.HasPrefix(message, "Oh no, an error")})
		if len(c.errors) < remembered {
			c.errors = append(c.errors, p)
		}
		c.holdParagraphs(log, p)
	}
	return true
}
