package archive

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/buildtrim/buildtrim/modules/hook/transcript"
)

const jsonExchange = `{"title":`

func jsonFormat() format {
	return format{
		name: "json", extension: ".json", marker: `{"buildtrim_archive":`,
		newPage: func(out *bufio.Writer) page { return &jsonPage{out: out} },
		title: func(line string) (title string, ok bool) {
			value, ok := strings.CutPrefix(line, jsonExchange)
			return title, ok && json.NewDecoder(strings.NewReader(value)).Decode(&title) == nil
		},
		text: jsonText,
	}
}

// jsonText reads a line that holds one string, or a part of it, after the string's name.
func jsonText(line string, rest bool) (string, bool) {
	if !rest {
		var named bool
		if _, line, named = strings.Cut(line, `": "`); !named {
			return "", false
		}
	}
	line = strings.TrimSuffix(strings.TrimSuffix(line, `",`), `"`)
	var text string
	if json.Unmarshal([]byte(`"`+line+`"`), &text) != nil {
		// The part starts or ends inside an escape.
		text = strings.NewReplacer(`\\`, `\`, `\n`, "\n", `\t`, "\t", `\"`, `"`).Replace(line)
	}
	return text, true
}

// jsonPage writes {"buildtrim_archive", "saved", "exchanges": [{"title", "entries"}], "unreadable_lines"}.
// Only the conversation's own strings have a space after the colon, and each has a line to itself.
type jsonPage struct {
	out *bufio.Writer
	// beforeExchange and beforeEntry are what must be written before the next of each.
	beforeExchange, beforeEntry string
}

func (p *jsonPage) begin(file File) {
	fmt.Fprintf(p.out, `,"saved":%s,"exchanges":[`, quote(file.Saved.Format(time.RFC3339)))
}

func (p *jsonPage) exchange(title string) {
	fmt.Fprintf(p.out, "%s\n%s%s,\"entries\":[", p.beforeExchange, jsonExchange, quote(title))
	p.beforeExchange, p.beforeEntry = "]},", ""
}

func (p *jsonPage) entry(entry transcript.Entry) {
	fields, _ := json.Marshal(struct {
		Kind   transcript.Kind `json:"kind"`
		Time   time.Time       `json:"time,omitzero"`
		Tool   string          `json:"tool,omitempty"`
		Call   string          `json:"call,omitempty"`
		Failed bool            `json:"failed,omitempty"`
	}{entry.Kind, entry.Time, entry.Tool, entry.CallID, entry.Failed})
	fmt.Fprintf(p.out, "%s\n%s,", p.beforeEntry, bytes.TrimSuffix(fields, []byte("}")))
	p.beforeEntry = ","
	if entry.Kind != transcript.Call {
		p.field("text", entry.Text)
		fmt.Fprint(p.out, "\n}")
		return
	}
	fmt.Fprint(p.out, `"input":{`)
	for i, field := range entry.Input {
		if i > 0 {
			fmt.Fprint(p.out, ",")
		}
		p.field(field.Name, field.Value)
	}
	fmt.Fprint(p.out, "\n}}")
}

func (p *jsonPage) field(name string, text transcript.Text) {
	fmt.Fprintf(p.out, "\n%s: \"", quote(name))
	for piece := range text.Pieces() {
		quoted := quote(piece)
		_, _ = p.out.Write(quoted[1 : len(quoted)-1])
	}
	fmt.Fprint(p.out, `"`)
}

func (p *jsonPage) end(torn int) {
	fmt.Fprintf(p.out, "%s\n],\"unreadable_lines\":%d}\n", strings.TrimSuffix(p.beforeExchange, ","), torn)
}

// quote leaves <, > and & as they are, so that the file can be searched for them.
func quote(s string) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(s) // a string always encodes
	return bytes.TrimSuffix(out.Bytes(), []byte("\n"))
}
