package status

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/buildtrim/buildtrim/modules/hook/companion"
	"github.com/buildtrim/buildtrim/modules/hook/companion/internal/rig"
	"github.com/buildtrim/buildtrim/modules/trim"
)

// line returns the status line for these fields of the input, with its colours named.
func line(tb testing.TB, env companion.Env, fields string) string {
	tb.Helper()
	text, err := Line(env, strings.NewReader(fmt.Sprintf(`{"session_id":%q,%s}`, rig.Session, fields)))
	rig.Check(tb, err)
	return strings.NewReplacer(red, "<red>", yellow, "<yellow>", green, "<green>", reset, "</>").Replace(text)
}

func TestContextAndLimits(t *testing.T) {
	env := rig.Env(t)
	const empty = "context <green>░░░░░░░░░░ 0%</>"
	synctest.Test(t, func(t *testing.T) {
		soon := time.Now().Add(125 * time.Minute).Unix()
		for fields, want := range map[string]string{
			`"context_window":{"used_percentage":null}`: empty,
			`"context_window":"of another shape"`:       empty,
			`"context_window":{"used_percentage":-5}`:   empty,
			`"context_window":{"used_percentage":59.9}`: "context <green>██████░░░░ 59%</>",
			`"context_window":{"used_percentage":60}`:   "context <yellow>██████░░░░ 60%</>",
			`"context_window":{"used_percentage":79}`:   "context <yellow>████████░░ 79%</>",
			`"context_window":{"used_percentage":80}`:   "context <red>████████░░ 80%</>",
			`"context_window":{"used_percentage":130}`:  "context <red>██████████ 130%</>",

			`"rate_limits":{"seven_day":{"used_percentage":0},"spend_limit":{"used_percentage":104}}`: empty + " · 7d <green>0%</> · spend <red>104%</>",
			fmt.Sprintf(`"rate_limits":{"five_hour":{"used_percentage":23.5,"resets_at":%d}}`, soon):  empty + " · 5h <green>23%</>",
			fmt.Sprintf(`"rate_limits":{"five_hour":{"used_percentage":61,"resets_at":%d}}`, soon):    empty + " · 5h <yellow>61%</> (resets in 2h05m)",
		} {
			if got := line(t, env, fields); got != want {
				t.Errorf("%s\n got %s\nwant %s", fields, got, want)
			}
		}
	})
}

func TestLastBuild(t *testing.T) {
	env := rig.Env(t)
	for want, report := range map[string]trim.Report{
		"go test <green>passed</> (1m":            {Verdict: trim.Passed},
		"go test <red>failed</> (2/312 tests, 1m": {Verdict: trim.Failed, Counts: trim.Counts{Tests: 312, TestsFailed: 2}},
		"go test <yellow>interrupted</> (1m":      {Verdict: trim.Interrupted},
	} {
		rig.Build(t, env, rig.Session, "go test", 65*time.Second, &report)
		rig.Build(t, env, "other", "make", 0, &trim.Report{Verdict: trim.NoTests})
		rig.Contains(t, line(t, env, `"cwd":"/"`), want)
	}
}

func user(content string) string {
	return fmt.Sprintf(`{"type":"user","timestamp":%q,"message":{"content":%s}}`+"\n", time.Now().Format(time.RFC3339), content)
}

func assistant(id, block string, cached, out int) string {
	return fmt.Sprintf(`{"type":"assistant","timestamp":%q,"message":{"id":%q,"content":[{"type":%q}],`+
		`"usage":{"input_tokens":100,"cache_read_input_tokens":%d,"output_tokens":%d}}}`+"\n", time.Now().Format(time.RFC3339), id, block, cached, out)
}

func TestTurn(t *testing.T) {
	env, path := rig.Env(t), filepath.Join(t.TempDir(), "s.jsonl")
	synctest.Test(t, func(t *testing.T) {
		text := ""
		// after appends to the transcript, and looks at the line ten seconds later.
		after := func(more, want string) {
			t.Helper()
			text += more
			rig.Write(t, path, text)
			time.Sleep(10 * time.Second)
			if got, _, _ := strings.Cut(line(t, env, fmt.Sprintf(`"transcript_path":%q`, path)), "context"); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		}
		after("", "")
		after(user(`"fix it"`), "turn 10s, 0 in, 0 out · ")
		after(assistant("a", "text", 900, 1), "turn 10s, 1.0k in, 1 out · ")
		after(assistant("a", "tool_use", 900, 50), "turn 30s, 1.0k in, 50 out · ")
		after(user(`[{"type":"tool_result"}]`)+"not JSON\n", "turn 40s, 1.0k in, 50 out · ")
		last := assistant("b", "text", 1_200_000, 1450)
		after(last[:30], "turn 50s, 1.0k in, 50 out · ")
		after(last[30:], "turn 40s, 1.2M in, 1.5k out · ")
		after("", "turn 40s, 1.2M in, 1.5k out · ")

		after(user(`"again"`)+assistant("c", "tool_use", 0, 5), "turn 10s, 100 in, 5 out · ")
		after(user(`"[Request interrupted by user]"`), "turn 10s, 100 in, 5 out · ")

		after(strings.Repeat("{}\n", maxCatchUp/2)+user(`"far on"`), "turn 10s, 0 in, 0 out · ")
		text = ""
		after(user(`"in a new file"`)+assistant("d", "tool_use", 0, 7), "turn 10s, 100 in, 7 out · ")
		time.Sleep(abandoned)
		after("", "turn 0s, 100 in, 7 out · ")
	})
}

func TestUnreadableInput(t *testing.T) {
	if text, err := Line(rig.Env(t), strings.NewReader("{")); text != "" || err == nil {
		t.Errorf("got %q, %v; want an error", text, err)
	}
}

func BenchmarkLine(b *testing.B) {
	env, path := rig.Env(b), filepath.Join(b.TempDir(), "s.jsonl")
	rig.Build(b, env, rig.Session, "go test", time.Second, &trim.Report{Verdict: trim.Passed})
	earlier := strings.Repeat(user(`"go"`)+assistant("a", "text", 1, 1), 10_000)
	rig.Write(b, path, earlier+assistant("b", "tool_use", 1, 1)+user(`[{"type":"tool_result","content":"`+strings.Repeat("x", 8000)+`"}]`))
	for b.Loop() { // each line finds one new tool call
		b.StopTimer()
		rig.Check(b, companion.Save(env, name, rig.Session, turn{Offset: int64(len(earlier))}))
		b.StartTimer()
		line(b, env, fmt.Sprintf(`"transcript_path":%q`, path))
	}
}
