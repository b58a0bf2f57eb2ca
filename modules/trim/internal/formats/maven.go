package formats

import (
	"strings"

	"github.com/buildtrim/buildtrim/modules/trim/format"
	"github.com/buildtrim/buildtrim/modules/trim/internal/lines"
)

// maven reads Maven, with its compiler plug-in and Surefire. Applications log "[ERROR]" too, so only lines of a
// known shape are claimed.
type maven struct {
	*shared
	// testFailures says that failures have been described, and so need not be read from the summaries.
	testFailures bool
	// class is the test class that is running, and since its line.
	class string
	since int
	// printed is what stands out in the output of the class that failed last.
	printed []string
	// goal is the heading of the goal that is running, goalLine its line, and findings what a check has listed.
	goal     string
	goalLine int
	findings []string
	// bare says that Surefire prints no levels, as before version 2.20.
	bare bool
}

func (*maven) Spec() format.Spec {
	return format.Spec{
		Name: "maven",
		Prefixes: []string{
			"[ERROR]", "[WARNING]", "[FATAL]", "[INFO] Running ", "[INFO] Tests run:", "[INFO] BUILD ", "[INFO] Scanning for", "[INFO] --- ",
			"T E S T S", "Running ", "Tests run: ",
		},
		Needles: []string{"<<< FAILURE!", "<<< ERROR!"},
		Chatter: []string{"[INFO]", "Downloading from ", "Downloaded from ", "Downloading: ", "Downloaded: ", "Progress (", "at java.", "at jdk.", "at org.junit.", "at org.apache.maven."},
		Tools:   []string{"mvn"},
		Rerun:   func(tests []string) string { return lines.ShellWord("-Dtest=" + strings.Join(tests, ",")) },
	}
}

func (m *maven) Read(log format.Log, line format.Line) bool {
	level, text, _ := strings.Cut(line.Text, "]")
	if text = strings.TrimLeft(text, " "); line.Text[0] != '[' {
		level, text = "", line.Text
		if m.bare = m.bare || text == "T E S T S"; !m.bare || !isBareSurefire(text) {
			return false
		}
	}
	switch {
	case strings.HasPrefix(text, "Tests run: "):
		m.totals(log, text)
	case strings.HasPrefix(text, "Running "):
		m.class, m.since = text[len("Running "):], log.LineNumber()
		if log.Abandon(); isTestClass(m.class) { // if the log ends here, this class hangs
			log.Start(lastNames(m.class, 1))
		}
	case strings.HasPrefix(text, "BUILD SUCCESS"):
		log.Abandon()
	case text == "BUILD FAILURE":
		log.Abandon()
		log.Failed()
	case hasSuffix(text, "<<< FAILURE!", "<<< ERROR!"):
		m.failure(log, text, level == "[INFO")
	case level == "[INFO" && strings.HasPrefix(text, "--- "):
		m.startGoal(log, text)
	case level == "[INFO", text == "", text == "T E S T S", strings.HasPrefix(text, "COMPILATION "), level == "[ERROR" && isMavenAdvice(text):
	case text == "Failures:", text == "Errors:", text == "Flakes:":
		m.results(log, text == "Flakes:")
	case format.HasPrefix(text, "Failed to execute goal", "Plugin ", "Unknown lifecycle", "The goal you specified", "No plugin found",
		"Could not find the selected", "The build could not read", "[ERROR] Some problems were"):
		m.verdict(log, text)
	default:
		return m.diagnostic(log, line, level == "[WARNING", text)
	}
	return true
}

func isBareSurefire(text string) bool {
	if class, ok := strings.CutPrefix(text, "Running "); ok {
		return !strings.Contains(class, " ")
	}
	return format.HasPrefix(text, "T E S T S", "Tests run: ") || hasSuffix(text, "<<< FAILURE!", "<<< ERROR!")
}

// startGoal reads "--- pmd:3.21:check (default) @ shop ---". Some checks list their findings as information.
func (m *maven) startGoal(log format.Log, heading string) {
	m.goal, m.goalLine, m.findings = strings.Clone(heading), log.LineNumber(), nil
	if !strings.Contains(heading, ":check ") {
		return
	}
	log.Hold(func(line format.Line) bool {
		text, ok := strings.CutPrefix(line.Text, "[INFO] ")
		if ok = ok && !format.HasPrefix(text, "---", "Download", "BUILD "); ok && len(m.findings) < mostBodyLines {
			m.findings = append(m.findings, text)
		}
		return ok
	})
}

// goalOutput returns what the last goal printed, if it is the one that a verdict names.
func (m *maven) goalOutput(log format.Log, verdict string) []string {
	execution := strings.Replace(between(m.goal, " (", " ---"), ") @ ", ") on project ", 1)
	if execution == "" || !strings.Contains(verdict, execution+":") {
		return nil
	}
	return append(m.findings, outputSince(log, m.goalLine)...)
}

func (m *maven) totals(log format.Log, text string) {
	m.survived()
	log.Abandon()
	tests, skipped := numberAfter(text, "Tests run:"), numberAfter(text, "Skipped:")
	failed := numberAfter(text, "Failures:") + numberAfter(text, "Errors:")
	if strings.Contains(text, "Time elapsed") { // of one class
		if m.class = ""; failed == 0 {
			log.Acquit(m.since)
		} else {
			m.printed = unusual(outputSince(log, m.since))
		}
		m.since = log.LineNumber()
		return
	}
	log.Totals(tests, failed, skipped)
	if tests == 0 {
		log.NoTests()
	} else if failed == 0 {
		log.Summary(text, tests)
	}
}

