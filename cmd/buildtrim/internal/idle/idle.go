// Package idle ends a hook that has nothing to do before the program has finished starting.
//
// The hook runs after each of the agent's commands, and few of those are builds. Initialising SQLite and the web
// server would be a quarter of its time. Go initialises a package once its imports are ready, so this one, which
// must import neither, comes before them. In any other order the hook would only be slower.
package idle

import (
	"bytes"
	"io"
	"os"

	"github.com/buildtrim/buildtrim/modules/hook/config"
	"github.com/buildtrim/buildtrim/modules/hook/history/queue"
)

// maxEvent is the size of the largest event that is looked at here. The client cuts a command's output well below.
const maxEvent = 256 << 10

// Input is the hook's whole input, of which this package may have read the start.
var Input io.Reader = os.Stdin

func init() {
	if len(os.Args) != 2 || os.Args[1] != "hook" {
		return
	}
	if root, err := config.FindRoot(); err != nil || queue.Waiting(root, os.TempDir()) {
		return
	}
	event, err := io.ReadAll(io.LimitReader(os.Stdin, maxEvent))
	if err == nil && len(event) < maxEvent && endsCommand(event) {
		os.Exit(0)
	}
	Input = io.MultiReader(bytes.NewReader(event), os.Stdin)
}

// endsCommand reports whether an event surely tells of a command that is over. One in the background may yet build.
func endsCommand(event []byte) bool {
	has := func(text string) bool { return bytes.Contains(event, []byte(text)) }
	return (has(`"PostToolUse"`) || has(`"PostToolUseFailure"`)) && !has(`"run_in_background"`) && !has(`"backgroundTaskId"`)
}
