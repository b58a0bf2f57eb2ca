package memory

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/buildtrim/buildtrim/modules/hook/companion"
	"github.com/buildtrim/buildtrim/modules/hook/companion/archive"
	"github.com/buildtrim/buildtrim/modules/hook/config"
)

func newLibrary(t *testing.T) *Library {
	home := filepath.Join(realPath(t.TempDir()), "a home?#%")
	root := config.Root(filepath.Join(home, ".claude", "build-trimmer"))
	return &Library{Env: companion.Env{Root: root, Config: config.Default()}, Project: filepath.Join(home, "project")}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, dir, name, text string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	check(t, errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)))
	return path
}

// finds checks a search's results, each as its kind and title.
func finds(t *testing.T, l *Library, words string, want ...string) []Result {
	t.Helper()
	results, err := l.Search(words, 10)
	var got []string
	for _, r := range results {
		got = append(got, strings.TrimSpace(string(r.Kind)+" "+r.Title))
	}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("%q finds %q, %v; want %q", words, got, err, want)
	}
	return results
}

func TestRanking(t *testing.T) {
	l := newLibrary(t)
	write(t, l.Project, "README.md", "# Other\nIt is signed, among many other things that this page is about.\n# Signing\nSign it.\n")
	write(t, l.Root.ClaudeDir(), "projects/p/memory/MEMORY.md", "# Habits\nThe user once "+strings.Repeat("very ", 50)+"nearly signed.\n")
	_, err := l.Add(strings.NewReader("signs are good"))
	check(t, err)
	finds(t, l, "signing", "note", "memory Habits", "document Signing", "document Other")
	if results, err := l.Search("signing", 1); err != nil || len(results) != 1 || results[0].Kind != Note {
		t.Errorf("with a limit: %v, %v", results, err)
	}
	for _, words := range []string{"", `"`, "NEAR(x", "title:x OR", "* -", "\x00"} {
		finds(t, l, words)
	}
}

func TestFollowsTheFiles(t *testing.T) {
	l := newLibrary(t)
	path := write(t, l.Project, "a.md", "# A\napple\n")
	finds(t, l, "apple", "document A")
	write(t, l.Project, "a.md", "# A\nmango\n\n")
	finds(t, l, "apple")
	finds(t, l, "mango", "document A")
	write(t, l.dir(), "index.db", strings.Repeat("damaged", 1000))
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() { finds(t, l, "mango", "document A") })
	}
	group.Wait()
	check(t, os.Remove(path))
	finds(t, l, "mango")
}

func TestReadOnlyIndexIsMadeUpFor(t *testing.T) {
	l := newLibrary(t)
	write(t, l.Project, "same.md", "fruit")
	write(t, l.Project, "changed.md", "fruit")
	deleted := write(t, l.Project, "deleted.md", "fruit")
	_, err := l.Update()
	check(t, errors.Join(err, os.Remove(deleted)))
	before, _ := os.ReadFile(l.indexFile())
	write(t, l.Project, "changed.md", "vegetable")
	write(t, l.Project, "new.md", "fruit")
	check(t, l.try(l.sources(), false, true, func(ix *index) error {
		matches, err := ix.search("fruit", false, 10)
		var got []string
		for _, m := range matches {
			got = append(got, m.Title)
		}
		if slices.Sort(got); !slices.Equal(got, []string{"new.md", "same.md"}) {
			t.Errorf("got %q", got)
		}
		return err
	}))
	if after, _ := os.ReadFile(l.indexFile()); !slices.Equal(before, after) {
		t.Error("the index was written")
	}
}

func TestOneResultForEachExchange(t *testing.T) {
	for _, format := range []string{"markdown", "json", "html"} {
		l := newLibrary(t)
		l.Config.Archive.Format, l.Config.Archive.Dir = format, "docs"
		line := `{"type":"%s","message":{"content":"%s"}}` + "\n"
		path := write(t, l.Project, "s.jsonl", fmt.Sprintf(line+line+line+line,
			"user", "a <b>", "assistant", strings.Repeat(`walrus\n`, 100_000), "user", "second", "assistant", "narwhals"))
		var files []archive.File
		for range 2 {
			file, err := archive.SaveNow(l.Env, l.Project, path)
			check(t, err)
			files = append(files, file)
		}
		finds(t, l, "walrus", "archive a <b>")
		finds(t, l, "walrus narwhal")
		var out strings.Builder
		check(t, l.Get(&out, finds(t, l, "narwhal", "archive second")[0].ID))
		if out.String() != "# second\nsecond\nnarwhals\n" {
			t.Errorf("%s: got %q", format, out.String())
		}
		check(t, errors.Join(os.RemoveAll(files[0].Path), os.RemoveAll(files[1].Path)))
		finds(t, l, "walrus")
	}
}

func TestProjectDocuments(t *testing.T) {
	l := newLibrary(t)
	for _, name := range []string{"deep/down/KEPT.MD", "ignored/a.md", "node_modules/x/b.md", "c.txt"} {
		write(t, l.Project, name, "word")
	}
	write(t, l.Project, ".gitignore", "ignored\n")
	check(t, os.Symlink(write(t, l.Root.ClaudeDir(), "private", "word"), filepath.Join(l.Project, "link.md")))
	check(t, exec.Command("git", "init", "-q", l.Project).Run())
	finds(t, l, "word", "document KEPT.MD")
	l.Project = t.TempDir()
	finds(t, l, "word")
}

func TestByHeading(t *testing.T) {
	for text, want := range map[string]string{
		"":                                 "",
		"a\n# B #\nb\n\n## C#\n":           "1 file=a|2 B=b|5 C#=",
		"\uFEFF# A\r\na\r\n":               "1 A=a",
		"---\n# x\nk: v\n---\n# A\na":      "1 file=---\n# x\nk: v\n---|5 A=a",
		"A\n===\na\n\nB\n---\nb\nc\n---\n": "1 A=a|5 B=b\nc\n---",
		"# A\n````sh\n```\n# no\n````\n#no\n    # no\n# B": "1 A=````sh\n```\n# no\n````\n#no\n    # no|8 B=",
	} {
		text, err := maskedText(strings.NewReader(text), "file")
		check(t, err)
		var got []string
		for _, p := range byHeading(text, "file") {
			got = append(got, fmt.Sprintf("%d %s=%s", p.Line, p.Title, p.Body))
		}
		if strings.Join(got, "|") != want {
			t.Errorf("%q gives %q, want %q", text, strings.Join(got, "|"), want)
		}
	}
}
