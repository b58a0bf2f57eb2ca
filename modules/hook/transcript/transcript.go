// Package transcript reads the JSON Lines files in which Claude Code records a conversation.
//
// The client does not document the format and adds to it with every release, so lines of unknown types are
// passed over and torn ones are counted. Memory is bounded whatever the size of the file or of a line, and
// text leaves the package only with its secrets masked.
package transcript

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"time"
)

// Kind says what an Entry is.
type Kind string

// The kinds of entry.
const (
	Prompt     Kind = "prompt"     // what the user typed, or a subagent's brief
	Wake       Kind = "wake"       // news of a background task, which starts a turn as a prompt does
	Reply      Kind = "reply"      // what the agent said
	Thinking   Kind = "thinking"   // what the agent thought
	Call       Kind = "call"       // a tool call
	Result     Kind = "result"     // its result
	Notice     Kind = "notice"     // text that the client or a hook put in
	Compaction Kind = "compaction" // the point where the context was compacted; Text is the trigger
)

// Entry is one step of a conversation.
type Entry struct {
	Kind Kind
	Time time.Time
	// Dir and Branch are where the agent was working.
	Dir, Branch string
	Text        Text
	// Queued marks a Prompt or Wake that arrived in the middle of a turn.
	Queued bool
	// CallID ties a Result to its Call.
	CallID string
	// Tool and Input describe a Call.
	Tool  string
	Input Input
	// Failed marks the Result of a call that failed or was refused.
	Failed bool
	// TaskID is, for the Result of a call that created a task, that task's id.
	TaskID string
	// Usage is set on what the model wrote. On a Compaction it holds the size of the context before.
	Usage Usage
}

// Usage is the size in tokens of one request to the model. The entries of one message each repeat it.
type Usage struct {
	Message, Model  string
	Context, Output int
}

// Reader reads one transcript.
type Reader struct {
	file *os.File
	size int64
	// offset is just past the last whole line that was read.
	offset int64
	torn   int
	err    error
}

// Open opens the transcript at path. What the client appends afterwards is not read.
func Open(path string) (*Reader, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a file", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	return &Reader{file: file, size: info.Size()}, nil
}

// Entries yields the conversation from the Offset on. An Entry's Text can be read until the Reader is closed.
func (r *Reader) Entries() iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		lines := newLineReader(r.file, r.offset, r.size)
		for {
			line, long, err := lines.next()
			if err != nil {
				r.fail(err)
				return
			}
			r.offset = lines.ended
			entries, ok := decoder{reader: r, long: long}.entries(line)
			if !ok {
				r.torn++
			}
			for _, entry := range entries {
				if !yield(entry) {
					return
				}
			}
		}
	}
}

// Offset is where the last line that was read, and that the client has finished, ends.
func (r *Reader) Offset() int64 { return r.offset }

// Size is that of the transcript when it was opened.
func (r *Reader) Size() int64 { return r.size }

// Resume makes Entries go on from the Offset of an earlier Reader.
func (r *Reader) Resume(offset int64) { r.offset = min(max(offset, 0), r.size) }

// Torn counts the lines so far that were not JSON objects.
func (r *Reader) Torn() int { return r.torn }

// Close closes the file and returns any error that reading it met.
func (r *Reader) Close() error { return errors.Join(r.err, r.file.Close()) }

func (r *Reader) fail(err error) {
	if r.err == nil && !errors.Is(err, io.EOF) {
		r.err = err
	}
}
