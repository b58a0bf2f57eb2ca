// Package memory makes notes, Claude's memory files, Markdown documents and archived conversations
// searchable. The files are the truth: each search first brings its index up to date with them.
package memory

import (
	"os"
	"os/exec"
	"syscall"

	"github.com/buildtrim/buildtrim/modules/hook/claude"
	"github.com/buildtrim/buildtrim/modules/hook/companion"
	"github.com/buildtrim/buildtrim/modules/hook/companion/archive"
)

// Name is what users enable the companion by.
const Name = "memory"

const hint = "`buildtrim search WORDS` finds notes, memory files, documents, earlier conversations and builds; " +
	"`buildtrim memory get ID` prints a result."

// Companion is the memory companion.
type Companion struct{}

// About implements companion.Companion.
func (Companion) About() companion.About {
	return companion.About{
		Name:    Name,
		Summary: "search also covers notes, memory files, documents and archives",
		Events:  []claude.Subscription{{Event: claude.SessionStart}},
	}
}

// Handle implements companion.Companion.
func (Companion) Handle(_ companion.Env, event *claude.Event) (claude.Reply, error) {
	reply := claude.Reply{Context: hint}
	if event.Source == "resume" { // the conversation holds the line already
		reply = claude.Reply{}
	}
	return reply, indexInBackground(archive.Project(event))
}

// indexInBackground spares the agent's first search the wait. In the sandbox that search could not keep
// what it indexed, while a hook runs outside.
func indexInBackground(project string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	cmd := exec.Command(self, "memory", "index")
	cmd.Dir, cmd.SysProcAttr = project, &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		return err
	}
	return cmd.Process.Release()
}

// Switch deletes the index when the companion is switched off, since nothing would then take deleted
// files out of it. Notes stay. It implements companion.Switcher.
func (Companion) Switch(env companion.Env, on bool) (string, error) {
	if on {
		return "", nil
	}
	return "", Library{Env: env}.removeIndex()
}

// Library is all that can be searched from one project.
type Library struct {
	companion.Env
	Project string
}

func (l Library) dir() string { return l.Root.Join("memory") }
