// Package notify shows a desktop notification when something long ends or the agent waits for approval.
package notify

import (
	"cmp"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"time"

	"github.com/buildtrim/buildtrim/modules/hook/claude"
	"github.com/buildtrim/buildtrim/modules/hook/companion"
)

const (
	name = "notify"
	// stopFailure takes the place of Stop when a turn ends on an API error.
	stopFailure = "StopFailure"
)

// Companion is notify.
type Companion struct{}

// state is what it remembers of a conversation.
type state struct {
	TurnStarted time.Time        `json:"turn_started,omitzero"`
	Cursor      companion.Cursor `json:"cursor"`
}

// About describes it.
func (Companion) About() companion.About {
	return companion.About{
		Name:    name,
		Summary: "shows a desktop notification when a long turn or build ends, or approval is needed",
		Events: []claude.Subscription{
			{Event: claude.UserPromptSubmit},
			{Event: claude.Stop},
			{Event: stopFailure},
			{Event: claude.PostToolUse, Matcher: "Bash"},
			{Event: claude.PostToolUseFailure, Matcher: "Bash"},
			{Event: claude.Notification, Matcher: "permission_prompt|worker_permission_prompt|elicitation_dialog"},
		},
	}
}

// Switch warns when this machine has nothing to show a notification with.
func (Companion) Switch(_ companion.Env, on bool) (string, error) {
	program := notifier(runtime.GOOS, "", "", false)[0]
	if _, err := exec.LookPath(program); on && err != nil {
		return "Nothing will be shown until " + program + " is installed.", nil
	}
	return "", nil
}

// Handle sends the notifications that are due. It never says anything to the agent.
func (Companion) Handle(env companion.Env, event *claude.Event) (claude.Reply, error) {
	messages, err := due(env, event)
	title := "Claude Code: " + filepath.Base(event.Cwd)
	for _, message := range messages {
		err = errors.Join(err, send(companion.Brief(title), companion.Brief(message), env.Config.Notify.Sound))
	}
	return claude.Reply{}, err
}

// due returns the messages that an event calls for.
func due(env companion.Env, event *claude.Event) ([]string, error) {
	if event.Name == claude.Notification {
		return []string{cmp.Or(event.Message, "Waiting for your approval")}, nil
	}
	long := time.Duration(env.Config.Notify.AfterSeconds) * time.Second
	before := companion.Load[state](env, name, event.SessionID)
	s := before
	builds, err := s.Cursor.Next(env, event.SessionID)
	if event.Name == claude.UserPromptSubmit {
		if s.TurnStarted.IsZero() {
			builds = nil // they ended before notify was on
		}
		s.TurnStarted = time.Now()
	}
	var messages []string
	for _, b := range builds {
		if b.Duration() > long {
			messages = append(messages, b.Report.Headline())
		}
	}
	if event.Name == claude.Stop && !env.SentBack || event.Name == stopFailure {
		messages = append(messages, s.endTurn(event, long)...)
	}
	if s != before {
		err = errors.Join(err, companion.Save(env, name, event.SessionID, s))
	}
	return messages, err
}

func (s *state) endTurn(event *claude.Event, long time.Duration) []string {
	took := time.Since(s.TurnStarted)
	if s.TurnStarted.IsZero() || took <= long {
		return nil
	}
	outcome := "Finished"
	if event.Name == stopFailure {
		outcome = "Stopped on an error"
	}
	return []string{fmt.Sprintf("%s after %s. %s", outcome, took.Round(time.Second), cmp.Or(event.LastAssistantMessage, event.Error))}
}
