package memory

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"github.com/buildtrim/buildtrim/modules/hook/internal/atomicfile"
)

func (l Library) notesDir() string { return filepath.Join(l.dir(), "notes") }

func noteID(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

// notePath returns the file of the note with this id, or "".
func (l Library) notePath(id string) string {
	for _, path := range markdownUnder(l.notesDir()) {
		if strings.EqualFold(noteID(path), id) {
			return path
		}
	}
	return ""
}

// Add keeps a note, masked, and returns its id. The same text makes the same note.
func (l Library) Add(in io.Reader) (string, error) {
	text, err := maskedText(in, "the note")
	if err != nil {
		return "", err
	}
	if text = strings.TrimSpace(text); text == "" {
		return "", errors.New("the note is empty")
	}
	sum := sha256.Sum256([]byte(text))
	id := fmt.Sprintf("n%x", sum[:4])
	err = atomicfile.Write(filepath.Join(l.notesDir(), id+".md"), []byte(text+"\n"), 0o600)
	if errors.Is(err, syscall.EROFS) || errors.Is(err, syscall.EPERM) {
		err = fmt.Errorf("%w (Claude Code's sandbox cannot write there; add the note outside it)", err)
	}
	return id, err
}

// Notes returns every note, with its first line as the Snippet.
func (l Library) Notes() []Result {
	var notes []Result
	for _, path := range markdownUnder(l.notesDir()) {
		if text, err := readMasked(path); err == nil {
			first, _, _ := strings.Cut(text, "\n")
			notes = append(notes, Result{Kind: Note, ID: noteID(path), Snippet: fmt.Sprintf("%.160s", first)})
		}
	}
	return notes
}

// Get writes the passage that has a Result's id, or the whole of a covered file that is named without a line.
func (l Library) Get(out io.Writer, id string) error {
	path, line := id, 0
	if at := strings.LastIndexByte(id, ':'); at >= 0 {
		if n, err := strconv.Atoi(id[at+1:]); err == nil {
			path, line = id[:at], n
		}
	}
	if note := l.notePath(id); note != "" {
		path = note
	}
	path, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	source, covered := l.sources()[realPath(path)]
	if !covered {
		return fmt.Errorf("%q is no note, and no file that search covers", id)
	}
	var unreadable error
	last := 0
	for p := range passages(path, source.kind, &unreadable) {
		if line != 0 && p.Line > line {
			break
		}
		if line != 0 && p.Line != line {
			continue
		}
		if p.Line != last && p.Title != "" {
			p.Body = "# " + p.Title + "\n" + p.Body
		}
		if source.kind == Memory || source.kind == Document {
			p.Body += "\n"
		}
		if _, err := io.WriteString(out, p.Body); err != nil {
			return err
		}
		last = p.Line
	}
	if last == 0 && line != 0 && unreadable == nil {
		return fmt.Errorf("nothing starts at line %d of %s now; search again", line, path)
	}
	return unreadable
}
