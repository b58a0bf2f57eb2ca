package formats

import (
	"path"
	"strconv"
	"strings"

	"github.com/buildtrim/buildtrim/modules/trim/format"
)

// frame is one entry of a stack trace.
type frame struct {
	format.Place
	function string
	// foreign marks a frame that is known, by more than its path, not to be the project's.
	foreign bool
}

func (f frame) String() string {
	if f.function == "" {
		return "at " + placeString(f.Place)
	}
	return "at " + f.function + " (" + placeString(f.Place) + ")"
}

func placeString(p format.Place) string {
	return p.File + ":" + strconv.Itoa(p.Line)
}

func (f frame) sameLine(other frame) bool { return f.File == other.File && f.Line == other.Line }

// inTest tells a frame in a file that is named like a test.
func (f frame) inTest() bool {
	return format.Contains(f.File[strings.LastIndexAny(f.File, `/\`)+1:], "test", "Test", "spec.", "Spec.")
}

func (f frame) own(log format.Log) bool {
	if base := path.Base(f.File); strings.HasSuffix(base, "_test.py") || strings.HasPrefix(base, "test_") && strings.HasSuffix(base, ".py") {
		return f.Line > 0 // tests may run from an installed package
	}
	return !f.foreign && f.Line > 0 && !format.HasPrefix(f.File, "<", "node:", "internal/process") && log.Own(f.File) &&
		!format.Contains(f.File, "/lib/python", "/lib/pypy", "/libsanitizer/", "/compiler-rt/", "sysdeps/", "/csu/", "/rustc/", "_testmain.go")
}

// wholePlace reads text that is "file:line" or "file:line:column" and nothing else.
func wholePlace(text string) (format.Place, bool) {
	place, rest, ok := format.CutPlace(strings.TrimPrefix(text, "file://"))
	return place, ok && rest == ""
}

// scriptFrame reads V8's "at f (file:1:2)" and "at file:1:2". text is what follows the "at ".
func scriptFrame(text string) frame {
	text = strings.TrimPrefix(strings.TrimSuffix(strings.TrimSuffix(text, " {"), ","), "async ")
	var f frame
	if function, location, ok := strings.Cut(text, " ("); ok {
		text = strings.TrimSuffix(location, ")")
		// Under Jest a nameless function is named after the call that it makes.
		if !strings.Contains(function, "<anonymous>") && !strings.HasPrefix(function, "Object.") && function != "it" && function != "test" {
			f.function = function
		}
	}
	f.Place, _ = wholePlace(text)
	return f
}

// jvmFrame reads "at app//com.shop.Cart.total(Cart.java:42)". The file has no folder, so the package tells whose it is.
func jvmFrame(text string) (frame, bool) {
	text, ok := strings.CutPrefix(text, "at ")
	if !ok {
		return frame{}, false
	}
	method, location, ok := strings.Cut(text, "(")
	method = method[strings.LastIndexByte(method, '/')+1:]
	f := frame{function: lastNames(method, 2)}
	f.Place, _, _ = format.CutPlace(location)
	f.foreign = !format.Contains(f.File, "Test.", "Tests.", "IT.") && format.HasPrefix(method,
		"org.apache.", "org.springframework.", "org.hibernate.", "org.eclipse.", "org.jetbrains.", "org.codehaus.", "org.h2.", "org.postgresql.",
		"com.google.", "com.fasterxml.", "com.zaxxer.", "com.mysql.", "io.netty.", "io.mockk.", "io.kotest.", "io.quarkus.", "net.bytebuddy.",
		"okhttp3.", "retrofit2.", "reactor.", "android.", "androidx.", "com.android.", "org.robolectric.", "groovy.", "org.spockframework.",
	) || format.HasPrefix(method,
		"java.", "javax.", "jakarta.", "jdk.", "sun.", "com.sun.", "kotlin.", "kotlinx.", "scala.", "junit.", "org.junit.", "org.testng.",
		"org.opentest4j.", "org.hamcrest.", "org.assertj.", "org.mockito.", "org.gradle.", "worker.org.gradle.")
	return f, ok
}

// jvm takes a line of a Java stack trace.
func (d *detail) jvm(line format.Line) {
	f, isFrame := jvmFrame(line.Text)
	switch {
	case isFrame:
		d.frame(f)
	case line.Text == "Caused by:", strings.HasPrefix(line.Text, "... "): // Gradle puts the cause on the next line
	case format.HasPrefix(line.Text, "Caused by: ", "Suppressed: "):
		d.cause(line.Text)
	case d.sawFrame && line.Text != "" && d.causeFrames == 0 && len(d.causes) > 0: // a cause's message goes on
		d.cause("  " + line.Text)
	case !d.sawFrame:
		d.text(line)
	}
}

// isJVMTrace tells a line that continues a Java stack trace after its first frame.
func isJVMTrace(text string) bool {
	return format.HasPrefix(text, "at ", "Caused by:", "Suppressed: ", "... ")
}

// script takes a line of a JavaScript error as Node, Jest and their kin print it: message, code frame,
// stack and properties.
func (d *detail) script(line format.Line) {
	text := line.Text
	if location, ok := strings.CutPrefix(text, "at "); ok && line.Indent() > 0 {
		d.frame(scriptFrame(location))
		return
	}
	if code, marked, ok := cutGutter(text); ok {
		if marked {
			d.code(code)
		}
		return
	}
	switch {
	case d.problem.Message == "" && d.scriptHeading(line):
	case format.HasPrefix(text, "[cause]: ", "Caused by: ", "Cause:", "cause: "):
		d.cause(text)
	case !d.sawFrame:
		d.text(line)
	case len(d.causes) > 0 && d.causes[len(d.causes)-1] == "Cause:" && text != "": // Jest puts it on the next line
		d.causes[len(d.causes)-1] += " " + text
		d.update()
	case d.inDiff, len(text) <= len("],"), format.HasPrefix(text, "generatedMessage:", "code: 'ERR_ASSERTION'", "operator:", "diff:", "... "):
	default:
		d.text(line)
	}
}

// scriptHeading takes the place, the source and the mark that Node prints before an error's message.
func (d *detail) scriptHeading(line format.Line) bool {
	if d.sourceNext {
		if d.sourceNext = false; len(d.frames) > 0 {
			d.code(line.Text)
		}
		return true
	}
	if place, ok := scriptHeadingPlace(line.Text); ok {
		if d.frame(frame{Place: place}); len(d.frames) == 0 && strings.Contains(place.File, "node_modules/") {
			d.print("thrown at " + placeString(place)) // the stack may name no file at all
		}
		d.sourceNext, d.sawFrame = true, false
		return true
	}
	return isMarks(line.Text)
}

func scriptHeadingPlace(text string) (format.Place, bool) {
	place, ok := wholePlace(text)
	return place, ok && place.Column == 0 && format.HasPrefix(text, "/", "file://", "node:", "[", "<", "undefined:", "evalmachine.")
}

// cutGutter reads a line of a code frame: "> 12 | code", "12| code" or "   | ^".
func cutGutter(text string) (code string, marked, ok bool) {
	text, marked = strings.CutPrefix(text, ">")
	_, rest, numbered := format.CutNumber(strings.TrimLeft(text, " "))
	code, ok = strings.CutPrefix(strings.TrimLeft(rest, " "), "|")
	return code, marked, ok && (numbered || isMarks(code))
}

// isMarks tells a line that only points into the line above it.
func isMarks(text string) bool { return strings.Trim(text, " ^~|") == "" }
