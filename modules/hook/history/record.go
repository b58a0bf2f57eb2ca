package history

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"syscall"

	"github.com/buildtrim/buildtrim/modules/shell"
	"github.com/buildtrim/buildtrim/modules/trim"
)

// killedStatus is the exit status given to a build whose recorder died: that of SIGKILL, the one signal
// that the recorder cannot answer.
const killedStatus = 128 + int(syscall.SIGKILL)

// A record is a build as it was found in a folder.
type record struct {
	*Build
	folder *folder
	// unfinished says that the recorder has not written its last word, so the Report holds only a verdict.
	unfinished bool
}

// find returns the build with the given id, with all that has happened to it since.
func (all folders) find(id string) (record, error) {
	// Twice, because a build can move from a spool to the logs folder between the looks at the two.
	for range min(len(all), 2) {
		for _, f := range all {
			r, err := f.load(id)
			if errors.Is(err, ErrNotFound) {
				continue
			}
			if err == nil {
				r.applyEvents()
			}
			return r, err
		}
	}
	return record{}, notFound(id)
}

// load reads a build's record as the recorder left it.
func (f *folder) load(id string) (record, error) {
	if !validID(id) {
		return record{}, notFound(id)
	}
	if b, err := f.decode(id, id+recordExt); !errors.Is(err, ErrNotFound) {
		return record{Build: b, folder: f}, err
	}
	b, startErr := f.decode(id, queued(id, newExt))
	log, err := f.open(id+logExt, os.O_RDONLY)
	if err != nil {
		return record{}, notFound(id)
	}
	defer log.Close()
	info, err := log.Stat()
	if err != nil {
		return record{}, err
	}
	alive := held(log)
	// The recorder may have finished since the first look.
	if b, err := f.decode(id, id+recordExt); err == nil {
		return record{Build: b, folder: f}, nil
	}
	if startErr != nil {
		return record{}, startErr
	}
	b.LogBytes = info.Size()
	b.Report = &trim.Report{Verdict: trim.Running, Problems: []trim.Problem{}}
	if !alive {
		b.Ended = info.ModTime()
		b.Report.Verdict = trim.Interrupted
		b.Report.Exit = trim.Exit{Code: killedStatus, Interrupted: true, Duration: b.Duration()}
	}
	return record{Build: b, folder: f, unfinished: true}, nil
}

// held reports whether a recorder holds the lock on a log. The kernel frees the lock when its holder dies,
// and unlike a process id it means the same on both sides of the sandbox.
func held(log *os.File) bool {
	return errors.Is(syscall.Flock(int(log.Fd()), syscall.LOCK_SH|syscall.LOCK_NB), syscall.EWOULDBLOCK)
}

// decode reads one record file. A damaged one counts as missing.
func (f *folder) decode(id, name string) (*Build, error) {
	data, err := f.read(name, maxRecord)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, notFound(id)
	}
	if err != nil {
		return nil, err
	}
	var b Build
	if json.Unmarshal(data, &b) != nil || b.ID != id {
		return nil, notFound(id)
	}
	if name == id+recordExt && (b.Report == nil || b.Running()) {
		return nil, notFound(id)
	}
	b.Pinned, b.Reads, b.ReadChars, b.Reruns = false, 0, 0, 0
	return &b, nil
}

// save writes a record file.
func (f *folder) save(name string, b *Build) error {
	data, err := encode(b)
	if err != nil {
		return err
	}
	return f.replace(name, data)
}

// encode returns v as one line of JSON.
func encode(v any) ([]byte, error) {
	var buf bytes.Buffer
	enc := json.NewEncoder(&buf)
	enc.SetEscapeHTML(false)
	err := enc.Encode(v)
	return buf.Bytes(), err
}

// complete returns a record's build, with a Report made from the log if the recorder has not written one.
func (s *Store) complete(r record) *Build { return s.completeFrom(r, s.maxLog()) }

func (s *Store) completeFrom(r record, limit int64) *Build {
	if !r.unfinished {
		return r.Build
	}
	options := trim.Options{Argv: shell.Unwrap(r.Argv).Argv, Dir: r.Dir}
	options.Keep, options.Drop = s.cfg.Patterns()
	if r.Call != nil {
		options.Base = r.Call.Dir
	}
	trimmer := trim.New(options)
	if log, err := r.folder.open(r.ID+logExt, os.O_RDONLY); err == nil {
		_, _ = io.CopyN(trimmer, log, min(r.LogBytes, limit)) // what can be read is still worth a Report
		_ = log.Close()
	}
	if r.Running() {
		r.Report = trimmer.Report()
		r.Report.Exit.Duration = r.Duration()
	} else {
		r.Report = trimmer.Finish(r.Report.Exit)
	}
	return r.Build
}
