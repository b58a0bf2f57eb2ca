package lines

import "bytes"

// Labels removes what CI systems and task runners put before each line of a tool's output: time stamps,
// and the names of jobs, containers and packages. Names look like ordinary text, so they are cut only after
// a line that shows which runner is at work.
type Labels struct {
	// Numbered is set while lines start with "41: ", as under ctest -V.
	Numbered bool

	seen   int      // lines so far
	fields bool     // "job<tab>step<tab>", from gh run view --log
	named  []string // such as Turborepo's "web:build:"
}

const (
	// Runners announce themselves early, and later lines are spared the search.
	announcedWithin = 2000
	maxNames        = 64
)

// Flag is what a CI system said of a line.
type Flag int

// The flags.
const (
	Unflagged Flag = iota
	Error
	Boundary // a step starts or ends here, and with it any tool's output
)

// Cut returns the line without its labels.
func (l *Labels) Cut(line []byte) ([]byte, Flag) {
	l.seen++
	if l.seen <= 3 || l.fields {
		line = l.cutFields(line)
	}
	line = cutStamps(line)
	if l.Numbered {
		if n := skipDigits(line, 0); n > 0 && fits(line[n:], ":") {
			line = cutStamps(line[spaced(line, n+1):])
		}
	}
	if l.seen <= announcedWithin || len(l.named) > 0 {
		if n := l.nameLength(line); n > 0 {
			line = cutStamps(line[n:])
		}
	}
	if len(line) < 3 || line[0] != '#' {
		return line, Unflagged
	}
	return cutFlag(line)
}

// cutFlag reads the marks of GitHub Actions and Azure Pipelines.
func cutFlag(line []byte) ([]byte, Flag) {
	rest, isError := bytes.CutPrefix(line, []byte("##[error]"))
	switch {
	case bytes.HasPrefix(rest, []byte("Process completed with")), bytes.HasPrefix(rest, []byte("##[group]Run ")):
		return rest, Boundary
	case isError:
		return rest, Error
	}
	return bytes.TrimPrefix(line, []byte("##[warning]")), Unflagged
}

func (l *Labels) cutFields(line []byte) []byte {
	_, rest, _ := bytes.Cut(line, []byte("\t"))
	_, rest, _ = bytes.Cut(rest, []byte("\t"))
	if rest = bytes.TrimPrefix(rest, []byte("\ufeff")); !fits(rest, "0000-00-00T") {
		return line
	}
	l.fields = true
	return rest
}

// nameLength measures the name of a task or container at the start of the line, learning it if it is new.
func (l *Labels) nameLength(line []byte) int {
	for _, name := range l.named {
		if len(line) >= len(name) && string(line[:len(name)]) == name {
			return spaced(line, len(name))
		}
	}
	word, rest, _ := bytes.Cut(line[:min(len(line), 120)], []byte(" "))
	if len(word) < 3 || len(l.named) == maxNames {
		return 0
	}
	name := ""
	switch script, _, _ := bytes.Cut(rest, []byte(" ")); {
	case word[len(word)-1] == ':' && bytes.Count(word, []byte(":")) >= 2 && bytes.HasPrefix(rest, []byte("cache ")):
		name = string(word)
	case isDigit(word[len(word)-1]) && isService(word, rest):
		name = string(line[:bytes.IndexByte(line, '|')+1])
	case len(script) > 1 && script[len(script)-1] == '$' && bytes.IndexByte(word, '/') > 0:
		// pnpm starts with "packages/web build$ tsc" and goes on with "packages/web build: ".
		l.named = append(l.named, string(word)+" "+string(script[:len(script)-1])+":")
		return 0
	default:
		return 0
	}
	l.named = append(l.named, name)
	return spaced(line, len(name))
}

// isService recognises Docker Compose's "web-1  | ".
func isService(word, rest []byte) bool {
	name := bytes.TrimRight(word, "0123456789")
	return len(name) > 1 && (name[len(name)-1] == '-' || name[len(name)-1] == '_') &&
		bytes.HasPrefix(bytes.TrimLeft(rest, " "), []byte("| "))
}

func cutStamps(line []byte) []byte {
	for range 4 {
		n := labelLength(line)
		if n == 0 {
			break
		}
		line = line[n:]
	}
	return line
}

func labelLength(line []byte) int {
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
	case c == 0xe2 && bytes.HasPrefix(line, []byte("▸")): // fastlane and xcpretty
		return spaced(line, len("▸"))
	case c == 0xef && bytes.HasPrefix(line, []byte("\ufeff")):
		return len("\ufeff")
	case c == 'I' && bytes.HasPrefix(line, []byte("INFO [")): // fastlane --verbose
		if n := bracketLength(line[len("INFO "):]); n > 0 {
			return len("INFO ") + n
		}
	}
	return 0
}

// spaced extends a label of n bytes over the blank that must follow it, or returns 0.
func spaced(line []byte, n int) int {
	switch {
	case n == 0 || n == len(line):
		return n
	case line[n] == ' ' || line[n] == '\t':
		return n + 1
	}
	return 0
}

// stampLength measures a time of day, with a date, a fraction and a zone if it has them.
func stampLength(p []byte) int {
	n := 0
	switch {
	case fits(p, "0000-00-00T"), fits(p, "0000-00-00 "), fits(p, "0000/00/00 "):
		n = len("0000-00-00T")
	case fits(p, "Aaa 00 "):
		n = len("Aaa 00 ")
	}
	if !fits(p[n:], "00:00:00") {
		return 0
	}
	n += len("00:00:00")
	if fits(p[n:], ".0") || fits(p[n:], ",0") {
		n = skipDigits(p, n+1)
	}
	for _, zone := range [...]string{"Z", "+00:00", "-00:00", "+0000", "-0000"} {
		if fits(p[n:], zone) {
			return n + len(zone)
		}
	}
	return n
}

// bracketLength measures "[12:00:00] ", "[2024-01-01T12:00:00Z]: " or fastlane's "[worker 2] ".
func bracketLength(line []byte) int {
	n := 1 + stampLength(line[1:])
	if fits(line, "[worker 0") {
		n = skipDigits(line, len("[worker "))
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
func dockerLength(line []byte) int {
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
func fits(p []byte, shape string) bool {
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

func skipDigits(p []byte, n int) int {
	for n < len(p) && isDigit(p[n]) {
		n++
	}
	return n
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
