package memorywatch

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/buildtrim/buildtrim/modules/hook/claude"
	"github.com/buildtrim/buildtrim/modules/hook/companion/internal/rig"
)

func wrote(dir, path string) *claude.Event {
	return &claude.Event{Name: claude.PostToolUse, Cwd: dir, ToolName: "Write", ToolInput: claude.ToolInput{FilePath: path}}
}

func TestHandle(t *testing.T) {
	lines := func(n int) string { return strings.Repeat("- a fact\n", n) }
	for name, c := range map[string]struct{ index, text, written, want string }{
		"at the threshold":    {"memory/MEMORY.md", lines(30), "memory/MEMORY.md", ""},
		"over it":             {"memory/MEMORY.md", lines(31), "memory/MEMORY.md", "has 31 lines"},
		"no last line break":  {"memory/MEMORY.md", lines(30) + "- more", "memory/MEMORY.md", "has 31 lines"},
		"CRLF":                {"memory/MEMORY.md", strings.Repeat("a\r\n", 31), "memory/MEMORY.md", "has 31 lines"},
		"very long":           {"memory/MEMORY.md", lines(50_000), "memory/MEMORY.md", "has 50000 lines"},
		"empty":               {"memory/MEMORY.md", "", "memory/MEMORY.md", ""},
		"a topic file":        {"memory/MEMORY.md", lines(40), "memory/builds.md", "has 40 lines"},
		"one in a subfolder":  {"memory/MEMORY.md", lines(40), "memory/ios/builds.md", "has 40 lines"},
		"outside the folder":  {"memory/MEMORY.md", lines(40), "memory/../main.go", ""},
		"another folder":      {"in-memory/MEMORY.md", lines(40), "in-memory/MEMORY.md", ""},
		"a folder of sources": {"memory/pool.go", lines(40), "memory/pool.go", ""},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			rig.Write(t, filepath.Join(dir, c.index), c.text)
			for _, path := range []string{c.written, dir + "/" + c.written} {
				got := rig.Handle(t, Companion{}, rig.Env(t), wrote(dir, path)).Context
				if c.want != "" {
					rig.Contains(t, got, c.want, "first 200 lines", "topic files")
				} else if got != "" {
					t.Errorf("got %q, want nothing", got)
				}
			}
		})
	}
}

func TestThresholdIsTheUsers(t *testing.T) {
	env, dir := rig.Env(t), t.TempDir()
	env.Config.MemoryWatch.Threshold = 2
	rig.Write(t, dir+"/memory/MEMORY.md", "a\nb\nc\n")
	rig.Contains(t, rig.Handle(t, Companion{}, env, wrote(dir, "memory/a.md")).Context, "3 lines (threshold 2)")
}

func BenchmarkHandle(b *testing.B) {
	env, dir := rig.Env(b), b.TempDir()
	rig.Write(b, dir+"/memory/MEMORY.md", strings.Repeat("- a fact\n", 200))
	for b.Loop() {
		rig.Handle(b, Companion{}, env, wrote(dir, "memory/a.md"))
	}
}
