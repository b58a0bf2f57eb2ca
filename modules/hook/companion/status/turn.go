package status

import (
	"errors"
	"io/fs"
	"os"
	"strings"
	"time"

	"github.com/buildtrim/buildtrim/modules/hook/companion"
	"github.com/buildtrim/buildtrim/modules/hook/transcript"
)

const (
	// maxCatchUp is the most of a transcript that one line reads.
	maxCatchUp = 2 << 20
	// abandoned is the silence after which an open turn is taken for one whose client was killed.
	abandoned = time.Hour
)

// turn is the latest turn in a transcript. It is kept from line to line, so each reads only what is new.
type turn struct {
	Offset  int64     `json:"offset"`
	Started time.Time `json:"started,omitzero"`
	Last    time.Time `json:"last,omitzero"` // of its last step
	Open    bool      `json:"open"`
	In      int       `json:"in"`
	Out     int       `json:"out"`
	// Counted is the last request in In and Out. Each part of a message repeats its usage.
	Counted transcript.Usage `json:"counted"`
}

func latestTurn(env companion.Env, in input) (turn, error) {
	info, err := os.Stat(in.TranscriptPath)
	if errors.Is(err, fs.ErrNotExist) {
		return turn{}, nil // there is none before the first prompt
	}
	if err != nil {
		return turn{}, err
	}
	t := companion.Load[turn](env, name, in.SessionID)
	switch unread := info.Size() - t.Offset; {
	case unread == 0:
		return t, nil
	case unread < 0 || unread > maxCatchUp:
		t = turn{Offset: max(0, info.Size()-maxCatchUp)}
	}
	reader, err := transcript.Open(in.TranscriptPath)
	if err != nil {
		return t, err
	}
	reader.Resume(t.Offset)
	for entry := range reader.Entries() {
		t.add(entry)
	}
	t.Offset = reader.Offset()
	return t, errors.Join(reader.Close(), companion.Save(env, name, in.SessionID, t))
}

func (t *turn) add(entry transcript.Entry) {
	switch entry.Kind {
	case transcript.Prompt, transcript.Wake:
		if !entry.Queued {
			*t = turn{Started: entry.Time, Last: entry.Time, Open: true}
		}
		return
	case transcript.Compaction:
		return
	case transcript.Notice:
		if t.Open && endsTurn(entry.Text.Line(100)) {
			t.Last, t.Open = entry.Time, false
		}
		return
	}
	t.Last, t.Open = entry.Time, entry.Kind != transcript.Reply
	if entry.Usage.Message == "" {
		return
	}
	if entry.Usage.Message == t.Counted.Message {
		t.In, t.Out = t.In-t.Counted.Context, t.Out-t.Counted.Output
	}
	t.In, t.Out, t.Counted = t.In+entry.Usage.Context, t.Out+entry.Usage.Output, entry.Usage
}

// endsTurn knows the notices after which no reply comes: an interruption, or the output of the user's own command.
func endsTurn(notice string) bool {
	return strings.HasPrefix(notice, "[Request interrupted") || strings.HasPrefix(notice, "<local-command-std") ||
		strings.HasPrefix(notice, "<bash-std")
}

// took is the turn's length, so far if it is open.
func (t turn) took(now time.Time) time.Duration {
	if t.Open && now.Sub(t.Last) < abandoned {
		return now.Sub(t.Started)
	}
	return t.Last.Sub(t.Started)
}
