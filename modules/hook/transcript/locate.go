package transcript

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/buildtrim/buildtrim/modules/hook/config"
	"github.com/buildtrim/buildtrim/modules/trim"
)

const extension = ".jsonl"

// TitleLength is the most characters in a title made from a prompt.
const TitleLength = 120

// ErrNotFound says that the client has no such transcript.
var ErrNotFound = errors.New("no such conversation")

// File is a transcript on disk.
type File struct {
	// ID is the conversation's session id.
	ID, Path string
	Updated  time.Time
}

// Projects returns the client's folder for each directory that it has worked in.
func Projects(root config.Root) []string {
	parent := filepath.Join(root.ClaudeDir(), "projects")
	entries, _ := os.ReadDir(parent)
	dirs := make([]string, len(entries))
	for i, entry := range entries {
		dirs[i] = filepath.Join(parent, entry.Name())
	}
	return dirs
}

// All returns every conversation, the latest to change first.
func All(root config.Root) []File {
	var files []File
	for _, dir := range Projects(root) {
		files = append(files, filesIn(dir)...)
	}
	slices.SortFunc(files, func(a, b File) int { return b.Updated.Compare(a.Updated) })
	// Older clients kept subagents' transcripts beside the others.
	return slices.DeleteFunc(files, func(f File) bool { return strings.HasPrefix(f.ID, "agent-") })
}

// Find returns the conversation with this id, or the only one whose id starts so.
func Find(root config.Root, id string) (File, error) {
	files := slices.DeleteFunc(All(root), func(f File) bool { return id == "" || !strings.HasPrefix(f.ID, id) })
	if i := slices.IndexFunc(files, func(f File) bool { return f.ID == id }); i >= 0 {
		return files[i], nil
	}
	switch len(files) {
	case 0:
		return File{}, fmt.Errorf("%w: %q", ErrNotFound, id)
	case 1:
		return files[0], nil
	}
	return File{}, fmt.Errorf("%w: %d ids start with %q", ErrNotFound, len(files), id)
}

func filesIn(dir string) []File {
	var files []File
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		id, ok := strings.CutSuffix(entry.Name(), extension)
		if !ok {
			continue
		}
		path := filepath.Join(dir, entry.Name())
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			files = append(files, File{ID: id, Path: path, Updated: info.ModTime()})
		}
	}
	return files
}

// Subagent is an agent that a conversation started. It has a transcript of its own.
type Subagent struct {
	Path              string
	Type, Description string
}

// Subagents returns those of the conversation whose transcript is at path, the first to finish first.
func Subagents(path string) []Subagent {
	files := filesIn(filepath.Join(strings.TrimSuffix(path, extension), "subagents"))
	slices.SortStableFunc(files, func(a, b File) int { return a.Updated.Compare(b.Updated) })
	agents := make([]Subagent, len(files))
	for i, file := range files {
		var meta struct{ AgentType, Description string }
		if data, err := os.ReadFile(strings.TrimSuffix(file.Path, extension) + ".meta.json"); err == nil {
			_ = json.Unmarshal(data, &meta)
		}
		agents[i] = Subagent{Path: file.Path, Type: trim.Mask(meta.AgentType), Description: trim.Mask(meta.Description)}
	}
	return agents
}

// Opening is how a conversation began.
type Opening struct {
	// Title is the start of the first prompt that the agent answered.
	Title       string
	Dir, Branch string
	Started     time.Time
}

// ReadOpening reads the transcript at path as far as the agent's first answer.
func ReadOpening(path string) (Opening, error) {
	reader, err := Open(path)
	if err != nil {
		return Opening{}, err
	}
	var opening Opening
	for entry := range reader.Entries() {
		if opening.Started.IsZero() {
			opening.Dir, opening.Branch, opening.Started = entry.Dir, trim.Mask(entry.Branch), entry.Time
		}
		if entry.Kind == Prompt && !entry.Queued {
			opening.Title = entry.Text.Line(TitleLength)
		}
		if opening.Title != "" && (entry.Kind == Reply || entry.Kind == Call) {
			break
		}
	}
	if opening.Branch == "HEAD" { // the client's word for no branch, also outside git
		opening.Branch = ""
	}
	return opening, reader.Close()
}
