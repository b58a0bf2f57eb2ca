package capture

import (
	"bytes"
	"cmp"
	"io"
	"sync"

	"github.com/buildtrim/buildtrim/modules/trim"
)

// backlog is how many chunks of output may wait for the trimmer.
const backlog = 8

// recorder writes the build's output to the log, and trims it on another core meanwhile.
type recorder struct {
	log         io.Writer
	writing     sync.Mutex
	queue, free chan []byte
	trimmed     chan struct{}

	trimming sync.Mutex
	trimmer  *trim.Trimmer
	// name is what Reports call the build. The trimmer does not know the commands that the settings add.
	name string
}

func newRecorder(log io.Writer, trimmer *trim.Trimmer, name string) *recorder {
	r := &recorder{
		log: log, trimmer: trimmer, name: name,
		queue: make(chan []byte, backlog), free: make(chan []byte, backlog), trimmed: make(chan struct{}),
	}
	for range backlog {
		r.free <- nil
	}
	go func() {
		defer close(r.trimmed)
		for chunk := range r.queue {
			r.trimming.Lock()
			_, _ = r.trimmer.Write(chunk)
			r.trimming.Unlock()
			r.free <- chunk
		}
	}()
	return r
}

func (r *recorder) Write(p []byte) (int, error) {
	r.writing.Lock()
	defer r.writing.Unlock()
	r.queue <- append((<-r.free)[:0], p...)
	return r.log.Write(p)
}

// snapshot returns the Report so far.
func (r *recorder) snapshot() *trim.Report {
	r.trimming.Lock()
	defer r.trimming.Unlock()
	return r.named(r.trimmer.Report())
}

// finish returns the final Report. Nothing may be written afterwards.
func (r *recorder) finish(exit trim.Exit) *trim.Report {
	close(r.queue)
	<-r.trimmed
	return r.named(r.trimmer.Finish(exit))
}

func (r *recorder) named(report *trim.Report) *trim.Report {
	report.Command = cmp.Or(r.name, report.Command)
	return report
}

// wholeLines passes on whole lines only, so that two outputs which share a log do not tear each other's.
type wholeLines struct {
	to   io.Writer
	rest []byte
}

func (w *wholeLines) Write(p []byte) (int, error) {
	end := bytes.LastIndexByte(p, '\n') + 1
	if len(w.rest)+len(p)-end > chunkSize {
		end = len(p)
	}
	switch {
	case end == 0:
	case len(w.rest) == 0:
		_, _ = w.to.Write(p[:end])
	default:
		w.rest = append(w.rest, p[:end]...)
		w.flush()
	}
	w.rest = append(w.rest, p[end:]...)
	return len(p), nil
}

func (w *wholeLines) flush() {
	if len(w.rest) > 0 {
		_, _ = w.to.Write(w.rest)
		w.rest = w.rest[:0]
	}
}
