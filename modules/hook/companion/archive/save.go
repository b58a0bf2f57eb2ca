package archive

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/buildtrim/buildtrim/modules/hook/companion"
	"github.com/buildtrim/buildtrim/modules/hook/config"
	"github.com/buildtrim/buildtrim/modules/hook/history"
	"github.com/buildtrim/buildtrim/modules/hook/transcript"
)

const namePrefix = "conversation-"

// SaveNow archives the conversation that has this session id or transcript, or if that is empty the latest
// one in the project.
func SaveNow(env companion.Env, project, which string) (File, error) {
	found, err := findConversation(env.Root, project, which)
	if err != nil {
		return File{}, err
	}
	if opening, _ := transcript.ReadOpening(found.Path); opening.Dir != "" {
		if _, err := os.Stat(opening.Dir); err == nil {
			project = history.Project(opening.Dir)
		}
	}
	return save(env, found.Path, Header{Session: found.ID, Project: project, Trigger: "save"})
}

func findConversation(root config.Root, project, which string) (transcript.File, error) {
	if id, isPath := strings.CutSuffix(which, ".jsonl"); isPath {
		return transcript.File{ID: filepath.Base(id), Path: which}, nil
	}
	if which != "" {
		return transcript.Find(root, which)
	}
	for _, file := range transcript.All(root) {
		if opening, _ := transcript.ReadOpening(file.Path); opening.Title != "" && history.Project(opening.Dir) == project {
			return file, nil
		}
	}
	return transcript.File{}, fmt.Errorf("no conversation in %s; name a session id or a transcript", project)
}

// save writes an archive as the settings say, and then applies their limits to the folder.
func save(env companion.Env, path string, header Header) (File, error) {
	folder, err := FolderOf(env, header.Project)
	if err != nil {
		return File{}, err
	}
	file, err := folder.write(path, env.Config.Archive.Format, header)
	if limits, unsure := LimitsOf(env); err == nil && unsure == nil {
		_, _ = folder.Clean(limits, false) // the archive stands; the clean command says what could not go
	}
	return file, err
}

// write saves the conversation whose transcript is at path, and then its subagents', in the named format.
// It fills in the header's Name and Title. The file appears whole or not at all.
func (f Folder) write(path, formatName string, header Header) (File, error) {
	format, err := formatNamed(formatName)
	if err != nil {
		return File{}, err
	}
	opening, err := transcript.ReadOpening(path)
	if err != nil {
		return File{}, err
	}
	if err := f.create(); err != nil {
		return File{}, err
	}
	out, err := os.CreateTemp(string(f), partialPrefix+"*")
	if err != nil {
		return File{}, err
	}
	defer os.Remove(out.Name())

	file := File{Header: header, Saved: time.Now()}
	file.Title = cmp.Or(opening.Title, "Untitled conversation")
	file.Name = fmt.Sprintf("%s%s-%.64s%s",
		namePrefix, file.Saved.Format("20060102-150405.000"), url.PathEscape(header.Session), format.extension)
	file.Path = filepath.Join(string(f), file.Name)
	if err := errors.Join(export(bufio.NewWriterSize(out, 64<<10), format, file, path), out.Close()); err != nil {
		return File{}, err
	}
	return file, os.Rename(out.Name(), file.Path)
}

// exporter divides conversations into exchanges, each a prompt and all that follows it, for a page.
type exporter struct {
	page page
	torn int
}

func export(out *bufio.Writer, format format, file File, path string) error {
	header, err := json.Marshal(file.Header) // it escapes < and >, so nothing in it can end a comment
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "%s%s", format.marker, header)
	e := exporter{page: format.newPage(out)}
	e.page.begin(file)
	if err := e.conversation(path, ""); err != nil {
		return err
	}
	for _, agent := range transcript.Subagents(path) {
		// A subagent's report is in the conversation itself, so an unreadable one does not stop the rest.
		if e.conversation(agent.Path, "Subagent: ") != nil {
			e.torn++
		}
	}
	e.page.end(e.torn)
	return out.Flush()
}

func (e *exporter) conversation(path, titlePrefix string) error {
	reader, err := transcript.Open(path)
	if err != nil {
		return err
	}
	first := "Start"
	for entry := range reader.Entries() {
		if entry.Kind == transcript.Prompt {
			first = entry.Text.Line(transcript.TitleLength)
			break
		}
	}
	tornBefore := reader.Torn() // those lines are about to be counted again
	reader.Resume(0)
	begun, prompted := false, false
	for entry := range reader.Entries() {
		if entry.Text.Empty() && (entry.Kind == transcript.Thinking || entry.Kind == transcript.Reply) {
			continue
		}
		// What hooks say before the first prompt belongs to that prompt's exchange.
		prompt := entry.Kind == transcript.Prompt
		if !begun {
			e.page.exchange(titlePrefix + first)
		} else if prompt && prompted {
			e.page.exchange(titlePrefix + entry.Text.Line(transcript.TitleLength))
		}
		begun, prompted = true, prompted || prompt
		e.page.entry(entry)
	}
	e.torn += reader.Torn() - tornBefore
	return reader.Close()
}
