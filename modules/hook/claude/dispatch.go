// Package claude connects buildtrim to Claude Code: hook events, the shell prelude and installation.
package claude

import (
	"encoding/json"
	"fmt"
	"io"
)

// maxEventBytes is the largest hook input that is read.
const maxEventBytes = 64 << 20

// Handler answers one event.
type Handler func(*Event) (Reply, error)

// Dispatch reads one event from in, passes it to each handler and writes their merged reply to out.
// A handler's error or panic goes to fault and costs only that handler's reply.
func Dispatch(in io.Reader, out io.Writer, fault func(error), handlers ...Handler) {
	var event Event
	if err := json.NewDecoder(io.LimitReader(in, maxEventBytes)).Decode(&event); err != nil {
		fault(fmt.Errorf("unreadable hook input: %w", err))
		return
	}
	var merged Reply
	for _, handle := range handlers {
		reply, err := safely(handle, &event)
		if err != nil {
			fault(fmt.Errorf("%s hook: %w", event.Name, err))
		}
		merged = Reply{
			Context:  joinLines(merged.Context, reply.Context),
			Deny:     joinLines(merged.Deny, reply.Deny),
			Continue: joinLines(merged.Continue, reply.Continue),
			User:     joinLines(merged.User, reply.User),
		}
	}
	if merged == (Reply{}) {
		return
	}
	if err := json.NewEncoder(out).Encode(merged.wire(event.Name)); err != nil {
		fault(fmt.Errorf("writing the hook's reply: %w", err))
	}
}

func safely(handle Handler, event *Event) (reply Reply, err error) {
	defer func() {
		if p := recover(); p != nil {
			reply, err = Reply{}, fmt.Errorf("panic: %v", p)
		}
	}()
	return handle(event)
}

func joinLines(a, b string) string {
	if a == "" || b == "" {
		return a + b
	}
	return a + "\n" + b
}

// wire gives the reply in the form that the client reads.
func (r Reply) wire(event string) map[string]any {
	out := map[string]any{}
	specific := map[string]string{}
	if r.Context != "" {
		specific["additionalContext"] = r.Context
	}
	if r.Deny != "" {
		specific["permissionDecision"], specific["permissionDecisionReason"] = "deny", r.Deny
	}
	if len(specific) > 0 {
		specific["hookEventName"] = event
		out["hookSpecificOutput"] = specific
	}
	if r.Continue != "" {
		out["decision"], out["reason"] = "block", r.Continue
	}
	if r.User != "" {
		out["systemMessage"] = r.User
	}
	return out
}
