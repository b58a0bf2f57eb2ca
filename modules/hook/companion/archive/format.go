package archive

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/buildtrim/buildtrim/modules/hook/history"
	"github.com/buildtrim/buildtrim/modules/hook/transcript"
)

// format is one way to write an archive and read it back. Each lays its page out so that a line's start
// tells its own markup from the conversation's text.
type format struct {
	name, extension string
	// marker starts the file, and the Header follows it as JSON.
	marker  string
	newPage func(*bufio.Writer) page
	// title returns the title in a line that opens an exchange.
	title func(line string) (string, bool)
	// text returns the conversation's text in a line, or in the rest of a long one, and false for markup.
	text func(line string, rest bool) (string, bool)
}

// page writes one archive after its header. Its bufio.Writer keeps the first error.
type page interface {
	begin(File)
	exchange(title string)
	entry(transcript.Entry)
	end(torn int)
}

func formats() []format { return []format{markdownFormat(), jsonFormat(), htmlFormat()} }

func formatNamed(name string) (format, error) {
	for _, f := range formats() {
		if strings.EqualFold(name, f.name) || strings.EqualFold("."+name, f.extension) {
			return f, nil
		}
	}
	return format{}, fmt.Errorf("unknown format %q: use markdown, json or html", name)
}

func formatOfFile(path string) (format, error) {
	return formatNamed(strings.TrimPrefix(filepath.Ext(path), "."))
}

// passageSize is about the most text of an exchange that is read at a time.
const passageSize = 256 << 10

// ReadExchanges reads the archive at path back as plain text, until yield returns false. A long exchange
// comes as several passages that have the same Line.
func ReadExchanges(path string, yield func(history.Passage) bool) error {
	format, err := formatOfFile(path)
	if err != nil {
		return err
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	var passage history.Passage
	var body strings.Builder
	flush := func() bool {
		passage.Body = body.String()
		body.Reset()
		return passage.Line == 0 || passage.Body == "" || yield(passage)
	}
	in := bufio.NewReaderSize(file, passageSize)
	for number, rest := 1, false; ; {
		part, more, err := in.ReadLine()
		if errors.Is(err, io.EOF) {
			flush()
			return nil
		} else if err != nil {
			return err
		}
		line := string(part)
		if title, opens := format.title(line); opens && !rest {
			if !flush() {
				return nil
			}
			passage = history.Passage{Title: title, Line: number}
		} else if text, ok := format.text(line, rest); ok {
			body.WriteString(text)
			if !more {
				body.WriteByte('\n')
			}
		}
		if body.Len() >= passageSize && !flush() {
			return nil
		}
		if rest = more; !more {
			number++
		}
	}
}

// facts says where an archive comes from, in a sentence.
func facts(file File) string {
	return fmt.Sprintf("Conversation %s in %s, saved %s.", file.Session, file.Project, file.Saved.Format(time.RFC3339))
}

func tornNote(torn int) string {
	return fmt.Sprintf("Unreadable lines of the transcript that were left out: %d.", torn)
}

// labels names entries for a reader. It holds the tool of each call that awaits its result.
type labels map[string]string

func (tools labels) of(entry transcript.Entry) string {
	var name string
	switch entry.Kind {
	case transcript.Prompt:
		name = "User"
	case transcript.Reply:
		name = "Claude"
	case transcript.Thinking:
		name = "Thinking"
	case transcript.Call:
		name, tools[entry.CallID] = "Tool call: "+entry.Tool, entry.Tool
	case transcript.Result:
		name = strings.TrimSpace(tools[entry.CallID] + " result")
		delete(tools, entry.CallID)
		if entry.Failed {
			name += " (failed)"
		}
	case transcript.Compaction:
		name = "Compaction"
	default:
		name = "Notice"
	}
	if entry.Time.IsZero() {
		return name
	}
	return name + ", " + entry.Time.Local().Format(time.DateTime)
}
