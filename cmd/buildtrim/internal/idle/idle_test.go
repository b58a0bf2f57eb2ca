package idle

import "testing"

func TestEndsCommand(t *testing.T) {
	for event, want := range map[string]bool{
		`{"hook_event_name":"PostToolUse","tool_input":{"command":"ls"}}`:             true,
		`{"hook_event_name":"PostToolUseFailure","error":"Exit code 1"}`:              true,
		`{"hook_event_name":"PostToolUse","tool_input":{"run_in_background":true}}`:   false,
		`{"hook_event_name":"PostToolUse","tool_response":{"backgroundTaskId":"b1"}}`: false,
		`{"hook_event_name":"SessionStart","cwd":"/a \"PostToolUse\""}`:               false,
		``: false,
	} {
		if got := endsCommand([]byte(event)); got != want {
			t.Errorf("%s: got %v", event, got)
		}
	}
}
