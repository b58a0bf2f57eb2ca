package lines

import (
	"strings"
	"unicode/utf8"
)

// Labels removes what CI systems and task runners put before each line of a tool's output: time stamps,
// and the names of jobs, containers and packages. Names look like ordinary text, so they are cut only after
// a line that shows which runner is at work.
type Labels struct {
	seen   int    // lines so far
	fields bool   // "job<tab>step<tab>", from gh run view --log
	step   string // the latest such label
	named  []*name

	// Folder is where the latest line's task runs, if its label says so, and otherwise nil.
	Folder *string
}

// name is the label of a task or container, such as Turborepo's "web:build:".
type name struct{ label, folder string }

const (
	// Runners announce themselves early, and later lines are spared the search.
	announcedWithin = 2000
	maxNames        = 64
)

// Flag is what a CI system said of a line.
type Flag uint8

// The flags.
const (
	Unflagged Flag = iota
	Error
	Boundary // a step starts or ends here, and with it any tool's output
	Silent   // a record that holds no output
)

// opensLabel holds the first bytes of the labels that no runner has to announce.
var opensLabel = [256]bool{
	'0': true, '1': true, '2': true, '3': true, '4': true, '5': true, '6': true, '7': true, '8': true, '9': true,
	'[': true, '{': true, '#': true, 'I': true, 0xe2: true, 0xef: true,
}

// Cut returns the line without its labels.
func (l *Labels) Cut(line string) (string, Flag) {
	l.seen++
	if l.seen > announcedWithin && (line == "" || !opensLabel[line[0]]) && !l.fields && len(l.named) == 0 {
		return line, Unflagged
	}
	if l.seen <= 3 || l.fields {
		line = l.cutFields(line)
	}
	line = cutStamps(line)
	if l.seen <= announcedWithin || len(l.named) > 0 {
		l.Folder = nil
		if n := l.nameLength(line); n > 0 {
			line = cutStamps(line[n:])
		}
	}
	switch {
	case len(line) < 3:
	case line[0] == '#':
		return cutFlag(line)
	case line[0] == '{':
		return cutEvent(line)
	}
	return line, Unflagged
}

// CutNumber returns the line without a label like "41: ", which ctest -V puts before a test's output.
func CutNumber(line string) (rest string, ok bool) {
	if n := skipDigits(line, 0); n > 0 && fits(line[n:], ":") {
		return cutStamps(line[spaced(line, n+1):]), true
	}
	return line, false
}

// cutFlag reads the marks of GitHub Actions and Azure Pipelines.
func cutFlag(line string) (string, Flag) {
	rest, isError := strings.CutPrefix(line, "##[error]")
	switch {
	case strings.HasPrefix(rest, "Process completed with"), strings.HasPrefix(rest, "##[group]Run "):
		return rest, Boundary
	case isError:
		return rest, Error
	}
	return strings.TrimPrefix(line, "##[warning]"), Unflagged
}

func (l *Labels) cutFields(line string) string {
	_, rest, _ := strings.Cut(line, "\t")
	_, rest, _ = strings.Cut(rest, "\t")
	label := line[:len(line)-len(rest)]
	if l.fields && label == l.step && (rest == "" || rest[0] < utf8.RuneSelf) { // later lines of an annotation have no time stamp
		return withoutCarets(rest)
	}
	rest = strings.TrimLeftFunc(rest, func(r rune) bool { return r >= utf8.RuneSelf }) // a byte order mark, however mangled
	if !fits(rest, "0000-00-00T") {
		return line
	}
	l.fields, l.step = true, strings.Clone(label)
	return withoutCarets(rest)
}

// nameLength measures the name of a task or container at the start of the line, learning it if it is new.
func (l *Labels) nameLength(line string) int {
	for _, known := range l.named {
		if strings.HasPrefix(line, known.label) {
			if known.folder != "" {
				l.Folder = &known.folder
			}
			return spaced(line, len(known.label))
		}
	}
	word, rest, _ := strings.Cut(line[:min(len(line), 120)], " ")
	if len(word) < 3 || len(l.named) >= maxNames {
		return 0
	}
	var label string
	switch script, _, _ := strings.Cut(rest, " "); {
	case word[len(word)-1] == ':' && strings.Count(word, ":") >= 2 && strings.HasPrefix(rest, "cache "):
		label = strings.Clone(word)
	case word == "Buildfile:": // Ant puts a task's name before its output
		l.named = append(l.named, &name{label: "     [exec]"}, &name{label: "    [javac]"}, &name{label: "    [junit]"})
		return 0
	case isDigit(word[len(word)-1]) && isService(word, rest):
		label = strings.Clone(line[:strings.IndexByte(line, '|')+1])
	case len(script) > 1 && script[len(script)-1] == '$' && strings.IndexByte(word, '/') > 0:
		// pnpm starts with "packages/web build$ tsc" and goes on with "packages/web build: ".
		l.named = append(l.named, &name{label: word + " " + script[:len(script)-1] + ":", folder: strings.Clone(word)})
		return 0
	default:
		return 0
	}
	l.named = append(l.named, &name{label: label})
	return spaced(line, len(label))
}

// isService recognises Docker Compose's "web-1  | ".
func isService(word, rest string) bool {
	name := strings.TrimRight(word, "0123456789")
	return len(name) > 1 && (name[len(name)-1] == '-' || name[len(name)-1] == '_') &&
		strings.HasPrefix(strings.TrimLeft(rest, " "), "| ")
}

