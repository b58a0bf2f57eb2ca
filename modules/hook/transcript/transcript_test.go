package transcript

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/buildtrim/buildtrim/modules/hook/config"
)

// recorded was written by Claude Code 2.1.328. Its long strings are cut, and of the lines that are no part
// of the conversation one of each type is left.
const recorded = "testdata/recorded.jsonl"

func whole(text Text) string { return strings.Join(slices.Collect(text.Pieces()), "") }

func write(t testing.TB, path, text string) string {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
		t.Fatal(err)
	}
	return path
}

// read returns each entry of a transcript as "kind: text" or "call: name=value ...", and the torn lines.
func read(t testing.TB, text string) ([]string, int) {
	t.Helper()
	reader, err := Open(write(t, filepath.Join(t.TempDir(), "a.jsonl"), text))
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for entry := range reader.Entries() {
		line := string(entry.Kind) + ": " + whole(entry.Text)
		for _, field := range entry.Input {
			line += field.Name + "=" + whole(field.Value) + ";"
		}
		got = append(got, line)
	}
	if err := reader.Close(); err != nil {
		t.Fatal(err)
	}
	return got, reader.Torn()
}

func user(content string) string {
	return `{"parentUuid":null,"type":"user","message":{"content":` + content + "}}\n"
}

func call(input string) string {
	return `{"type":"assistant","message":{"content":[{"type":"tool_use","name":"T","input":` + input + "}]}}\n"
}

func quote(s string) string {
	data, _ := json.Marshal(s)
	return string(data)
}

func TestRecorded(t *testing.T) {
	reader, err := Open(recorded)
	if err != nil {
		t.Fatal(err)
	}
	defer reader.Close()
	var got []string
	for entry := range reader.Entries() {
		if entry.Time.IsZero() || entry.Dir != "/home/dev/project" {
			t.Errorf("%s has time %v and directory %q", entry.Kind, entry.Time, entry.Dir)
		}
		switch {
		case entry.Kind == Call:
			got = append(got, entry.Tool)
		case entry.Kind == Result && entry.Failed:
			got = append(got, "failed")
		case entry.Kind == Prompt || entry.Kind == Compaction:
			got = append(got, entry.Text.Line(20))
		case entry.Kind != Result:
			got = append(got, string(entry.Kind))
		}
	}
	want := "notice,fix the cart,Bash,Bash,failed,Write,Read,Edit,TaskCreate,TaskUpdate,TodoWrite,failed,Bash,Agent,reply," +
		"wake,reply,manual,notice,notice,/compact,notice,notice,carry on,reply"
	if strings.Join(got, ",") != want || reader.Torn() != 0 {
		t.Errorf("got  %s\nwant %s\ntorn: %d", strings.Join(got, ","), want, reader.Torn())
	}
	if agents := Subagents(recorded); len(agents) != 2 || agents[0].Description != "Look around" || agents[0].Type != "general-purpose" {
		t.Errorf("subagents: %+v", agents)
	}
}

func TestLines(t *testing.T) {
	a, b := user(`"a"`), user(`"b"`)
	tests := []struct {
		name, text string
		want       []string
		torn       int
	}{
		{"empty", "", nil, 0},
		{"no last line end", strings.TrimSpace(a), []string{"prompt: a"}, 0},
		{"CRLF and blank lines", strings.ReplaceAll(a+"\n"+b, "\n", "\r\n"), []string{"prompt: a", "prompt: b"}, 0},
		{"unknown type", `{"type":"new","message":3}` + "\nnull\n[]\n" + a, []string{"prompt: a"}, 0},
		{"torn in the middle", a[:30] + "\n\x00\xff\n" + b, []string{"prompt: b"}, 2},
		{"torn at the end", a + b[:30], []string{"prompt: a"}, 1},
		{"torn and continued", a[:30] + b, []string{"prompt: b"}, 1},
		{"long and torn", a[:len(a)-5] + strings.Repeat("x", 2*maxLine) + "\n" + b, []string{"prompt: b"}, 1},
		{"field of a new shape", `{"type":"user","timestamp":5,"cwd":{},"message":{"id":1,"content":"a"}}`, []string{"prompt: a"}, 0},
		{"image", user(`[{"type":"text","text":"see"},{"type":"image","source":{"data":"AAAA"}}]`), []string{"prompt: see\n[image]"}, 0},
		{"command", user(quote("<command-message>x</command-message>\n<command-name>/x</command-name>\n<command-args>y</command-args>")), []string{"prompt: /x y"}, 0},
		{"interruption", user(`"[Request interrupted by user]"`), []string{"notice: [Request interrupted by user]"}, 0},
		{"queued prompt", `{"type":"attachment","attachment":{"type":"queued_command","prompt":"also b"}}`, []string{"prompt: also b"}, 0},
		{"control codes", user(quote("\x1b[1ma\x1b[0m\r\nb\rc")), []string{"prompt: a\nb\nc"}, 0},
		{"nested input", call(`{"b":[{"c":1.50},true],"n":null,"a":"x"}`), []string{"call: b.0.c=1.50;b.1=true;a=x;"}, 0},
		{"text that looks like a span", user(`"\u00000:9"`), []string{"prompt: 0:9"}, 0},
		{"the same in a long line", call(`{"a":"\u00000:9"` + strings.Repeat(`,"b":null`, 9) + `}}],"x":[{"y":"` + strings.Repeat("y", maxLine) + `"`), []string{"call: a=0:9;"}, 0},
		{"huge trailing field", a[:len(a)-2] + `,"patch":[` + strings.Repeat(`"+x",`, maxLine) + "0]}\n" + b, []string{"prompt: a", "prompt: b"}, 0},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got, torn := read(t, test.text); !slices.Equal(got, test.want) || torn != test.torn {
				t.Errorf("got %.80q with %d torn, want %q with %d", got, torn, test.want, test.torn)
			}
		})
	}
}

