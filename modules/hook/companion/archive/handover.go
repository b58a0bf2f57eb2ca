package archive

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/buildtrim/buildtrim/modules/hook/claude"
	"github.com/buildtrim/buildtrim/modules/hook/companion"
	"github.com/buildtrim/buildtrim/modules/hook/internal/atomicfile"
	"github.com/buildtrim/buildtrim/modules/trim"
)

const (
	// handoverTitle is the heading by which a reply is known for a handover note. The note travels as the
	// agent's reply because a tool call would need the user's approval, and could not write from the sandbox.
	handoverTitle = "Handover note"
	// maxOffered keeps an offer under the 10,000 characters of a hook's context that the client shows.
	maxOffered = 9000
)

// handoverFiles returns where the note of an event's project waits, and where it stays once offered.
func handoverFiles(env companion.Env, event *claude.Event) (waiting, offered string) {
	sum := sha256.Sum256([]byte(Project(event)))
	name := env.Root.Join("handover", fmt.Sprintf("%x", sum[:8]))
	return name + ".waiting.md", name + ".md"
}

// handoverNote returns what follows the note's heading, if that is the first heading in the reply and is
// not quoted in a code block.
func handoverNote(reply string) string {
	for line := range strings.Lines(reply) {
		reply = reply[len(line):]
		if !strings.HasPrefix(line, "#") && !strings.HasPrefix(line, "```") {
			continue
		}
		title, _, _ := strings.Cut(line, ":")
		if strings.EqualFold(strings.Trim(title, "#* \t\r\n"), handoverTitle) {
			return strings.TrimSpace(reply)
		}
		break
	}
	return ""
}

func keepHandover(env companion.Env, event *claude.Event) (claude.Reply, error) {
	note := handoverNote(event.LastAssistantMessage)
	if note == "" {
		return claude.Reply{}, nil
	}
	// The builds come first, so that a note which is too long to offer whole does not push them out.
	note = strings.TrimSpace(failingBuilds(env, event.SessionID) + "\n\n" + trim.Mask(note))
	waiting, _ := handoverFiles(env, event)
	if err := atomicfile.Write(waiting, []byte(note+"\n"), 0o600); err != nil {
		return claude.Reply{User: "buildtrim could not save the handover note: " + err.Error()}, err
	}
	return claude.Reply{User: "buildtrim saved the handover note for the next conversation in this project."}, nil
}

func offerHandover(env companion.Env, event *claude.Event) (claude.Reply, error) {
	waiting, offered := handoverFiles(env, event)
	// Of conversations that start together, the one whose rename succeeds gets the note.
	err := os.Rename(waiting, offered)
	if errors.Is(err, fs.ErrNotExist) {
		return claude.Reply{}, nil
	}
	info, statErr := os.Stat(offered)
	data, readErr := os.ReadFile(offered)
	if err := errors.Join(err, statErr, readErr); err != nil {
		return claude.Reply{}, err
	}
	note := string(data)
	if len(note) > maxOffered {
		note = strings.ToValidUTF8(note[:maxOffered], "") + "\n[The rest is in " + offered + "]"
	}
	written := info.ModTime().Format("2006-01-02 15:04")
	return claude.Reply{
		Context: "An earlier conversation in this project left this handover note on " + written +
			". Use it if the user takes up that work.\n\n" + note,
		User: "buildtrim gave the agent the handover note of " + written + ": " + offered,
	}, nil
}