func cutStamps(line string) string {
	for range 4 {
		n := labelLength(line)
		if n == 0 {
			break
		}
		line = line[n:]
	}
	return line
}

func labelLength(line string) int {
	if len(line) < 3 {
		return 0
	}
	switch c := line[0]; {
	case isDigit(c):
		return spaced(line, stampLength(line))
	case c == '[':
		return bracketLength(line)
	case c == '#':
		return dockerLength(line)
	case c == 0xe2 && strings.HasPrefix(line, "▸"): // fastlane and xcpretty
		return spaced(line, len("▸"))
	case c == 0xef && strings.HasPrefix(line, "\ufeff"):
		return len("\ufeff")
	case c == 'I' && strings.HasPrefix(line, "INFO ["): // fastlane --verbose
		if n := bracketLength(line[len("INFO "):]); n > 0 {
			return len("INFO ") + n
		}
	}
	return 0
}

// spaced extends a label of n bytes over the blank that must follow it, or returns 0.
func spaced(line string, n int) int {
	switch {
	case n == 0 || n == len(line):
		return n
	case line[n] == ' ' || line[n] == '\t':
		return n + 1
	}
	return 0
}

// stampLength measures a time of day, with a date, a fraction and a zone if it has them.
func stampLength(p string) int {
	const date, month, clock = len("2006-01-02T"), len("Jan 02 "), len("15:04:05")
	n := 0
	switch {
	case len(p) < clock:
		return 0
	case p[2] == ':':
	case (p[4] == '-' || p[4] == '/') && p[7] == p[4] && len(p) > date && (p[10] == 'T' || p[10] == ' '):
		if !isPair(p, 0) || !isPair(p, 2) || !isPair(p, 5) || !isPair(p, 8) {
			return 0
		}
		n = date
	case p[3] == ' ' && fits(p, "Aaa 00 "):
		n = month
	default:
		return 0
	}
	if t := p[n:]; len(t) < clock || t[2] != ':' || t[5] != ':' || !isPair(t, 0) || !isPair(t, 3) || !isPair(t, 6) {
		return 0
	}
	n += clock
	if n+1 < len(p) && (p[n] == '.' || p[n] == ',') && isDigit(p[n+1]) {
		n = skipDigits(p, n+1)
	}
	return n + zoneLength(p[n:])
}

func zoneLength(p string) int {
	switch {
	case p == "":
	case p[0] == 'Z':
		return 1
	case p[0] != '+' && p[0] != '-':
	case fits(p[1:], "00:00"):
		return len("+07:00")
	case fits(p[1:], "0000"):
		return len("+0700")
	}
	return 0
}

// isPair reports whether p has two digits at this index.
func isPair(p string, at int) bool { return isDigit(p[at]) && isDigit(p[at+1]) }

// easPhases are the phases of an Expo build that run other tools.
var easPhases = []string{"RUN_FASTLANE", "RUN_GRADLEW", "INSTALL_PODS", "INSTALL_DEPENDENCIES", "PREBUILD", "EAGER_BUNDLE"}

// bracketLength measures "[12:00:00] ", "[2024-01-01T12:00:00Z]: ", fastlane's "[worker 2] ", Expo's
// "[RUN_FASTLANE] ", and "[  +12 ms] " or "[        ] " from flutter -v.
func bracketLength(line string) int {
	n := 1 + stampLength(line[1:])
	switch inside := line[1:]; {
	case n > 1:
	case fits(inside, "worker 0"):
		n = skipDigits(line, len("[worker "))
	case strings.HasPrefix(inside, "        ]"):
		n = len("[        ")
	case fits(strings.TrimLeft(inside, " "), "+0"):
		if end := skipDigits(line, strings.IndexByte(line, '+')+1); fits(line[end:], " ms") {
			n = end + len(" ms")
		}
	default:
		for _, phase := range easPhases {
			if strings.HasPrefix(inside, phase) {
				n = 1 + len(phase)
			}
		}
	}
	if n == 1 || !fits(line[n:], "]") {
		return 0
	}
	n++
	if fits(line[n:], ":") {
		n++
	}
	return spaced(line, n)
}

// dockerLength measures BuildKit's step and seconds, "#12 3.456 ".
func dockerLength(line string) int {
	n := skipDigits(line, 1)
	if n == 1 || !fits(line[n:], " 0") {
		return 0
	}
	n = skipDigits(line, n+1)
	if !fits(line[n:], ".0") {
		return 0
	}
	return spaced(line, skipDigits(line, n+1))
}

// fits reports whether p starts with the shape, in which 0 is any digit, A a capital and a a small letter.
func fits(p string, shape string) bool {
	if len(p) < len(shape) {
		return false
	}
	for i := range len(shape) {
		c := p[i]
		switch {
		case c == shape[i]:
		case shape[i] == '0' && isDigit(c):
		case shape[i] == 'A' && 'A' <= c && c <= 'Z':
		case shape[i] == 'a' && 'a' <= c && c <= 'z':
		default:
			return false
		}
	}
	return true
}

func skipDigits(p string, n int) int {
	for n < len(p) && isDigit(p[n]) {
		n++
	}
	return n
}

func isDigit(c byte) bool { return c-'0' <= 9 }
