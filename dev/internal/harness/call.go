package harness

import (
	"strconv"
	"strings"
)

// Call is a tool call that the scripted model makes. [Chat.Play] fills in what the model got back.
type Call struct {
	Tool  string
	Input map[string]any

	// Text is the tool's result, and Failed whether it was marked as an error.
	Text   string
	Failed bool
	// Context is what hooks added after the result. Calls made together share it.
	Context string

	id       string
	answered bool
	reply    string
	together []*Call // these calls are made instead, in one message
	script   []*Call // what the subagent that this call starts does
}

// Tool is a call of any tool.
func Tool(name string, input map[string]any) *Call { return &Call{Tool: name, Input: input} }

// Bash is a call of the Bash tool.
func Bash(command string) *Call { return Tool("Bash", map[string]any{"command": command}) }

// Subagent starts a subagent that makes the given calls in order, and waits for it.
func Subagent(calls ...*Call) *Call {
	call := Tool("Agent", map[string]any{
		"description": "scripted work", "subagent_type": "general-purpose", "run_in_background": false,
	})
	call.script = append([]*Call{}, calls...)
	return call
}

// Together makes several calls in one message. The client runs subagents in parallel.
func Together(calls ...*Call) *Call { return &Call{together: calls} }

// Reply ends the model's turn with text, instead of "done". Steps after it are played only if a hook
// sends the model back to work.
func Reply(text string) *Call { return &Call{reply: text} }

// With sets an input of the call, such as "timeout", "run_in_background" or "isolation".
func (c *Call) With(key string, value any) *Call {
	c.Input[key] = value
	return c
}

// Exit is the status that a Bash result reports: 0 without an error, and -1 for an error that names none.
func (c *Call) Exit() int {
	if !c.Failed {
		return 0
	}
	first, _, _ := strings.Cut(c.Text, "\n")
	status, err := strconv.Atoi(strings.TrimPrefix(first, "Exit code "))
	if err != nil {
		return -1
	}
	return status
}

// parts lists the calls of one message.
func (c *Call) parts() []*Call {
	if c.together != nil {
		return c.together
	}
	return []*Call{c}
}
