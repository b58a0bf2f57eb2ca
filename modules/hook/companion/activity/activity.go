// Package activity tells what an agent did in a conversation, from its transcript, for the dashboard.
package activity

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/buildtrim/buildtrim/modules/hook/claude"
	"github.com/buildtrim/buildtrim/modules/hook/companion"
	"github.com/buildtrim/buildtrim/modules/hook/companion/archive"
	"github.com/buildtrim/buildtrim/modules/hook/companion/guard"
	"github.com/buildtrim/buildtrim/modules/hook/history"
	"github.com/buildtrim/buildtrim/modules/hook/transcript"
)

// Name is what users enable the companion by.
const Name = "activity"

// ErrNotFound says that there is no conversation with that id.
var ErrNotFound = transcript.ErrNotFound

// Companion is the activity companion. It needs no hook: the dashboard reads transcripts when asked.
type Companion struct{}

// About implements companion.Companion.
func (Companion) About() companion.About {
	return companion.About{Name: Name, Summary: "a dashboard page for each conversation"}
}

// Handle implements companion.Companion.
func (Companion) Handle(companion.Env, *claude.Event) (claude.Reply, error) {
	return claude.Reply{}, nil
}

// Summary names a conversation.
type Summary struct {
	// ID is the session id, which its builds carry too.
	ID string `json:"id"`
	// Title is the start of the first prompt.
	Title   string    `json:"title"`
	Dir     string    `json:"dir"`
	Branch  string    `json:"branch"`
	Started time.Time `json:"started"`
	Updated time.Time `json:"updated"`
}

// Conversation is what happened in one conversation. Its text is masked.
type Conversation struct {
	Summary
	Model string `json:"model"`
	Turns []Turn `json:"turns"`
	// Tools, most used first, and Files, most edited first, include what subagents did.
	Tools     []Tool     `json:"tools"`
	Files     []File     `json:"files"`
	Tasks     []Task     `json:"tasks"`
	Subagents []Subagent `json:"subagents"`
	// Context is the tokens of the latest request, and PeakContext those of the largest.
	Context     int            `json:"context"`
	PeakContext int            `json:"peak_context"`
	Compactions []Compaction   `json:"compactions"`
	Blocks      []guard.Block  `json:"blocks"`
	Archives    []archive.File `json:"archives"`
	// Unreadable counts the transcript's torn lines.
	Unreadable int `json:"unreadable"`
}

// Turn is a prompt and the agent's work on it.
type Turn struct {
	Prompt   string        `json:"prompt"`
	Started  time.Time     `json:"started"`
	Duration time.Duration `json:"duration_ns"`
	Calls    int           `json:"calls"`
	// Context is the tokens of the turn's last request, and Output the tokens that the agent wrote in all.
	Context int `json:"context"`
	Output  int `json:"output"`
}

// Tool counts the calls of one tool.
type Tool struct {
	Name   string `json:"name"`
	Calls  int    `json:"calls"`
	Failed int    `json:"failed"`
}

// File counts the reads and edits of one file that succeeded.
type File struct {
	Path  string `json:"path"`
	Reads int    `json:"reads"`
	Edits int    `json:"edits"`
}

// Task is an item of the agent's task list.
type Task struct {
	Subject string `json:"subject"`
	// Status is "pending", "in_progress" or "completed".
	Status string `json:"status"`

	id string
}

// Subagent is an agent that the conversation started.
type Subagent struct {
	Type        string        `json:"type"`
	Description string        `json:"description"`
	Started     time.Time     `json:"started"`
	Duration    time.Duration `json:"duration_ns"`
	Calls       int           `json:"calls"`
	Output      int           `json:"output"`
}

// Compaction is a point where the context was replaced by a summary.
type Compaction struct {
	Time    time.Time `json:"time"`
	Trigger string    `json:"trigger"`
	// Tokens is the size of the context before.
	Tokens int `json:"tokens"`
}

// List returns at most limit conversations, the latest to change first. It reads only the start of each.
func List(env companion.Env, limit int) ([]Summary, error) {
	summaries := []Summary{}
	var firstErr error
	for _, file := range transcript.All(env.Root) {
		if len(summaries) >= limit {
			break
		}
		if summary, err := summarize(file); err != nil {
			firstErr = cmp.Or(firstErr, err)
		} else if summary.Title != "" {
			summaries = append(summaries, summary)
		}
	}
	if len(summaries) == 0 {
		return summaries, firstErr
	}
	return summaries, nil
}

func summarize(file transcript.File) (Summary, error) {
	opening, err := transcript.ReadOpening(file.Path)
	return Summary{
		ID: file.ID, Title: opening.Title, Dir: opening.Dir, Branch: opening.Branch,
		Started: opening.Started, Updated: file.Updated,
	}, err
}

// Read returns the conversation with this id.
func (f *Follower) Read(env companion.Env, id string) (*Conversation, error) {
	file, err := transcript.Find(env.Root, id)
	if err != nil {
		return nil, err
	}
	if file.ID != id {
		return nil, fmt.Errorf("%w: %q", ErrNotFound, id)
	}
	c, err := f.tally(file.Path)
	if err != nil {
		return nil, err
	}
	if c.Summary, err = summarize(file); err != nil {
		return nil, err
	}
	// What other companions keep is an extra: the page stands without it.
	c.Blocks, _ = guard.Blocks(env.Root, id)
	if folder, err := archive.FolderOf(env, history.Project(c.Dir)); err == nil {
		c.Archives, _ = folder.List()
		c.Archives = slices.DeleteFunc(c.Archives, func(a archive.File) bool { return a.Session != id })
	}
	return c, nil
}
