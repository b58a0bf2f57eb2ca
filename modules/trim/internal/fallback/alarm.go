package fallback

import (
	"strings"

	"github.com/buildtrim/buildtrim/modules/trim/format"
)

// Alarm is a word, in lower case, that hints at a failure. Heat is from 1 to 3.
type Alarm struct {
	Word string
	Heat int
}

// Alarms lists the words whose lines a Pool holds on to.
func Alarms() []Alarm { return alarms }

var alarms = []Alarm{
	{"error:", 3}, {"fatal", 3}, {"panic", 3}, {"exception", 3}, {"traceback", 3}, {"segmentation", 3}, {"not found", 3},
	{"no such ", 3}, {"denied", 3}, {"no space", 3}, {"of memory", 3}, {"not ok", 3}, {"[!] ", 3}, {"err!", 3},
	{"error", 2}, {"fail", 2}, {"cannot", 2}, {"can't", 2}, {"could not", 2}, {"couldn't", 2}, {"unable to", 2},
	{"undefined", 2}, {"abort", 2}, {"killed", 2}, {"timed out", 2}, {"refused", 2}, {"assert", 2}, {"crash", 2},
	{"✗ ", 2}, {"✘ ", 2}, {"✖ ", 2}, {"❌ ", 2},
	{"invalid", 1}, {"missing", 1}, {"expected", 1}, {"mismatch", 1}, {"conflict", 1}, {"does not", 1}, {"unsupported", 1},
	{"unknown", 1}, {"violat", 1}, {"exceed", 1},
}

// How alarming a line is, on the scale of weights.
const (
	weakAlarm   = 25 // has a negative word
	plainAlarm  = 45 // says that something failed
	strongAlarm = 70 // is laid out as an error message, or has a phrase that only errors have
)

// rate reads a line, without indentation, on its own.
func rate(text string) (rating int, k kind) {
	const telling = 24 // later words are more often in a script or a record's fields than in a complaint
	lower := strings.ToLower(text)
	if k = kindOf(text, lower); k.progress() || k == echo || k == stack {
		return 0, k
	}
	if isComparison(lower) {
		return plainAlarm, k
	}
	if k == quoted && format.HasPrefix(strings.TrimLeft(text, "> "), "+ ", "1", "2", "3", "4", "5", "6", "7", "8", "9") { // code, or a traced command
		return 0, k
	}
	var start, end int
	for index := 0; ; index++ {
		if start, end = nextWord(lower, end); start == end {
			break
		}
		if inName(lower, start, end) {
			continue
		}
		word := rateWord(text, lower, start, end, index)
		if index > telling {
			word = min(word, weakAlarm)
		}
		rating = max(rating, word)
	}
	if format.HasPrefix(text, "✗", "✘", "✖", "✕", "❌", "× ", "⨯", "[!]", "not ok", "E   ", "E: ", "e: ", "!!!", "💥", "🛑", "🚨") {
		rating = max(rating, strongAlarm)
	}
	if isLocated(text) {
		rating = max(rating+10, plainAlarm-5)
	}
	if k == mild {
		return min(rating/3, weakAlarm-1), k
	}
	return rating, k
}

// isComparison tells the lines with which assertions introduce their values.
func isComparison(lower string) bool {
	return format.HasPrefix(lower, "expected:", "received:", "actual:", "got:", "want:", "@@ -") ||
		format.HasPrefix(lower, "- ", "+ ", "--- ") && format.HasPrefix(strings.TrimLeft(lower, "+- "), "expected", "received", "actual", "snapshot")
}

// isLocated tells "file.c:12: message", and "--> file.c:12" under a message.
func isLocated(text string) bool {
	text, pointer := strings.CutPrefix(text, "--> ")
	place, rest, ok := format.CutPlace(text)
	return ok && (rest != "" || pointer) && strings.Contains(place.File, ".") && !strings.Contains(place.File, " ") && !strings.Contains(place.File, "://")
}

