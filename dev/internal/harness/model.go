package harness

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// model serves the Messages API. Each prompt names a script, so that subagents can share one server.
type model struct {
	mu      sync.Mutex
	scripts map[string]*script
	last    []message // the latest request of the main conversation
}

// script is what one agent does in answer to one prompt.
type script struct {
	steps    []*Call
	subagent bool
	done     bool
}

type message struct {
	Role    string  `json:"role"`
	Content content `json:"content"`
}

type block struct {
	Type      string  `json:"type"`
	Text      string  `json:"text"`
	ToolUseID string  `json:"tool_use_id"`
	IsError   bool    `json:"is_error"`
	Content   content `json:"content"`
}

// content is a list of blocks, which the API also accepts as a bare string.
type content []block

func (c *content) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) == nil {
		*c = content{{Type: "text", Text: text}}
		return nil
	}
	return json.Unmarshal(data, (*[]block)(c))
}

func (c content) String() string {
	parts := make([]string, len(c))
	for i, b := range c {
		parts[i] = b.Text + b.Content.String()
	}
	return strings.Join(parts, "\n")
}

var (
	scriptName = regexp.MustCompile(`script-[A-Z2-7]{26}`)
	// The client may append its own notices of agents, tools and skills to a hook's text.
	hookContext = regexp.MustCompile(`(?s)PostToolUse\S* hook additional context: (.*?)\s*` +
		`(</system-reminder>|\n\nAvailable agent types|\n\nThe following |\z)`)
)

// add registers a script, and those of its subagents, and returns the name that starts it.
func (m *model) add(steps []*Call, subagent bool) string {
	for _, step := range steps {
		for _, call := range step.parts() {
			call.id = "toolu_" + rand.Text()
			if call.script != nil {
				call.Input["prompt"] = m.add(call.script, true)
			}
		}
	}
	name := "script-" + rand.Text()
	m.mu.Lock()
	defer m.mu.Unlock()
	m.scripts[name] = &script{steps: steps, subagent: subagent}
	return name
}

func (m *model) finished(name string) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.scripts[name].done
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var request struct {
		Messages []message         `json:"messages"`
		Tools    []json.RawMessage `json:"tools"`
	}
	if r.URL.Path != "/v1/messages" || json.NewDecoder(r.Body).Decode(&request) != nil {
		http.NotFound(w, r)
		return
	}
	var step *Call
	if len(request.Tools) > 0 {
		step = m.next(request.Messages)
	}
	w.Header().Set("Content-Type", "text/event-stream")
	writeMessage(w, cmp.Or(step, Reply("done")))
}

// next records the results in a request and returns the step to play now, or nil.
func (m *model) next(messages []message) *Call {
	m.mu.Lock()
	defer m.mu.Unlock()
	s := m.scriptOf(messages)
	if s == nil || !s.subagent {
		m.last = messages
	}
	if s == nil {
		return nil
	}
	for _, step := range s.steps {
		if step.reply != "" && !step.answered {
			step.answered, s.done = true, true
			return step
		}
		for _, call := range step.parts() {
			if !call.answered && !answer(call, messages) {
				return step
			}
		}
	}
	s.done = true
	return nil
}

// scriptOf finds the script that the latest prompt names.
func (m *model) scriptOf(messages []message) *script {
	for _, msg := range slices.Backward(messages) {
		for _, b := range slices.Backward(msg.Content) {
			if s := m.scripts[scriptName.FindString(b.Text)]; s != nil && msg.Role == "user" {
				return s
			}
		}
	}
	return nil
}

// answer fills in call from a request, and reports whether its result was there.
func answer(call *Call, messages []message) bool {
	for i, msg := range messages {
		at := slices.IndexFunc(msg.Content, func(b block) bool { return b.ToolUseID == call.id })
		if at < 0 {
			continue
		}
		call.Text, call.Failed, call.answered = msg.Content[at].Content.String(), msg.Content[at].IsError, true
		var added []string
		for _, later := range messages[i:] {
			for _, match := range hookContext.FindAllStringSubmatch(later.Content.String(), -1) {
				added = append(added, match[1])
			}
		}
		call.Context = strings.Join(added, "\n")
		return true
	}
	return false
}

// writeMessage streams a step as one assistant message.
func writeMessage(w io.Writer, step *Call) {
	type object = map[string]any
	send := func(kind string, event object) {
		event["type"] = kind
		_, _ = fmt.Fprintf(w, "event: %s\ndata: %s\n\n", kind, JSON(event))
	}
	sendBlock := func(index int, start, delta object) {
		send("content_block_start", object{"index": index, "content_block": start})
		send("content_block_delta", object{"index": index, "delta": delta})
		send("content_block_stop", object{"index": index})
	}
	usage := object{"input_tokens": 1, "output_tokens": 1}
	send("message_start", object{"message": object{
		"id": "msg_" + rand.Text(), "type": "message", "role": "assistant", "model": "scripted", "content": []any{}, "usage": usage,
	}})
	stop, calls := "tool_use", step.parts()
	if step.reply != "" {
		stop, calls = "end_turn", nil
		sendBlock(0, object{"type": "text", "text": ""}, object{"type": "text_delta", "text": step.reply})
	}
	for i, call := range calls {
		sendBlock(i, object{"type": "tool_use", "id": call.id, "name": call.Tool, "input": object{}},
			object{"type": "input_json_delta", "partial_json": JSON(call.Input)})
	}
	send("message_delta", object{"delta": object{"stop_reason": stop}, "usage": usage})
	send("message_stop", object{})
}

// JSON encodes a value that is known to be encodable.
func JSON(value any) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(data)
}
