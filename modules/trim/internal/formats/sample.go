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
}

type worth int

const (
	routineRecord worth = iota // logged at a level such as INFO
	loudRecord                 // logged as a warning or an error, as passing tests do all the time
	plainText
	complaint
)

const (
	sampleSize  = 12
	mostRecords = 2 // of each kind
)

func worthOf(text string) worth {
	switch {
	case isRoutine(text):
		return routineRecord
	case isRecord(text):
		return loudRecord
	case format.Contains(strings.ToLower(text[:min(len(text), 200)]),
		"error", "fail", "fatal", "panic", "exception", "cannot", "not ", "no such", "denied", "invalid", "missing", "expect", "differ"):
		return complaint
	}
	return plainText
}

func (s *sample) add(text string) {
	line := sampled{text, lines.Shape(text), worthOf(text)}
	if isMarks(text) || slices.ContainsFunc(*s, func(kept sampled) bool { return kept.text == text }) {
		return
	}
	if i := s.victim(line); i >= 0 {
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
		if kept.worth == line.worth && kept.worth <= loudRecord {
			records++
		}
		// The first line often says what the rest is about, so it stays.
		if i > 0 && (least < 0 || kept.worth < s[least].worth) {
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
func outputSince(log format.Log, since int) []string { return log.Output(since, 200) }

// lastWords returns the few unrecognised lines before the current one. What a program printed just before it
// died says more than the errors that it logged and survived.
func lastWords(log format.Log, since int) []string {
	return outputSince(log, max(since, log.LineNumber()-mostBodyLines))
}

// wantsPrints tells whether the command asked for what passing tests print. To ask for coverage is not to.
func wantsPrints(log format.Log) bool {
	command := log.Command()
	return command.WantsOutput && !slices.ContainsFunc(command.Argv, func(arg string) bool { return strings.Contains(arg, "cover") })
}