// rateWord rates the word lower[start:end], which is the index'th of its line.
func rateWord(text, lower string, start, end, index int) int {
	word, before, after := lower[start:end], lower[:start], lower[end:]
	shouted := len(text) == len(lower) && text[end-1] != lower[end-1]
	switch word {
	case "error", "fatal", "panic", "err", "exception", "failure", "failed", "fail", "errors", "failures", "failing", "critical", "severe":
		switch {
		case isZero(before, after):
			return 0
		case index == 0, index < 6 && shouted, format.HasPrefix(after, ":", "]", "!", "[", " - ", " • "), strings.HasSuffix(before, "level="):
			return strongAlarm
		}
		return plainAlarm
	case "traceback", "segmentation", "segfault", "panicked", "sigsegv", "sigabrt", "sigkill", "killed", "aborted", "denied",
		"enoent", "eacces", "enospc", "econnrefused", "uncaught", "unhandled", "deadlock", "dumped":
		return strongAlarm
	case "cannot", "unable", "couldn't", "can't", "undefined", "refused", "crashed", "crash", "abort", "aborting", "assertion",
		"unresolved", "unauthorized", "forbidden", "rejected", "mismatch", "fails", "incompatible", "unrecognized", "illegal":
		if isZero(before, after) {
			return 0
		}
		return plainAlarm
	case "invalid", "missing", "expected", "unexpected", "conflict", "conflicts", "unsupported", "unknown", "violation", "exceeded",
		"exceeds", "doesn't", "isn't", "must", "required", "requires", "timeout", "actual", "want", "stale", "leak", "leaked", "lost", "wrong", "bad", "broken", "corrupt", "expired":
		if strings.HasPrefix(after, "=") { // a setting, such as timeout=10
			return 0
		}
		return weakAlarm
	case "no", "not", "out", "could", "timed", "caused":
		return ratePhrase(lower[start:])
	}
	if strings.HasSuffix(word, "error") || strings.HasSuffix(word, "exception") { // TypeError: ...
		if format.HasPrefix(after, ":", ")") || after == "" && index > 0 {
			return strongAlarm
		}
		return weakAlarm
	}
	return 0
}

func ratePhrase(lower string) int {
	switch {
	case format.HasPrefix(lower, "no such ", "no space left", "out of memory", "caused by", "no module named"):
		return strongAlarm
	case format.HasPrefix(lower, "not found", "could not", "timed out", "not permitted", "not installed", "not defined"):
		return plainAlarm + 5
	case format.HasPrefix(lower, "not ", "no ", "out of "):
		return weakAlarm
	}
	return 0
}

// isZero recognises "0 errors", "no failures" and "failed: 0".
func isZero(before, after string) bool {
	if before == "0 " || before == "no " || strings.HasSuffix(before, " 0 ") || strings.HasSuffix(before, "(0 ") ||
		strings.HasSuffix(before, " no ") || strings.HasSuffix(before, "without ") {
		return true
	}
	count := strings.TrimLeft(after, ":= ")
	return count == "0" || format.HasPrefix(count, "0,", "0 ", "0)", "false", "none", "nil", "null")
}

// nextWord finds the next run of letters and apostrophes at or after from.
func nextWord(lower string, from int) (start, end int) {
	for start = from; start < len(lower) && !isLetter(lower[start]); start++ {
	}
	for end = start; end < len(lower) && (isLetter(lower[end]) || strings.HasPrefix(lower[end:], "'t")); end++ {
	}
	return start, end
}

// inName reports whether a word is part of a path, an option or an identifier, as in -Wno-error or errors.go.
func inName(lower string, start, end int) bool {
	if start > 0 && (lower[start-1] == '/' || lower[start-1] == '_' || lower[start-1] == '-') {
		return true
	}
	return end+1 < len(lower) && strings.IndexByte("/_-.", lower[end]) >= 0 && isLetter(lower[end+1])
}

func isLetter(c byte) bool { return 'a' <= c && c <= 'z' }
