package web

import (
	"errors"
	"net/http"

	"github.com/buildtrim/buildtrim/modules/hook/companion"
	"github.com/buildtrim/buildtrim/modules/hook/companion/activity"
	"github.com/buildtrim/buildtrim/modules/hook/history"
	"github.com/buildtrim/buildtrim/modules/web/internal/view"
)

const conversationsShown = 100

func (src source) companions() companion.Env { return companion.Env{Root: src.root, Config: src.cfg} }

func (src source) activityOn() bool { return src.companions().On(activity.Name) }

func activityIsOff() error {
	return view.Message{
		Status: http.StatusNotFound, Title: "The activity companion is off",
		Detail: "It shows each conversation with Claude Code, read from its transcript.", Command: "buildtrim enable activity",
	}
}

func loadConversations(_ *http.Request, src source) (view.Conversations, error) {
	if !src.activityOn() {
		return view.Conversations{}, activityIsOff()
	}
	list, err := activity.List(src.companions(), conversationsShown)
	return view.Conversations{Conversations: append([]activity.Summary{}, list...)}, err
}

// conversations remembers how far each transcript has been read.
type conversations struct{ activity.Follower }

func (c *conversations) load(r *http.Request, src source) (view.Conversation, error) {
	var p view.Conversation
	if !src.activityOn() {
		return p, activityIsOff()
	}
	var err error
	p.Conversation, err = c.Read(src.companions(), pathID(r))
	if errors.Is(err, activity.ErrNotFound) {
		err = view.Message{
			Status: http.StatusNotFound, Title: "There is no transcript of this conversation",
			Detail: "Claude Code deletes old transcripts by itself.",
		}
	}
	if err != nil {
		return p, err
	}
	p.Builds, err = src.store.List(history.Filter{Session: pathID(r), Limit: pageBuilds})
	return p, err
}
