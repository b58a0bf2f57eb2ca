package history

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"unicode/utf8"
)

// An event is something that happened to a build outside its recorder. Events are appended to a file of
// their own, a line of JSON each, so that no two processes ever rewrite one record.
type event struct {
	// Digest is the digest that the agent got in place of output that had passed through.
	Digest string `json:"digest,omitempty"`
	// Told is text that the hook put before the agent.
	Told string `json:"told,omitempty"`
	// Read is how many characters the agent read back.
	Read int `json:"read,omitempty"`
	// Rerun says that the agent ran the same thing again, untrimmed.
	Rerun bool `json:"rerun,omitempty"`
}

func (f *folder) addEvent(id string, e event) error {
	line, err := encode(e)
	if err != nil {
		return err
	}
	return f.addEvents(id, line)
}

func (f *folder) addEvents(id string, lines []byte) error {
	if err := f.add(id+eventsExt, lines); err != nil {
		return err
	}
	return f.touch(id)
}

// touch asks the next Sync to look at a build again.
func (f *folder) touch(id string) error { return f.add(queued(id, newExt), nil) }

// applyEvents brings the build up to date with the files beside its record.
func (r record) applyEvents() {
	r.Pinned = !r.folder.spool && r.folder.has(r.ID+pinExt)
	data, _ := r.folder.read(r.ID+eventsExt, maxRecord)
	for line := range bytes.Lines(data) {
		var e event
		if json.Unmarshal(line, &e) != nil {
			continue
		}
		if e.Digest != "" {
			r.Shown, r.Passthrough = e.Digest, false
		}
		if e.Told != "" {
			r.appendShown(e.Told)
		}
		if e.Read > 0 {
			r.Reads++
			r.ReadChars += e.Read
		}
		if e.Rerun {
			r.Reruns++
		}
	}
}

func (b *Build) appendShown(text string) {
	if b.Shown != "" && !strings.HasSuffix(b.Shown, "\n") {
		b.Shown += "\n"
	}
	b.Shown += text
}

// SetShown records that the agent got the build's digest after all, from the last stage of its pipeline.
func (s *Store) SetShown(b *Build, digest string) {
	b.Shown, b.Passthrough = digest, false
	s.noteEvent(b.ID, event{Digest: digest})
}

// NoteRead records that the agent read text back from a build, which counts against the savings.
func (s *Store) NoteRead(id, text string) {
	s.noteEvent(id, event{Read: utf8.RuneCountInString(text)})
}

// NoteRerun records that a session ran something again with "# no-trim", against its last captured run of
// the same selection in the same directory.
func (s *Store) NoteRerun(session, selection, dir string) {
	const lookBack = 10
	builds, _ := s.Recent(session, lookBack)
	for _, b := range builds {
		if strings.HasPrefix(b.Key, runKey(dir, selection)) { // the rerun's variables are not known here
			s.noteEvent(b.ID, event{Rerun: true})
			return
		}
	}
}

// noteEvent records an event beside the build or, from inside the sandbox, in the spool.
func (s *Store) noteEvent(id string, e event) {
	all := s.folders()
	defer all.close()
	r, err := all.find(id)
	if err != nil || r.folder.addEvent(id, e) == nil {
		return
	}
	f, err := s.write(func(f *folder) error { return f.addEvent(id, e) })
	if err != nil {
		s.Fault(fmt.Errorf("updating build %s: %w", id, err))
		return
	}
	f.close()
}
