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
	"github.com/buildtrim/buildtrim/modules/trim"
)

const (
	name = "nudge"
	// callBuilds and turnBuilds are how far back it looks after a command and at the end of a turn.
	callBuilds, turnBuilds = 4, 16
)

// Companion is nudge.
type Companion struct{}

// state is what it remembers of a conversation.
type state struct {
	TurnStarted time.Time `json:"turn_started,omitzero"`
	FirstEdit   time.Time `json:"first_edit,omitzero"` // in this turn
	SentBack    bool      `json:"sent_back"`           // at the last Stop
	Remarked    time.Time `json:"remarked,omitzero"`   // the end of the last build that was called a repeat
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
	before := companion.Load[state](env, name, event.SessionID)
	s := before
	var builds []*history.Build
	switch {
	case event.Name == claude.UserPromptSubmit:
		s = state{TurnStarted: time.Now(), Remarked: s.Remarked}
	case event.Name == claude.Stop:
		if !s.SentBack && !event.StopHookActive {
			builds, err = env.Builds(event.SessionID, turnBuilds)
			reply.Continue = s.unfinished(builds, event.LastAssistantMessage)
		}
		s.SentBack = reply.Continue != ""
	case event.ToolName == "Bash":
		builds, err = env.Builds(event.SessionID, callBuilds)
		reply.Context = s.repeated(builds, env.Config.Nudge.Repeats)
	case s.FirstEdit.IsZero():
		s.FirstEdit = time.Now()
	}
	if s != before {
		if err := companion.Save(env, name, event.SessionID, s); err != nil {
			return claude.Reply{}, err // what it cannot remember saying, it might say for ever
		}
	}
	return reply, err
}

// repeated remarks, once, on the newest build that has failed the same way too often.
func (s *state) repeated(builds []*history.Build, repeats int) string {
	for i, b := range builds {
		rerun := slices.ContainsFunc(builds[:i], func(later *history.Build) bool { return later.Key == b.Key })
		if rerun || b.Report.Verdict != trim.Failed || b.Change == nil || b.Change.Streak < repeats || !b.Ended.After(s.Remarked) {
			continue
		}
		s.Remarked = b.Ended
		return fmt.Sprintf("buildtrim nudge: `%s` has failed the same way %d times running. Before you run it again, "+
			"reread the error (buildtrim show %s), check what you assume about its cause, and try another approach.",
			companion.Brief(b.Command), b.Change.Streak, b.ID)
	}
	return ""
}

// unfinished gives the reason to send a turn back, or "".
func (s state) unfinished(builds []*history.Build, lastMessage string) string {
	var failing []string
	for _, b := range s.broken(builds) {
		failing = append(failing, fmt.Sprintf("`%s` (buildtrim show %s)", companion.Brief(b.Command), b.ID))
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
