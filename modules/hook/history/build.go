package history

import (
	"time"

	"github.com/buildtrim/buildtrim/modules/trim"
)

// Build is the record of one build. It is stored as ID.json beside ID.log.
type Build struct {
	// Format is the version of the record's layout.
	Format int    `json:"format"`
	ID     string `json:"id"`
	// Argv is the command that ran, and Command the same as one quoted line. Both are masked.
	Argv    []string `json:"argv"`
	Command string   `json:"command"`
	// Tool is the build tool's name, such as "xcodebuild".
	Tool string `json:"tool"`
	// Key is equal for runs of the same thing: worktree, tool, scheme, destination and selection.
	Key     string `json:"key"`
	Dir     string `json:"dir"`
	Project string `json:"project"`
	Branch  string `json:"branch,omitempty"`
	Commit  string `json:"commit,omitempty"`
	// Source identifies the state of the working tree, where that was found out in time.
	Source string `json:"source,omitempty"`
	// Environment is a hash of the build's variables.
	Environment string `json:"environment,omitempty"`
	// Session is the agent's conversation, if there was one.
	Session string    `json:"session,omitempty"`
	Started time.Time `json:"started"`
	Ended   time.Time `json:"ended,omitzero"`
	// Report is never nil in a Build that the Store returns.
	Report *trim.Report `json:"report,omitempty"`
	// Change compares the build with the last run of the same thing.
	Change *Change `json:"change,omitempty"`
	// Shown is the text that buildtrim put before the agent: the digest, then anything that the hook added.
	Shown string `json:"shown,omitempty"`
	// Passthrough says that the output went on unchanged (to a pipe or a file), so nothing was saved.
	Passthrough bool `json:"passthrough,omitempty"`
	// Call is set for a build that the prelude captured.
	Call *Call `json:"call,omitempty"`
	// LogBytes is the size of the log, which is less than the output if it was capped.
	LogBytes int64 `json:"log_bytes"`

	// The rest happens to a build after it is recorded, and is kept in files beside the record.

	Pinned bool `json:"pinned,omitempty"`
	// Reads counts the times that the agent read the build back with show, and ReadChars what it read.
	Reads     int `json:"reads,omitempty"`
	ReadChars int `json:"read_chars,omitempty"`
	// Reruns counts the times that the agent ran the same thing again, untrimmed.
	Reruns int `json:"reruns,omitempty"`
}

// recordFormat is the version of the record's layout that this program writes.
const recordFormat = 1

// Running reports whether the build has yet to end.
func (b *Build) Running() bool { return b.Ended.IsZero() }

// Duration is how long the build ran, or has run so far.
func (b *Build) Duration() time.Duration {
	if b.Running() {
		return max(time.Since(b.Started), 0)
	}
	return max(b.Ended.Sub(b.Started), 0)
}

// Call is the agent's tool call that a build belongs to. One call may hold several builds.
type Call struct {
	// ID is shared by the builds of one call.
	ID string `json:"id"`
	// Line is a hash of the call's command line, by which the post-command hook finds its builds.
	Line string `json:"line"`
	// Dir is where the call's shell started.
	Dir string `json:"dir"`
	// Started is when the call's shell started.
	Started time.Time `json:"started"`
}

// Change is the difference between a build and the last run of the same thing.
type Change struct {
	// Previous is the id of that run.
	Previous     string `json:"previous"`
	New          int    `json:"new"`
	StillFailing int    `json:"still_failing"`
	// Fixed names the problems that are known to be gone.
	Fixed []string `json:"fixed,omitempty"`
	// Flaky names the tests that passed in this run and had failed on the same source.
	Flaky []string `json:"flaky,omitempty"`
	// Streak counts the runs in a row, this one included, that failed in the same way.
	Streak int `json:"streak,omitempty"`
}
