package install

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/buildtrim/buildtrim/modules/hook/config"
)

func TestPlace(t *testing.T) {
	for name, c := range map[string]struct {
		program, entry, onPath string // entry is a link to program
		wantLink               string
	}{
		"go run":                {program: "cache/exe/buildtrim"},
		"a download on PATH":    {program: "Downloads/buildtrim", onPath: "Downloads"},
		"go install":            {program: "go/bin/buildtrim", onPath: "go/bin", wantLink: "go/bin/buildtrim"},
		"go install, off PATH":  {program: "go/bin/buildtrim"},
		"a clone linked to Go":  {program: "clone/buildtrim", entry: "go/bin/buildtrim", onPath: "go/bin"},
		"Homebrew":              {program: "brew/Cellar/buildtrim/1/bin/buildtrim", entry: "brew/bin/buildtrim", onPath: "brew/bin", wantLink: "brew/bin/buildtrim"},
		"Homebrew, not linked":  {program: "brew/Cellar/buildtrim/1/bin/buildtrim", onPath: "brew/bin"},
		"the installed program": {program: ".claude/build-trimmer/bin/buildtrim", entry: "go/bin/buildtrim", onPath: "go/bin"},
	} {
		t.Run(name, func(t *testing.T) {
			home := resolve(t.TempDir())
			t.Setenv("HOME", home)
			t.Setenv("GOBIN", "")
			t.Setenv("GOPATH", "")
			t.Setenv("PATH", filepath.Join(home, c.onPath))
			must(t, os.MkdirAll(os.Getenv("PATH"), 0o700))
			root := config.Root(filepath.Join(home, ".claude", "build-trimmer"))
			write(t, root.Binary(), "old")
			program := filepath.Join(home, c.program)
			write(t, program, "new")
			if c.entry != "" {
				must(t, os.Symlink(program, filepath.Join(home, c.entry)))
			}

			_, err := place(root, program)
			must(t, err)
			want := ""
			if c.wantLink != "" {
				want = filepath.Join(home, c.wantLink)
			}
			if link, _ := os.Readlink(root.Binary()); link != want || read(t, root.Binary()) != "new" {
				t.Errorf("link is %q, want %q; content is %q", link, want, read(t, root.Binary()))
			}
			if change, err := place(root, program); change != "" || err != nil {
				t.Errorf("second time: %q, %v", change, err)
			}
		})
	}
}

func TestPlaceNeverWritesThroughALink(t *testing.T) {
	root := config.Root(t.TempDir())
	write(t, root.Join("linked"), "theirs")
	write(t, root.Join("program"), "ours")
	must(t, replaceWithLink(root.Binary(), root.Join("linked")))
	_, err := place(root, root.Join("program"))
	must(t, err)
	if read(t, root.Join("linked")) != "theirs" || read(t, root.Binary()) != "ours" {
		t.Error("the link was not replaced")
	}
}
