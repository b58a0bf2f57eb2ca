// Package nudge speaks up when the agent goes round in circles or stops too early.
package nudge

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/buildtrim/buildtrim/modules/hook/claude"
	"github.com/buildtrim/buildtrim/modules/hook/companion"
	"github.com/buildtrim/buildtrim/modules/hook/history"
)

const name = "nudge"

// Companion is nudge.
type Companion struct{}

// state is what it remembers of a conversation.
type state struct {
	Cursor    companion.Cursor `json:"cursor"`
	Tracks    []track          `json:"tracks,omitempty"`    // the latest last
	FirstEdit time.Time        `json:"first_edit,omitzero"` // in this turn
	SentBack  bool             `json:"sent_back"`           // at the last Stop
}

// About describes it.
func (Companion) About() companion.About {
	return companion.About{
		Name:    name,
		Summary: "points out a repeated failure, and sends back a turn that ends too early",
		Events: []claude.Subscription{
			{Event: claude.UserPromptSubmit},
			{Event: claude.PostToolUse, Matcher: "Bash|Write|Edit|MultiEdit|NotebookEdit"},
			{Event: claude.PostToolUseFailure, Matcher: "Bash"},
			{Event: claude.Stop},
		},
	}
}

// Handle follows the conversation and replies when there is something to say.
func (Companion) Handle(env companion.Env, event *claude.Event) (reply claude.Reply, err error) {
	s := companion.Load[state](env, name, event.SessionID)
	before := s
	var ended []*history.Build
	if event.ToolName == "" || event.ToolName == "Bash" {
		ended, err = s.Cursor.Next(env, event.SessionID)
	}
	for _, b := range ended {
		s.follow(b)
	}
	switch {
	case event.Name == claude.UserPromptSubmit:
		s.FirstEdit, s.SentBack = time.Time{}, false
		for i := range s.Tracks {
			s.Tracks[i].Inherited = s.Tracks[i].Failing
		}
	case event.Name == claude.Stop:
		if !s.SentBack && !event.StopHookActive {
			reply.Continue = s.unfinished(event.LastAssistantMessage)
		}
		s.SentBack = reply.Continue != ""
	case event.ToolName == "Bash":
		reply.Context = repeated(ended, env.Config.Nudge.Repeats)
	case s.FirstEdit.IsZero():
		s.FirstEdit = time.Now()
	}
	if event.Name != claude.UserPromptSubmit && s.Cursor == before.Cursor && s.FirstEdit.Equal(before.FirstEdit) && s.SentBack == before.SentBack {
		return reply, err
	}
	if err := companion.Save(env, name, event.SessionID, s); err != nil {
		return claude.Reply{}, err // what it cannot remember saying, it might say for ever
	}
	return reply, err
}

// repeated remarks on the last of the builds that has failed the same way too often and not run since.
func repeated(builds []*history.Build, repeats int) string {
	for i, b := range slices.Backward(builds) {
		rerun := slices.ContainsFunc(builds[i+1:], func(later *history.Build) bool { return later.Key == b.Key })
		if !rerun && b.Change != nil && b.Change.Streak >= repeats {
			return fmt.Sprintf("buildtrim nudge: `%s` has failed the same way %d times running. Before you run it again, "+
				"reread the error (buildtrim show %s), check what you assume about its cause, and try another approach.",
				companion.Brief(b.Command), b.Change.Streak, b.ID)
		}
	}
	return ""
}

// unfinished gives the reason to send a turn back, or "".
func (s *state) unfinished(lastMessage string) string {
	var failing []string
	for _, t := range s.Tracks {
		if t.broken() {
			failing = append(failing, fmt.Sprintf("`%s` (buildtrim show %s)", t.Command, t.ID))
		}
	}
	switch {
	case len(failing) > 0:
		return "buildtrim nudge: a build that broke during this turn is still failing: " + strings.Join(failing, ", ") +
			". Fix it and run it again, or tell the user plainly that it fails and why."
	case vagueOffer(lastMessage):
		return "buildtrim nudge: you ended on an open offer. If that work is part of what the user asked for, do it now. " +
			"If it is not, finish without the offer. If you need a decision or permission, ask one specific question."
	}
	return ""
}