func TestResume(t *testing.T) {
	path, a, b := filepath.Join(t.TempDir(), "a.jsonl"), user(`"a"`), user(quote(strings.Repeat("b", maxLine)))
	var offset int64
	var got []string
	for _, text := range []string{a + b[:30], a + b, a + b} {
		reader, err := Open(write(t, path, text))
		if err != nil {
			t.Fatal(err)
		}
		reader.Resume(offset)
		for entry := range reader.Entries() {
			got = append(got, entry.Text.Line(3))
		}
		offset = reader.Offset()
		_ = reader.Close()
	}
	if !slices.Equal(got, []string{"a", "bb…"}) {
		t.Errorf("got %q", got)
	}
}

func TestLongTextIsWhole(t *testing.T) {
	escapes := [][2]string{{`a`, "a"}, {`\n`, "\n"}, {`\\`, `\`}, {`\"`, `"`}, {`é`, "é"}, {`😀`, "😀"}, {`\u00e9`, "é"}, {`\ud83d\ude00`, "😀"}}
	random := rand.New(rand.NewPCG(1, 2))
	var raw, text strings.Builder
	for raw.Len() < 3*maxLine {
		escape := escapes[random.IntN(len(escapes))]
		raw.WriteString(escape[0])
		text.WriteString(escape[1])
	}
	got, torn := read(t, user(`"a"`)+user(`"`+raw.String()+`"`)+call(`{"k":["`+raw.String()+`"]}`)+user(`"b"`))
	want := []string{"prompt: a", "prompt: " + text.String(), "call: k.0=" + text.String() + ";", "prompt: b"}
	if !slices.Equal(got, want) || torn != 0 {
		t.Errorf("got %.40q with %d torn", got, torn)
	}
}

func TestSecretsAreMasked(t *testing.T) {
	const secret = "Zq8xLm3Vt7Rb2Nw9Kc4Hd6Fy1Pj5Gs0AeUo"
	key := "-----BEGIN PRIVATE KEY-----\n" + strings.Repeat(secret+secret+"\n", 40) + "-----END PRIVATE KEY-----"
	texts := []string{
		call(`{"login":{"password":"` + secret + `"}}`),
		call(`{"edits":[{"new":` + quote("x\nAPI_TOKEN="+secret) + `}]}`),
		user(quote("API_TOKEN=\x1b[1m" + secret)),
	}
	// Secrets all through a long text, so that some lie where its pieces meet.
	for _, each := range []string{" API_TOKEN=" + secret + " and so on", "\n" + key + strings.Repeat("\nordinary text", 200)} {
		texts = append(texts, user(quote(strings.Repeat(each, 2*maxLine/len(each)))))
	}
	for i, text := range texts {
		if got, _ := read(t, text); len(got) != 1 || strings.Contains(got[0], secret[:8]) || strings.Contains(got[0], secret[len(secret)-8:]) {
			t.Errorf("text %d: the secret shows in %.100q", i, got)
		}
	}
}

func TestFind(t *testing.T) {
	root := config.Root(filepath.Join(t.TempDir(), "a [b]", "build-trimmer"))
	for i, id := range []string{"abc", "abcd", "abx", "agent-1"} {
		path := write(t, filepath.Join(root.ClaudeDir(), "projects", fmt.Sprint("p", i%2), id+".jsonl"), user(`"a"`))
		if err := os.Chtimes(path, time.Time{}, time.Unix(int64(1000+i), 0)); err != nil {
			t.Fatal(err)
		}
	}
	if all := All(root); len(all) != 3 || all[0].ID != "abx" {
		t.Errorf("All: %v", all)
	}
	for id, want := range map[string]string{"abc": "abc", "abx": "abx", "ab": "", "": "", "../p1/abcd": "", "*": ""} {
		if file, err := Find(root, id); file.ID != want || errors.Is(err, ErrNotFound) != (want == "") {
			t.Errorf("Find(%q) = %q, %v", id, file.ID, err)
		}
	}
}

func FuzzOutline(f *testing.F) {
	f.Add(`{"a":["b\"",{"c":"\\"}],"d":"\u0000"}`)
	f.Add(strings.TrimSpace(call(`{"a":[1,"\ud83d"]}`)))
	f.Fuzz(func(t *testing.T, line string) {
		var o outline
		o.add([]byte(line), 0)
		if json.Valid([]byte(line)) && !json.Valid(o.json) {
			t.Errorf("the outline of %q is %q", line, o.json)
		}
		read(t, line)
	})
}
