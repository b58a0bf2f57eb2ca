package shell

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// generator writes random lines in which every call of `probe` runs exactly once.
type generator struct {
	*rand.Rand
	probes int
}

func (g *generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g *generator) probe() string {
	g.probes++
	call := g.pick("", "", "A=1 ", "env -u B A=1 ", "command ", "nice -n 1 env ") + g.pick("probe", `\probe`, `"pro"be`) + " " + strconv.Itoa(g.probes)
	for range g.IntN(3) {
		call += " " + g.pick(`a`, `''`, `'; probe 0'`, `"a \"b\" \$c \d"`, `a\ b\;`, `$'\x41\t\''`, `a#b`, `"'"'"'`, "a\\\nb", `é`)
	}
	return call
}

func (g *generator) statement(depth int) string {
	if depth == 0 {
		return g.pick(g.probe(), g.probe(), "cd a", "cd \"$HOME\"/a")
	}
	a, b := g.statement(g.IntN(depth)), g.statement(depth-1)
	// The text inside $( ) is fixed, since bash itself misreads some comments and here-documents there.
	return g.pick(
		a+"; "+b, a+" # probe 0\n"+b, "{ "+a+"; } && { "+b+"; }", "( "+a+" ); "+b, "{ "+a+"; } | cat; "+b,
		"x=$(cd a; probe 1); "+b, "if "+a+"; then :; fi; "+b, ": <<'E'\nprobe 0\nE\n"+b,
		Quote("eval", a)+"; "+b, Quote("bash", "-ec", a)+"; "+b,
	)
}

func TestSplitAgreesWithRealShells(t *testing.T) {
	for _, name := range []string{"bash", "zsh"} {
		t.Run(name, func(t *testing.T) {
			if _, err := exec.LookPath(name); err != nil {
				t.Skip(err)
			}
			// In this folder `cd a` always succeeds, since a is a link to it.
			home := t.TempDir()
			log := filepath.Join(home, "log")
			if err := os.Symlink(".", filepath.Join(home, "a")); err != nil {
				t.Fatal(err)
			}
			probe := "#!/bin/sh\nIFS=,; printf '%s\\n' \"$PWD: $*\" >>\"$HOME/log\"\n"
			if err := os.WriteFile(filepath.Join(home, "probe"), []byte(probe), 0o700); err != nil {
				t.Fatal(err)
			}
			g := generator{Rand: rand.New(rand.NewPCG(1, 2))}
			for range 60 {
				line := g.statement(4) + "; " + g.probe()
				cmd := exec.CommandContext(t.Context(), name, "-c", line)
				cmd.Dir, cmd.Env = home, []string{"HOME=" + home, "PWD=" + home, "PATH=" + home + ":" + os.Getenv("PATH")}
				if out, err := cmd.CombinedOutput(); err != nil || len(out) > 0 {
					t.Fatalf("%s\n%v: %s", line, err, out)
				}
				ran, _ := os.ReadFile(log)
				if got, want := predict(t, line, home), slices.Collect(strings.Lines(string(ran))); !slices.Equal(got, want) {
					t.Errorf("%s\nSplit: %q\n%s: %q", line, got, name, want)
				}
				_ = os.Remove(log)
			}
		})
	}
}

// predict returns what the line's probes would log, according to Split.
func predict(t *testing.T, line, home string) []string {
	var logged []string
	for _, c := range mustSplit(t, line).Commands {
		if c.Argv[0] == "probe" {
			logged = append(logged, filepath.Join(home, strings.TrimPrefix(c.Dir, "~"))+": "+strings.Join(c.Argv[1:], ",")+"\n")
		}
	}
	return logged
}
