package formats

import (
	"iter"
	"slices"

	"github.com/buildtrim/buildtrim/modules/trim/internal/lines"
)

// tape remembers what tests printed until it is known which of them failed. It copies the lines into one
// buffer, which it reuses, so the output of passing tests costs no allocation.
type tape struct {
	bytes   []byte
	entries []tapeEntry
	// Entries are numbered from 1 for the whole log, and gone of them have been dropped. latest holds the last
	// entry for each hash of a name.
	gone   int
	latest *[1 << 10]int
}

// tapeEntry marks where a line ends in the buffer, which holds the test's name and then the text.
type tapeEntry struct {
	nameEnd, end, lineNumber int
	previous                 int // the entry before it whose name has the same hash
}

const tapeSize = 1 << 20

// record adds a line. When the tape is full, the older half goes.
func (t *tape) record(test, text string, lineNumber int) {
	if len(t.bytes) > tapeSize {
		half := len(t.entries) / 2
		cut := t.entries[half].end
		t.bytes = append(t.bytes[:0], t.bytes[cut:]...)
		t.entries = append(t.entries[:0], t.entries[half+1:]...)
		t.gone += half + 1
		for i := range t.entries {
			t.entries[i].nameEnd -= cut
			t.entries[i].end -= cut
		}
	}
	latest := t.slot(test)
	t.bytes = append(append(t.bytes, test...), text...)
	t.entries = append(t.entries, tapeEntry{len(t.bytes) - len(text), len(t.bytes), lineNumber, *latest})
	*latest = t.gone + len(t.entries)
}

func (t *tape) slot(test string) *int {
	if t.latest == nil {
		t.latest = new([1 << 10]int)
	}
	return &t.latest[lines.Hash(test)%uint64(len(t.latest))]
}

// of yields the test's lines, each with its number in the log, and forgets them. It looks a limited way back, so
// that a run in which every test fails takes linear time.
func (t *tape) of(test string) iter.Seq2[int, string] {
	const reach = 4096
	var found []int
	link := t.slot(test)
	for steps := 0; steps < reach && *link > t.gone; steps++ {
		i, start := *link-t.gone-1, 0
		if i > 0 {
			start = t.entries[i-1].end
		}
		if e := &t.entries[i]; string(t.bytes[start:e.nameEnd]) == test {
			found, *link = append(found, i), e.previous
		} else {
			link = &e.previous
		}
	}
	return func(yield func(int, string) bool) {
		for _, i := range slices.Backward(found) {
			if e := t.entries[i]; !yield(e.lineNumber, string(t.bytes[e.nameEnd:e.end])) {
				return
			}
		}
	}
}

func (t *tape) erase() {
	t.gone += len(t.entries)
	t.bytes, t.entries = t.bytes[:0], t.entries[:0]
}
