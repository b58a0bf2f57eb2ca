package transcript

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"strings"
	"time"
)

// record is the part of a line that tells of the conversation.
type record struct {
	Type      string
	Subtype   string
	Timestamp string
	Cwd       string
	GitBranch string

	IsMeta           bool
	IsCompactSummary bool
	Message          struct {
		ID, Model string
		Content   content
		Usage     struct {
			Input        int `json:"input_tokens"`
			CacheRead    int `json:"cache_read_input_tokens"`
			CacheWritten int `json:"cache_creation_input_tokens"`
			Output       int `json:"output_tokens"`
		}
	}
	ToolUseResult struct{ Task struct{ ID string } }
	Attachment    struct {
		Type            string
		Prompt, Content content
	}
	CompactMetadata struct {
		Trigger   string
		PreTokens int
	}
}

// content is a list of blocks. A string, in place of the list or of a block, is a block of text.
type content []block

type block struct {
	Type           string
	Text, Thinking string
	ID, Name       string
	Input          json.RawMessage
	ToolUseID      string `json:"tool_use_id"`
	IsError        bool   `json:"is_error"`
	Content        content
}

// UnmarshalJSON never fails: what has an unknown shape is left out, and the rest of the line still counts.
func (c *content) UnmarshalJSON(data []byte) error {
	switch {
	case data[0] == '"':
		*c = content{{Type: "text"}}
		_ = json.Unmarshal(data, &(*c)[0].Text)
	case bytes.HasPrefix(data, []byte(`["`)):
		var texts []string
		_ = json.Unmarshal(data, &texts)
		for _, text := range texts {
			*c = append(*c, block{Type: "text", Text: text})
		}
	default:
		_ = json.Unmarshal(data, (*[]block)(c))
	}
	return nil
}

// decoder turns one line into entries.
type decoder struct {
	reader *Reader
	// long says that the line is an outline.
	long bool
}

// entries returns what the line holds, and whether it was whole.
func (d decoder) entries(line []byte) ([]Entry, bool) {
	line = bytes.TrimSpace(line)
	if len(line) == 0 {
		return nil, true
	}
	var r record
	err := json.Unmarshal(line, &r)
	if _, otherShape := errors.AsType[*json.UnmarshalTypeError](err); err != nil && !otherShape {
		// A client that was killed in the middle of a line goes on, when resumed, from where it stopped.
		if i := bytes.LastIndex(line, []byte(`{"parentUuid":`)); i > 0 {
			entries, _ := d.entries(line[i:])
			return entries, false
		}
		return nil, false
	}
	entries := d.record(&r)
	at, _ := time.Parse(time.RFC3339, r.Timestamp)
	for i := range entries {
		entries[i].Time, entries[i].Dir, entries[i].Branch = at, r.Cwd, r.GitBranch
	}
	return entries, true
}

func (d decoder) record(r *record) []Entry {
	switch {
	case r.Type == "user":
		return d.user(r)
	case r.Type == "assistant":
		return d.assistant(r)
	case r.Type == "system" && r.Subtype == "compact_boundary":
		meta := r.CompactMetadata
		return []Entry{{Kind: Compaction, Text: d.text(meta.Trigger), Usage: Usage{Context: meta.PreTokens}}}
	case r.Attachment.Type == "queued_command":
		entry := d.said(r.Attachment.Prompt)
		entry.Queued = true
		return []Entry{entry}
	case r.Attachment.Type == "hook_additional_context":
		return []Entry{{Kind: Notice, Text: d.join(r.Attachment.Content)}}
	}
	return nil
}

func (d decoder) user(r *record) []Entry {
	var entries []Entry
	var said content
	for _, b := range r.Message.Content {
		if b.Type != "tool_result" {
			said = append(said, b)
			continue
		}
		entries = append(entries, Entry{
			Kind: Result, CallID: b.ToolUseID, Failed: b.IsError, Text: d.join(b.Content), TaskID: r.ToolUseResult.Task.ID,
		})
	}
	if len(said) == 0 {
		return entries
	}
	entry := d.said(said)
	if r.IsMeta || r.IsCompactSummary || len(entries) > 0 {
		entry.Kind = Notice
	}
	return append(entries, entry)
}

// said sorts text in the user's role. The client writes much of it, and marks that with a leading tag.
func (d decoder) said(c content) Entry {
	entry := Entry{Kind: Prompt, Text: d.join(c)}
	if len(c) == 0 {
		return entry
	}
	text := c[0].Text
	starts := func(prefix string) bool { return strings.HasPrefix(text, prefix) }
	switch {
	case starts("<task-notification>"):
		entry.Kind = Wake
	case starts("<local-command-"), starts("<bash-stdout>"), starts("<bash-stderr>"), starts("[Request interrupted by user"):
		entry.Kind = Notice
	case starts("<command-") && tagged(text, "command-name") != "":
		entry.Text = d.text(strings.TrimSpace(tagged(text, "command-name") + " " + tagged(text, "command-args")))
	case starts("<bash-input>"):
		entry.Text = d.text("!" + tagged(text, "bash-input"))
	}
	return entry
}

// tagged returns what stands between <tag> and </tag>.
func tagged(text, tag string) string {
	_, text, _ = strings.Cut(text, "<"+tag+">")
	if end := strings.LastIndex(text, "</"+tag+">"); end >= 0 {
		return text[:end]
	}
	return text
}

func (d decoder) assistant(r *record) []Entry {
	tokens := r.Message.Usage
	usage := Usage{
		Message: r.Message.ID, Model: r.Message.Model,
		Context: tokens.Input + tokens.CacheRead + tokens.CacheWritten, Output: tokens.Output,
	}
	var entries []Entry
	for _, b := range r.Message.Content {
		entry := Entry{Usage: usage}
		switch b.Type {
		case "tool_use", "server_tool_use":
			entry.Kind, entry.Tool, entry.CallID, entry.Input = Call, d.text(b.Name).Line(maxName), b.ID, d.input(b.Input)
		case "thinking", "redacted_thinking":
			entry.Kind, entry.Text = Thinking, d.text(b.Thinking)
		default:
			entry.Kind, entry.Text = Reply, d.join(content{b})
		}
		entries = append(entries, entry)
	}
	return entries
}

// join puts blocks on lines of their own. An image or other block without text shows as its type.
func (d decoder) join(c content) Text {
	var joined Text
	for _, b := range c {
		text := d.text(b.Text)
		if text.Empty() && b.Type != "text" {
			text = d.text("[" + cmp.Or(b.Type, "unknown") + "]")
		}
		if !joined.Empty() && !text.Empty() {
			joined.parts = append(joined.parts, part{s: "\n"})
		}
		joined.parts = append(joined.parts, text.parts...)
	}
	return joined
}

func (d decoder) text(s string) Text {
	if s == "" {
		return Text{}
	}
	if where, ok := parseSpan(s); ok && d.long {
		return Text{parts: []part{{reader: d.reader, span: where}}}
	}
	return Text{parts: []part{{s: s}}}
}
