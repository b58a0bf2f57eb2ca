package apple

import (
	"strings"

	"github.com/buildtrim/buildtrim/modules/trim/format"
)

// reactNative reads xcodebuild's output as the command lines of Expo and React Native relay it.
type reactNative struct {
	*session
	expo bool // its steps have been seen
}

var expoSteps = []string{"› Compiling ", "› Packaging ", "› Preparing ", "› Executing ", "› Linking ", "› Copying ", "› Signing ", "› Creating ", "› Generating ", "› Planning build"}

var reactNativeSpec = format.Spec{
	Name:     "react native",
	Prefixes: append([]string{"❌  ", "⚠️  (", "info Found Xcode ", "CommandError: Failed to build iOS", "error Failed to build i"}, expoSteps...),
	Chatter:  []string{"- Building the app", "error export ", "info 💡 Tip: ", "Run script build phase '", "› Auto signing"},
	Needles:  []string{" error(s), and "},
}

func (*reactNative) Spec() format.Spec { return reactNativeSpec }

func (r *reactNative) Read(log format.Log, line format.Line) bool {
	switch text := line.Text; {
	case format.HasPrefix(text, "❌  (", "⚠️"):
		return r.readFrame(log, text)
	case strings.HasPrefix(text, "❌"):
		return r.expo && r.readBranch(log, strings.TrimPrefix(text, "❌  "))
	case strings.Contains(text, " error(s), and "):
		return r.expo
	case strings.HasPrefix(text, "›"):
		r.expo = true
	case strings.Contains(text, "Failed to build "):
		log.Add(format.Problem{Message: text, Symptom: true})
	}
	r.seen, r.xcode = true, true
	return true
}

// readBranch reads the error that Expo gives when it shows no source: "Pods/Kit: message", and the place on a
// branch below.
func (r *reactNative) readBranch(log format.Log, text string) bool {
	target, message, found := strings.Cut(text, ": ")
	if !found || !strings.Contains(target, "/") || strings.HasPrefix(target, "/") { // xcpretty's layout
		return false
	}
	first := r.errors == 0
	p := r.addError(log, format.Problem{Message: message, Context: []string{"in " + target}})
	log.Hold(func(line format.Line) bool {
		branch, ok := strings.CutPrefix(line.Text, "└─")
		if place, _, located := format.CutPlace(branch); ok && located {
			p.At(place)
			p.Symptom = !first && r.isKnockOn(log, place.File, message)
		}
		return ok
	})
	return true
}

// readFrame reads Expo's diagnostics. The first line has only the place; the message follows a caret in the source.
func (r *reactNative) readFrame(log format.Log, text string) bool {
	place, _, ok := format.CutPlace(text[strings.IndexByte(text, '(')+1:])
	if !ok {
		return false
	}
	problem := format.Problem{Message: "error"}
	problem.At(place)
	var p *format.Problem
	if strings.HasPrefix(text, "❌") {
		p = r.addError(log, problem)
	} else {
		problem.Kind = format.Warning
		p = log.Add(problem)
	}
	log.Hold(func(line format.Line) bool {
		row, marked := strings.CutPrefix(line.Text, "> ")
		if !isGutter(strings.TrimLeft(row, " ")) {
			return row == "" && len(p.Context) == 0
		}
		_, row, _ = strings.Cut(row, "|")
		row = strings.TrimSpace(row)
		if message, isMessage := strings.CutPrefix(row, "^ "); isMessage {
			p.Message = message
		} else if marked {
			log.Context(p, "| "+row)
		}
		return true
	})
	return true
}
