package history

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"syscall"
)

// A log's line index holds, for each whole block of the log, the number of newlines up to the block's end, as
// eight bytes, little-endian. A log of less than one block has none.
const (
	lineBlock     = megabyte
	lineEntrySize = 8
)

// logWriter writes a log, up to a limit, and its line index.
type logWriter struct {
	id       string
	dir      *folder
	file     *os.File
	limit    int64
	size     int64
	newlines uint64
	noIndex  bool // an entry could not be written, so later ones would be misplaced
	loss     string
}

// Write adds to the log. It never fails: at the size limit or on a full disk the log stops growing.
func (w *logWriter) Write(p []byte) (int, error) {
	if w.loss != "" {
		return len(p), nil
	}
	n, err := w.file.Write(p[:min(int64(len(p)), w.limit-w.size)])
	w.count(p[:n])
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		w.loss = fmt.Sprintf("The log is cut short: %v.", pathErr.Err)
	} else if n < len(p) {
		w.loss = fmt.Sprintf("The log stops after line %d: it is capped at %d MB (max_log_mb).", w.newlines, w.limit/megabyte)
	}
	return len(p), nil
}

// Loss returns a note for the digest if the log lacks some of the output, or else "".
func (w *logWriter) Loss() string { return w.loss }

func (w *logWriter) count(p []byte) {
	for len(p) > 0 {
		n := min(len(p), int(lineBlock-w.size%lineBlock))
		w.newlines += uint64(bytes.Count(p[:n], []byte{'\n'}))
		w.size += int64(n)
		p = p[n:]
		if w.size%lineBlock == 0 && !w.noIndex {
			w.noIndex = w.dir.add(w.id+linesExt, binary.LittleEndian.AppendUint64(nil, w.newlines)) != nil
		}
	}
}

// shrink cuts the log to the given size if it can, and returns the size that it has.
func (w *logWriter) shrink(size int64) int64 {
	if w.file.Truncate(size) == nil {
		w.size = size
	}
	return w.size
}

func (w *logWriter) close() error {
	// A child between fork and exec shares the descriptor, and would keep the lock past Close.
	_ = syscall.Flock(int(w.file.Fd()), syscall.LOCK_UN)
	return w.file.Close()
}
