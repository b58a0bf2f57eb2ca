package history

import (
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/buildtrim/buildtrim/modules/hook/config"
	"github.com/buildtrim/buildtrim/modules/trim"
)

// newStore returns an empty store, in a folder whose name needs quoting everywhere.
func newStore(t testing.TB) *Store {
	t.Helper()
	s := Open(config.Root(filepath.Join(t.TempDir(), `it's a "home" ?#%41`, "build-trimmer")), config.Default())
	s.TempDir = t.TempDir()
	return s
}

// at returns the same store as seen with the clock moved by d.
func (s *Store) at(d time.Duration) *Store {
	moved := *s
	moved.now = func() time.Time { return time.Now().Add(d) }
	return &moved
}

func (s *Store) file(name string) string { return filepath.Join(s.root.Logs(), name) }

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// must(f())(t) returns f's value, and ends the test on its error.
func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		check(t, err)
		return value
	}
}

func equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if fmt.Sprintf("%+v", got) != fmt.Sprintf("%+v", want) {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

const (
	compileError = "# example.com/app\n./cart.go:12:2: undefined: total\n"
	passingBuild = "ok  \texample.com/app\t0.01s\n"
)

// goTests is the output of go test -v for results such as "PASS TestA".
func goTests(results ...string) string {
	var out strings.Builder
	ending := "PASS\n" + passingBuild
	for _, r := range results {
		result, name, _ := strings.Cut(r, " ")
		fmt.Fprintf(&out, "=== RUN   %s\n", name)
		if result == "FAIL" {
			out.WriteString("    cart_test.go:9: got 1, want 2\n")
			ending = "FAIL\nFAIL\texample.com/app\t0.01s\nFAIL\n"
		}
		fmt.Fprintf(&out, "--- %s: %s (0.50s)\n", result, name)
	}
	return out.String() + ending
}

// begin starts a go test with the fields of b, and writes output to it.
func begin(t testing.TB, s *Store, b *Build, output string) *Recording {
	t.Helper()
	if b.Argv == nil {
		b.Argv, b.Tool = []string{"go", "test", "./..."}, "go"
	}
	if b.Dir == "" {
		b.Dir = "/no/such/app"
	}
	b.Command = strings.Join(b.Argv, " ")
	r := must(s.Begin(b))(t)
	must(r.Write([]byte(output)))(t)
	return r
}

// run records a whole build.
func run(t testing.TB, s *Store, b Build, output string, status int) *Build {
	t.Helper()
	r := begin(t, s, &b, output)
	trimmer := trim.New(trim.Options{Argv: b.Argv, Dir: b.Dir})
	must(trimmer.Write([]byte(output)))(t)
	b.Report = trimmer.Finish(trim.Exit{Code: status, Interrupted: status > 128})
	if b.Ended.IsZero() {
		b.Ended = b.Started.Add(time.Second)
	}
	s.Compare(&b)
	check(t, r.Finish(&b))
	return &b
}

// die ends a recording as SIGKILL would.
func (r *Recording) die() {
	_ = r.close()
	r.folder.close()
}

func ids(builds ...*Build) []string {
	var all []string
	for _, b := range builds {
		all = append(all, b.ID)
	}
	return all
}

func listed(t testing.TB, s *Store, f Filter) []string {
	t.Helper()
	var all []string
	for _, b := range must(s.List(f))(t).Builds {
		all = append(all, b.ID)
	}
	return all
}

// indexDB opens the index as another program would.
func indexDB(t testing.TB, s *Store) *sql.DB {
	t.Helper()
	db := must(openSQLite(s.file(indexFile), "mode=rw"))(t)
	t.Cleanup(func() { _ = db.Close() })
	return db
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func sorted(all []string) []string { return slices.Sorted(slices.Values(all)) }
