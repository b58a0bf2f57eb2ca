// Package status draws Claude Code's status line: the last build, the turn, the context and plan limits.
package status

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/buildtrim/buildtrim/modules/hook/claude"
	"github.com/buildtrim/buildtrim/modules/hook/claude/install"
	"github.com/buildtrim/buildtrim/modules/hook/companion"
)

const name = "status"

// Companion is status. The client runs its line as a command, so it needs no events.
type Companion struct{}

// About describes it.
func (Companion) About() companion.About {
	return companion.About{Name: name, Summary: "shows the last build, the turn, the context and plan limits in the status line"}
}

// Handle has nothing to do.
func (Companion) Handle(companion.Env, *claude.Event) (claude.Reply, error) {
	return claude.Reply{}, nil
}

// Switch adds or removes the status line.
func (Companion) Switch(env companion.Env, on bool) (string, error) {
	err := install.SetStatusLine(env.Root, on)
	if errors.Is(err, install.ErrOwnStatusLine) {
		return "You have a status line already, and it stays. To add buildtrim's, have yours pass its input to `buildtrim companion status`.", nil
	}
	return "", err
}

// input is what the client gives a status line command. Figures that it does not have are null or missing.
type input struct {
	SessionID      string `json:"session_id"`
	TranscriptPath string `json:"transcript_path"`
	ContextWindow  usage  `json:"context_window"`
	RateLimits     struct {
		FiveHour   usage `json:"five_hour"`
		SevenDay   usage `json:"seven_day"`
		SpendLimit usage `json:"spend_limit"`
	} `json:"rate_limits"`
}

type usage struct {
	Percent *float64 `json:"used_percentage"`
	// ResetsAt is in Unix seconds.
	ResetsAt float64 `json:"resets_at"`
}

// Line reads the client's input and returns the line. With an error it still returns the parts that it could make.
func Line(env companion.Env, from io.Reader) (string, error) {
	var in input
	if err := json.NewDecoder(from).Decode(&in); err != nil {
		if _, otherShape := errors.AsType[*json.UnmarshalTypeError](err); !otherShape {
			return "", fmt.Errorf("unreadable status line input: %w", err)
		}
	}
	builds, buildErr := env.Builds(in.SessionID, 1)
	latest, turnErr := latestTurn(env, in)
	return painter{env.Config.Status, time.Now()}.line(in, builds, latest), errors.Join(buildErr, turnErr)
}
