package claude

import "encoding/json"

// The hook events that buildtrim handles.
const (
	SessionStart       = "SessionStart"
	UserPromptSubmit   = "UserPromptSubmit"
	PreToolUse         = "PreToolUse"
	PostToolUse        = "PostToolUse"
	PostToolUseFailure = "PostToolUseFailure"
	PreCompact         = "PreCompact"
	Stop               = "Stop"
	Notification       = "Notification"
)

// Event is what Claude Code writes to a hook's standard input. Each event fills only some fields.
type Event struct {
	Name           string `json:"hook_event_name"`
	SessionID      string `json:"session_id"`
	AgentID        string `json:"agent_id"`
	TranscriptPath string `json:"transcript_path"`
	Cwd            string `json:"cwd"`

	Source  string `json:"source"`  // SessionStart
	Trigger string `json:"trigger"` // PreCompact
	Prompt  string `json:"prompt"`  // UserPromptSubmit

	ToolName     string          `json:"tool_name"`
	ToolInput    ToolInput       `json:"tool_input"`
	ToolResponse json.RawMessage `json:"tool_response"`
	Error        string          `json:"error"` // PostToolUseFailure: the text that the agent was shown
	IsInterrupt  bool            `json:"is_interrupt"`
	DurationMS   float64         `json:"duration_ms"`

	StopHookActive       bool   `json:"stop_hook_active"`
	LastAssistantMessage string `json:"last_assistant_message"`

	Message          string `json:"message"`
	NotificationType string `json:"notification_type"`
}

// ToolInput holds the arguments of a tool call.
type ToolInput struct {
	Command         string `json:"command"`
	RunInBackground bool   `json:"run_in_background"`
	FilePath        string `json:"file_path"`
	NotebookPath    string `json:"notebook_path"`
}

// Reply is a hook's answer. The zero Reply says nothing. No field can allow a tool call.
type Reply struct {
	// Context is added to what the agent reads.
	Context string
	// Deny refuses the tool call of a PreToolUse event, with this reason.
	Deny string
	// Continue sends the agent back to work after a Stop event, with this reason.
	Continue string
	// User is shown to the user and not to the agent.
	User string
}

// Subscription names an event that a hook wants, and the client's matcher for it ("" for all).
type Subscription struct {
	Event   string
	Matcher string
}
