// Package archive saves a conversation before it is compacted, and carries a handover note from one
// conversation to the next.
package archive

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/buildtrim/buildtrim/modules/hook/claude"
	"github.com/buildtrim/buildtrim/modules/hook/companion"
	"github.com/buildtrim/buildtrim/modules/hook/history"
	"github.com/buildtrim/buildtrim/modules/hook/internal/atomicfile"
)

// flushWait lets the client catch up. It writes the transcript about every 100 ms and not before it calls
// the hook, so the tool result that set off a compaction is not there yet.
const flushWait = 300 * time.Millisecond

// Companion is the archive companion.
type Companion struct{}

// About implements companion.Companion.
func (Companion) About() companion.About {
	return companion.About{
		Name:    "archive",
		Summary: "saves the conversation before a compaction; adds /handover",
		Events: []claude.Subscription{
			{Event: claude.PreCompact},
			{Event: claude.SessionStart, Matcher: "startup|clear|compact"},
			{Event: claude.Stop},
		},
	}
}

// Handle implements companion.Companion.
func (Companion) Handle(env companion.Env, event *claude.Event) (claude.Reply, error) {
	switch {
	case event.Name == claude.PreCompact:
		return beforeCompaction(env, event)
	case event.Name == claude.Stop:
		return keepHandover(env, event)
	case event.Source == "compact":
		return afterCompaction(env, event), nil
	default:
		return offerHandover(env, event)
	}
}

// Project returns the project that an event's conversation belongs to. The agent may have left the
// directory where the client started, so that one counts where the client names it.
func Project(event *claude.Event) string {
	return history.Project(cmp.Or(os.Getenv("CLAUDE_PROJECT_DIR"), event.Cwd))
}

// pending is what the agent is to be told after a compaction. It is worked out along with the export, since
// going through a long conversation's builds takes more time than any other event may.
type pending struct {
	Message, Failing string
	// Builds is the lastBuilds for which Failing holds.
	Builds string
}

func pendingFile(env companion.Env, event *claude.Event) string {
	return env.Root.Join("compacting", url.PathEscape(event.SessionID+"+"+event.AgentID))
}

func beforeCompaction(env companion.Env, event *claude.Event) (claude.Reply, error) {
	// A compaction that was cancelled left its message behind.
	if err := os.Remove(pendingFile(env, event)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return claude.Reply{}, err
	}
	settings := env.Config.Archive
	if !strings.EqualFold(settings.Trigger, "both") && !strings.EqualFold(settings.Trigger, event.Trigger) {
		return claude.Reply{}, nil
	}
	time.Sleep(flushWait)
	file, err := save(env, event.TranscriptPath, Header{Session: event.SessionID, Project: Project(event), Trigger: event.Trigger})
	if err != nil {
		return claude.Reply{User: "buildtrim could not archive this conversation: " + err.Error()}, err
	}
	message := strings.NewReplacer(
		"{export_path}", file.Path,
		"{session_id}", file.Session,
		"{timestamp}", file.Saved.Format(time.RFC3339),
	).Replace(settings.Template)
	data, err := json.Marshal(pending{Message: message, Builds: lastBuilds(env, event.SessionID), Failing: failingBuilds(env, event.SessionID)})
	return claude.Reply{}, errors.Join(err, atomicfile.Write(pendingFile(env, event), data, 0o600))
}

func afterCompaction(env companion.Env, event *claude.Event) claude.Reply {
	var p pending
	if data, err := os.ReadFile(pendingFile(env, event)); err == nil { // there is none if nothing was saved
		_ = json.Unmarshal(data, &p)
		_ = os.Remove(pendingFile(env, event))
	}
	if p.Builds != lastBuilds(env, event.SessionID) {
		p.Failing = failingBuilds(env, event.SessionID)
	}
	return claude.Reply{Context: strings.TrimSpace(p.Message + "\n" + p.Failing)}
}
