package formats

import (
	"slices"
	"strings"

	"github.com/buildtrim/buildtrim/modules/trim/format"
	"github.com/buildtrim/buildtrim/modules/trim/internal/lines"
)

// sample keeps the most telling few of the lines that a test printed, in their order. It prefers complaints to
// plain lines and those to log records, and of many lines that are alike keeps the first and the last.
type sample []sampled

type sampled struct {
	text  string
	shape uint64
	worth worth
	// crowded says that lines had been dropped by the time this one came.
	crowded bool
}

type worth int

const (
	routineRecord worth = iota // logged at a level such as INFO
	warningRecord
	errorRecord // which passing tests log all the time too
	plainText
	complaint
	change // a line that a diff adds or removes
)

const (
	sampleSize  = 16
	wholeSample = 6 // so few lines are all kept
	mostRecords = 3 // of each kind
	mostOutput  = 200
	elision     = "..."
)

func worthOf(text string) worth {
	switch {
	case isRoutine(text):
		return routineRecord
	case isRecord(text) && format.Contains(head(text), "ERROR", "level=error"):
		return errorRecord
	case isRecord(text):
		return warningRecord
	case format.Contains(strings.ToLower(text[:min(len(text), 200)]),
		"error", "fail", "fatal", "panic", "exception", "cannot", "not ", "no such", "denied", "invalid", "missing", "expect", "differ", " != "):
		return complaint
	}
	return plainText
}

func (s *sample) add(text string) {
	s.put(sampled{text: text, shape: lines.Shape(text), worth: worthOf(text)})
}

func (s *sample) put(line sampled) {
	if isMarks(line.text) || slices.ContainsFunc(*s, func(kept sampled) bool { return kept.text == line.text }) {
		return
	}
	line.crowded = len(*s) >= wholeSample || len(*s) > 0 && (*s)[len(*s)-1].crowded
	for line.crowded {
		i := s.victim(line)
		if i < 0 {
			break
		}
		if (*s)[i].worth > line.worth && (*s)[i].worth == change {
			return
		}
		*s = slices.Delete(*s, i, i+1)
	}
	*s = append(*s, line)
}

func (s sample) appendTo(texts []string) []string {
	for _, line := range s {
		texts = append(texts, line.text)
	}
	return texts
}

// victim returns the index of the line that must make way for a new one, or -1.
func (s sample) victim(line sampled) int {
	alike, records, least := 0, 0, -1
	for i, kept := range s {
		if kept.shape == line.shape {
			if alike++; alike == 2 {
				return i
			}
		}
		if kept.worth == line.worth && kept.worth <= errorRecord {
			records++
		}
		// The first lines often say what the rest is about, so they stay.
		if i > 1 && (least < 0 || kept.worth < s[least].worth) {
			least = i
		}
	}
	if records >= mostRecords {
		return slices.IndexFunc(s, func(kept sampled) bool { return kept.worth == line.worth })
	}
	if len(s) < sampleSize {
		return -1
	}
	return least
}

// isChange tells a line that a diff adds or removes.
func isChange(text string) bool { return format.HasPrefix(strings.TrimLeft(text, " \t"), "-", "+") }

// foldRuns cuts each long run of lines of one shape down to its ends. The changes of a diff stay.
func foldRuns(texts []string) []string {
	const ends, shortest = 2, 12
	var kept []string
	var end int
	for start := 0; start < len(texts); start = end {
		shape := lines.Shape(texts[start])
		for end = start + 1; end < len(texts) && !isChange(texts[start]) && !isChange(texts[end]) &&
			(texts[end] == elision || lines.Shape(texts[end]) == shape); end++ {
		}
		if end-start < shortest {
			kept = append(kept, texts[start:end]...)
		} else {
			kept = slices.Concat(kept, texts[start:start+ends], []string{elision}, texts[end-ends:end])
		}
	}
	return kept
}

// isRoutine tells a log record of a low level.
func isRoutine(text string) bool {
	return format.Contains(head(text), "DEBUG", "INFO", "TRACE", "level=info", "level=debug")
}

// isRecord tells a log record of any level from a test's own words.
func isRecord(text string) bool {
	return isRoutine(text) || format.Contains(head(text), "WARN ", "WARN]", "WARNING ", "ERROR ", "ERROR]", "level=")
}

// head is the part of a log record that holds its level.
func head(text string) string { return text[:min(len(text), 48)] }

// outputSince returns the unrecognised lines after line number since, as far back as a sample has use for.
func outputSince(log format.Log, since int) []string { return log.Output(since, mostOutput) }

// lastWords returns the few unrecognised lines before the current one. What a program printed just before it
// died says more than the errors that it logged and survived.
func lastWords(log format.Log, since int) []string {
	return outputSince(log, max(since, log.LineNumber()-mostBodyLines))
}

// unusual returns the last few lines that are like no others, out of what several tests printed together.
func unusual(texts []string) []string {
	const most = 4
	if len(texts) < most {
		return texts
	}
	alike := map[uint64]int{}
	for _, text := range texts {
		alike[lines.Shape(text)]++
	}
	var kept []string
	for _, text := range texts {
		if alike[lines.Shape(text)] <= 2 && !isRecord(text) && !isJVMTrace(strings.TrimSpace(text)) {
			kept = appendLast(kept, most, text)
		}
	}
	return kept
}

// wantsPrints tells whether the command asked for what passing tests print. To ask for coverage is not to.
func wantsPrints(log format.Log) bool {
	command := log.Command()
	return command.WantsOutput && !slices.ContainsFunc(command.Argv, func(arg string) bool { return strings.Contains(arg, "cover") })
}
