package history

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/buildtrim/buildtrim/modules/hook/internal/shorthash"
)

// A journal lists the builds of one session, or the runs of one thing, so that the latest can be found
// without the index. Each line is "START ID SOURCE". Only the end of a journal is ever read.
const (
	journalDir  = "recent"
	journalTail = 4 << 10
)

type journalEntry struct {
	started    int64 // Unix nanoseconds
	id, source string
}

func sessionJournal(session string) string {
	return journalDir + "/" + shorthash.Of("session", session)
}

func runJournal(key string) string { return journalDir + "/" + shorthash.Of("run", key) }

// note adds a build to a journal. A failure costs only a comparison, so it is not reported.
func (f *folder) note(journal string, b *Build) {
	_ = f.add(journal, fmt.Appendf(nil, "%d %s %s\n", b.Started.UnixNano(), b.ID, shorthash.Of(b.Source)))
}

// journal returns the latest entries, newest first. Within a folder that is the order of writing, which a
// clock that jumps cannot disturb.
func (all folders) journal(name string) []journalEntry {
	var entries []journalEntry
	for _, f := range all {
		own := f.journal(name)
		if f.spool {
			// Those that were brought in are listed by the logs folder.
			own = slices.DeleteFunc(own, func(e journalEntry) bool {
				return slices.ContainsFunc(entries, func(seen journalEntry) bool { return seen.id == e.id })
			})
		}
		mixed := len(entries) > 0 && len(own) > 0
		entries = append(entries, own...)
		if mixed {
			slices.SortStableFunc(entries, func(a, b journalEntry) int { return cmp.Compare(b.started, a.started) })
		}
	}
	return entries
}

func (f *folder) journal(name string) []journalEntry {
	data, _ := f.read(name, journalTail)
	lines := strings.Split(string(data), "\n")
	if len(data) == journalTail {
		lines = lines[1:] // it may lack its start
	}
	var entries []journalEntry
	for _, line := range slices.Backward(lines) {
		start, rest, _ := strings.Cut(line, " ")
		id, source, _ := strings.Cut(rest, " ")
		if started, err := strconv.ParseInt(start, 10, 64); err == nil && validID(id) {
			entries = append(entries, journalEntry{started, id, source})
		}
	}
	return entries
}

// shortenJournal drops the part of a long journal that is never read.
func (f *folder) shortenJournal(name string) {
	if f.size(name) < 16*journalTail {
		return
	}
	if data, err := f.read(name, 2*journalTail); err == nil {
		_ = f.replace(name, data)
	}
}
