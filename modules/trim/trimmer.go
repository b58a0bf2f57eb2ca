package trim

import (
	"io"
	"regexp"
	"slices"

	"github.com/buildtrim/buildtrim/modules/trim/format"
	"github.com/buildtrim/buildtrim/modules/trim/internal/apple"
	"github.com/buildtrim/buildtrim/modules/trim/internal/ci"
	"github.com/buildtrim/buildtrim/modules/trim/internal/engine"
	"github.com/buildtrim/buildtrim/modules/trim/internal/formats"
	"github.com/buildtrim/buildtrim/modules/trim/internal/lines"
)

// SmallOutput is the size in bytes under which a digest saves nothing. Callers pass such output as it is.
const SmallOutput = 1000

// Format recognises one tool's output. Package [format] tells how to write one.
type Format = format.Format

// Options describe a build. All are optional.
type Options struct {
	// Argv is the command, after wrappers such as env and timeout.
	Argv []string
	// Dir is the absolute path of the directory where the build ran.
	Dir string
	// Base is the reader's directory, to which paths are made relative. It defaults to Dir.
	Base string
	// Keep selects lines that a digest always shows, and Drop lines that it never does. Keep wins.
	Keep, Drop []*regexp.Regexp
	// Formats come before the built-in ones, in the order that [format.Spec] describes. Their values must not be
	// shared between Trimmers.
	Formats []Format
}

// Trimmer reads a build's output. It is not safe for concurrent use.
type Trimmer struct {
	engine    *engine.Engine
	detection Detection
	paths     engine.Paths
}

// New returns a Trimmer for one build.
func New(o Options) *Trimmer {
	return newTrimmer(o, slices.Concat(o.Formats, formats.All(), apple.All(), []Format{new(ci.Job)}))
}

func newTrimmer(o Options, all []Format) *Trimmer {
	t := &Trimmer{paths: engine.NewPaths(o.Dir, o.Base)}
	if len(o.Argv) > 0 {
		t.detection = Detect(o.Argv)
	}
	t.engine = engine.New(engine.Config{
		Formats: all,
		Command: format.Command{Argv: o.Argv, Tool: t.detection.Tool, WantsOutput: t.detection.WantsOutput},
		Paths:   t.paths,
		Keep:    o.Keep,
		Drop:    o.Drop,
	})
	return t
}

// Write reads more output. It never fails.
func (t *Trimmer) Write(p []byte) (int, error) {
	t.engine.Write(p)
	return len(p), nil
}

// ReadFrom reads r to its end, as io.Copy would. It is faster on a large log, since it calls r from a second
// goroutine. The error is r's.
func (t *Trimmer) ReadFrom(r io.Reader) (int64, error) { return t.engine.ReadFrom(r) }

// Report describes the output so far, with the verdict [Running]. It does not disturb the stream.
func (t *Trimmer) Report() *Report {
	return t.summarise(Exit{}, true)
}

// Finish ends the stream and describes it. Any exit status but 0 is a failure.
func (t *Trimmer) Finish(exit Exit) *Report {
	t.engine.Flush()
	return t.summarise(exit, false)
}

// Faults returns the panics of formats. Each was switched off, and the rest of the log read without it.
// [Report.Notes] tells the reader so.
func (t *Trimmer) Faults() []error { return t.engine.Faults() }

// Plain returns a line of a log without colour codes, overwritten progress, control characters and invalid
// UTF-8. It does not mask secrets.
func Plain(line []byte) string {
	return lines.Printable(string(lines.AppendPlain(nil, line)))
}