// diagnostic reads "Cart.java:[7,21] message", and the "file:7:21: message" of Kotlin and Checkstyle.
func (m *maven) diagnostic(log format.Log, line format.Line, isWarning bool, text string) bool {
	place, message, ok := format.CutPlace(strings.TrimPrefix(text, "file://"))
	if file, rest, bracketed := strings.Cut(text, ":["); bracketed && startsWithDigit(rest) {
		place = format.Place{File: file, Line: numberAfter(rest, ""), Column: numberAfter(rest, ",")}
		_, message, ok = strings.Cut(rest, "] ")
	}
	if !ok || !strings.Contains(place.File, "/") || strings.Contains(place.File, " ") && place.File[0] != '/' {
		return false
	}
	holdIndented(log, m.jvmDiagnostic(log, isWarning, place, message), line)
	return true
}

// failure reads "total(com.shop.CartTest)  Time elapsed: ..." or "com.shop.CartTest.total -- Time elapsed: ...".
// relayed says that a plug-in has logged each line of the report as information.
func (m *maven) failure(log format.Log, text string, relayed bool) {
	name, _, _ := strings.Cut(text, " Time elapsed")
	name = strings.TrimRight(name, " -")
	if method, class, ok := cutLast(name, "("); ok && !strings.Contains(method, ".") && strings.Contains(class, ".") {
		name = strings.TrimSuffix(class, ")") + "." + method
	}
	m.testFailures = true
	d := begin(log, surefireTest(name))
	d.print(m.printed...)
	m.printed = nil
	if !relayed {
		holdJVMTrace(log, d)
		return
	}
	hold(log, longestBlock, func(line format.Line) bool {
		rest, ok := strings.CutPrefix(line.Raw, "[INFO] ")
		next := plainLine(rest)
		if ok = ok && (!d.sawFrame || isJVMTrace(next.Text)); ok {
			d.jvm(next)
		}
		return ok
	})
}

// surefireTest names a test without its package. A class fails as a whole when its set-up does.
func surefireTest(name string) format.Problem {
	end := strings.IndexAny(name+"(", "([{")
	short := lastNames(name[:end], 2)
	class, method, _ := strings.Cut(short, ".")
	if class == strings.ToLower(class) && method != "" {
		return format.Problem{Kind: format.Test, Test: method, Selector: method}
	}
	return format.Problem{Kind: format.Test, Test: short + name[end:], Selector: strings.Replace(short, ".", "#", 1)}
}

// results reads the list of failures at the end of the tests, or of those that passed when run again.
func (m *maven) results(log format.Log, flaky bool) {
	hold(log, longestBlock, func(line format.Line) bool {
		_, entry, _ := strings.Cut(line.Text, "] ")
		switch {
		case format.HasPrefix(entry, "Tests run: ", "Flakes:", "Errors:", "---", "BUILD "):
			return false
		case flaky && entry != "" && entry[0] != ' ':
			name, _, _ := strings.Cut(entry, "(")
			log.Retried(surefireTest(name).Test)
		case !m.testFailures && strings.HasPrefix(line.Text, "[ERROR]   "):
			name, message, _ := strings.Cut(strings.TrimSpace(entry), " ")
			name, _, _ = strings.Cut(name, ":")
			p := surefireTest(name)
			p.Message = message
			log.Add(p)
		}
		return true
	})
}

// verdict reads Maven's closing error, which is the cause unless it repeats the compiler or the tests.
func (m *maven) verdict(log format.Log, text string) {
	text, _, _ = strings.Cut(strings.TrimPrefix(text, "[ERROR] "), " -> [Help")
	d := begin(log, format.Problem{Message: text})
	p := d.problem
	p.Symptom = m.explained > 0 && strings.Contains(text, "Compilation failure") || m.testFailures && format.Contains(text, "surefire", "failsafe", " test failures")
	if !p.Symptom && !strings.Contains(text, "surefire") {
		d.print(m.goalOutput(log, text)...)
	}
	hold(log, longestBlock, func(line format.Line) bool {
		labelled := format.HasPrefix(line.Text, "[ERROR]", "[FATAL]")
		_, rest, _ := strings.Cut(line.Text, "]")
		next := plainLine(strings.TrimPrefix(rest, " "))
		if strings.HasPrefix(next.Text, "The forked VM terminated") && p.Kind != format.Crash {
			p.Kind, p.Symptom, p.Test, p.Message, d.body = format.Crash, false, lastNames(m.class, 1), next.Text, nil
			d.print(outputSince(log, m.since)...)
		} else if labelled && !isMavenAdvice(next.Text) && (len(d.body) < 3 || p.Kind != format.Crash) {
			d.text(next)
		}
		return labelled
	})
}

func isMavenAdvice(text string) bool {
	return format.HasPrefix(text, "-> [Help", "[Help ", "To see the full stack", "Re-run Maven", "For more information about the errors",
		"After correcting the problems", "mvn <args>", "mvn <goals>", "Please refer to ", "Command was ", "Error occurred in starting fork", "at org.", "at java.")
}

// isTestClass tells a class that Surefire runs from what an application logs after "Running".
func isTestClass(name string) bool {
	class := lastNames(name, 1)
	return !strings.ContainsAny(name, " /") && format.Contains(class, "Test", "IT", "Spec")
}
