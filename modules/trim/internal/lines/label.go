package lines

import "bytes"

// CutLabels removes what CI systems and task runners put before each line of a tool's output: time stamps,
// and the names of jobs, containers and packages.
func CutLabels(line []byte) []byte {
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

// bracketLength measures "[12:00:00] " or "[2024-01-01T12:00:00Z]: ".
func bracketLength(line []byte) int {
	n := 1 + stampLength(line[1:])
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
