package formats

import "iter"

// tape remembers what tests printed until it is known which of them failed. It copies the lines into one
// buffer, which it reuses, so the output of passing tests costs no allocation.
type tape struct {
	bytes   []byte
	entries []tapeEntry
}

// tapeEntry marks where a line ends in the buffer, which holds the test's name and then the text.
type tapeEntry struct{ nameEnd, end, lineNumber int }

const tapeSize = 1 << 20

// record adds a line. When the tape is full, the older half goes.
func (t *tape) record(test, text string, lineNumber int) {
	if len(t.bytes) > tapeSize {
		half := len(t.entries) / 2
		cut := t.entries[half].end
		t.bytes = append(t.bytes[:0], t.bytes[cut:]...)
		t.entries = append(t.entries[:0], t.entries[half+1:]...)
		for i := range t.entries {
			t.entries[i].nameEnd -= cut
			t.entries[i].end -= cut
		}
	}
	t.bytes = append(append(t.bytes, test...), text...)
	t.entries = append(t.entries, tapeEntry{len(t.bytes) - len(text), len(t.bytes), lineNumber})
}

// of yields the test's lines, each with its number in the log. It looks a limited way back, so that a run in
// which every test fails takes linear time.
func (t *tape) of(test string) iter.Seq2[int, string] {
	const reach = 4096
	return func(yield func(int, string) bool) {
		for i := max(len(t.entries)-reach, 0); i < len(t.entries); i++ {
			start, e := 0, t.entries[i]
			if i > 0 {
				start = t.entries[i-1].end
			}
			if string(t.bytes[start:e.nameEnd]) == test && !yield(e.lineNumber, string(t.bytes[e.nameEnd:e.end])) {
				return
			}
		}
	}
}

func (t *tape) erase() { t.bytes, t.entries = t.bytes[:0], t.entries[:0] }
