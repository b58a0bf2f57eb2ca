package activity

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/buildtrim/buildtrim/modules/hook/transcript"
)

// maxPath is the most characters of a file's path.
const maxPath = 1024

// work is what a conversation and its subagents did together.
type work struct {
	tools map[string]Tool
	files map[string]File
	tasks []Task
}

// agent follows one transcript: the conversation's or a subagent's.
type agent struct {
	*work
	Conversation
	subagent bool
	// next is the turn that begins if the agent answers. A command such as /compact gets no answer.
	next *Turn
	// calls await their results.
	calls map[string]transcript.Entry
	last  transcript.Usage
	// size is how much of the transcript has been read, and offset how much of that was in whole lines.
	size, offset int64
}

// read goes on from where the last read of the transcript at path ended.
func (a *agent) read(path string) error {
	reader, err := transcript.Open(path)
	if err != nil {
		return err
	}
	if reader.Size() == a.size {
		return reader.Close()
	}
	reader.Resume(a.offset)
	for entry := range reader.Entries() {
		switch entry.Kind {
		case transcript.Prompt, transcript.Wake:
			a.prompted(entry)
		case transcript.Reply, transcript.Thinking, transcript.Call:
			a.answered(entry)
		case transcript.Result:
			a.returned(entry)
		case transcript.Compaction:
			a.Compactions = append(a.Compactions, Compaction{
				Time: entry.Time, Trigger: entry.Text.Line(transcript.TitleLength), Tokens: entry.Usage.Context,
			})
		}
	}
	a.Unreadable += reader.Torn()
	a.offset, a.size = reader.Offset(), reader.Size()
	return reader.Close()
}

func (a *agent) prompted(entry transcript.Entry) {
	if entry.Queued {
		return
	}
	a.next = &Turn{Prompt: "(a background task ended)", Started: entry.Time}
	if entry.Kind == transcript.Prompt {
		a.next.Prompt = entry.Text.Line(transcript.TitleLength)
	}
}

// turn returns the turn that entry belongs to, extended to its time.
func (a *agent) turn(entry transcript.Entry) *Turn {
	if len(a.Turns) == 0 {
		a.Turns = []Turn{{}}
	}
	turn := &a.Turns[len(a.Turns)-1]
	turn.Started = cmp.Or(turn.Started, entry.Time)
	turn.Duration = max(turn.Duration, entry.Time.Sub(turn.Started))
	return turn
}

func (a *agent) answered(entry transcript.Entry) {
	usage := entry.Usage
	if usage.Model == "<synthetic>" { // the client's own words, such as on resuming, and perhaps days later
		return
	}
	if a.next != nil {
		a.Turns, a.next = append(a.Turns, *a.next), nil
	}
	turn := a.turn(entry)
	if usage.Message != "" && usage.Message == a.last.Message {
		turn.Output = max(0, turn.Output-a.last.Output)
	}
	turn.Output += usage.Output
	a.last = usage
	a.Model, a.Context = cmp.Or(usage.Model, a.Model), cmp.Or(usage.Context, a.Context)
	turn.Context, a.PeakContext = a.Context, max(a.PeakContext, a.Context)
	if entry.Kind == transcript.Call {
		turn.Calls++
		tool := a.tools[entry.Tool]
		a.tools[entry.Tool] = Tool{Name: entry.Tool, Calls: tool.Calls + 1, Failed: tool.Failed}
		a.calls[entry.CallID] = entry
	}
}

// returned applies a call once its result says that it worked.
func (a *agent) returned(result transcript.Entry) {
	call, ok := a.calls[result.CallID]
	if !ok {
		return
	}
	delete(a.calls, result.CallID)
	a.turn(result)
	if result.Failed {
		tool := a.tools[call.Tool]
		tool.Failed++
		a.tools[call.Tool] = tool
		return
	}
	argument := func(name string) string { return call.Input.Get(name).Line(maxPath) }
	switch call.Tool {
	case "Read":
		a.touch(argument("file_path"), 1, 0)
	case "Write", "Edit", "MultiEdit", "NotebookEdit":
		a.touch(cmp.Or(argument("file_path"), argument("notebook_path")), 0, 1)
	case "TaskCreate":
		a.tasks = append(a.tasks, Task{id: result.TaskID, Subject: argument("subject"), Status: "pending"})
	case "TaskUpdate":
		a.updateTask(argument("taskId"), argument("subject"), argument("status"))
	case "TodoWrite":
		if a.subagent { // its list is its own
			return
		}
		a.tasks = nil
		for i := 0; argument(fmt.Sprintf("todos.%d.content", i)) != ""; i++ {
			todo := fmt.Sprintf("todos.%d.", i)
			a.tasks = append(a.tasks, Task{Subject: argument(todo + "content"), Status: argument(todo + "status")})
		}
	}
}

func (w *work) touch(path string, reads, edits int) {
	if file := w.files[path]; path != "" {
		w.files[path] = File{Path: path, Reads: file.Reads + reads, Edits: file.Edits + edits}
	}
}

func (w *work) updateTask(id, subject, status string) {
	for i, task := range slices.Backward(w.tasks) {
		if task.id != id {
			continue
		}
		if status == "deleted" {
			w.tasks = slices.Delete(w.tasks, i, i+1)
		} else {
			w.tasks[i] = Task{id: id, Subject: cmp.Or(subject, task.Subject), Status: cmp.Or(status, task.Status)}
		}
		return
	}
}
