package differential

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
)

var (
	seed  = flag.Uint64("seed", 1, "seed of the generated command lines")
	count = flag.Int("lines", 100, "how many command lines to generate")
)

// generator makes command lines whose results do not depend on timing.
type generator struct {
	*rand.Rand
	files int
}

func (g *generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

// sometimes picks one of the choices a third of the time.
func (g *generator) sometimes(choices ...string) string {
	if g.IntN(3) > 0 {
		return ""
	}
	return g.pick(choices...)
}

// withFile gives each @ in text a file name of its own.
func (g *generator) withFile(text string) string {
	for strings.Contains(text, "@") {
		g.files++
		text = strings.Replace(text, "@", fmt.Sprint("f", g.files), 1)
	}
	return text
}

func (g *generator) build() string {
	return g.sometimes("A=1 ", "STATUS=9 ", `B='x  y' `, "FAKE=interleave ") +
		g.sometimes("env C=2 ", "timeout 60 ", "nice ", "xcrun ", "command ", "nohup ") +
		g.pick("make", "swift build", "go test ./...", "npm test", "pytest", "cargo build", "xcodebuild test", "xcodebuild -list", `\make`) +
		g.sometimes(` 'a b'`, ` "$HOME"`, ` ""`, ` $(echo x y)`, ` *.txt`)
}

func (g *generator) pipeline() string {
	input := g.sometimes("echo input | ", "seq 1 500 | ")
	switch g.IntN(5) {
	case 0:
		return g.pick(`echo "status $?"`, "cat notes.txt", "seq 1 600", "false", "export D=4", "cd link", "pwd", "seq 1 600 | tee @", "set -o pipefail")
	case 1:
		return input + g.build() + g.pick(" > @ 2>&1", " &> @", " > @ 2> @", " >> @ 2> /dev/null")
	case 2:
		return input + g.build() + " 2>&1" + g.sometimes(" | tee @", " | cat") +
			g.pick(" | tail -3", " | grep error", " | wc -l", " | cksum", " | tee @", " | cat", " | xcbeautify", " | cat > @")
	default:
		return input + g.build()
	}
}

func (g *generator) list(depth int) string {
	line := g.command(depth)
	for range g.IntN(3) {
		line += g.pick("; ", " && ", " || ", "\n") + g.command(depth)
	}
	return line
}

func (g *generator) command(depth int) string {
	if depth == 0 || g.IntN(3) > 0 {
		return g.pipeline()
	}
	inner := g.list(depth - 1)
	if g.IntN(5) == 0 {
		return g.pick("eval ", "bash -c ") + quote(inner)
	}
	return strings.Replace(g.pick(
		"( BODY )", "{ BODY; }", "{ BODY; } > @ 2>&1", "( BODY ) 2>&1 | cksum", "( BODY ) 2>&1 | tee @",
		"if BODY; then echo yes; else echo no; fi", "for i in 1 2; do BODY; done", `{ v=$( { BODY; } 2>&1 ); echo "${#v}"; }`,
		"( set -e; BODY )",
	), "BODY", inner, 1)
}

func TestGeneratedLines(t *testing.T) {
	var runs, captured atomic.Int64
	t.Cleanup(func() {
		t.Logf("seed %d: %d of %d tool runs were captured", *seed, captured.Load(), runs.Load())
		if captured.Load()*2 < runs.Load() {
			t.Error("too few builds were captured for the comparison to mean much")
		}
	})
	for i := range *count {
		g := generator{Rand: rand.New(rand.NewPCG(*seed, uint64(i)))}
		line := g.withFile(g.list(2))
		for _, shell := range shells() {
			t.Run(fmt.Sprintf("%s/%d", filepath.Base(shell), i), func(t *testing.T) {
				t.Parallel()
				ran, logged := expect{captured: anyNumber, shown: either}.check(t, shell, line)
				runs.Add(int64(ran))
				captured.Add(int64(logged))
			})
		}
	}
}
