package history

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// repo is a real git repository with one commit.
type repo struct {
	t   *testing.T
	dir string
}

func newRepo(t *testing.T) repo {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	r := repo{t, must(filepath.EvalSymlinks(t.TempDir()))(t)}
	r.git("init", "-b", "feature/cart")
	r.write("src/a b.go", "one")
	r.write(".gitignore", "out\n")
	r.commit()
	return r
}

func (r repo) git(args ...string) string {
	r.t.Helper()
	out, err := exec.Command("git", append([]string{"-C", r.dir, "-c", "user.name=t", "-c", "user.email=t@example.com"}, args...)...).CombinedOutput()
	if err != nil {
		r.t.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

func (r repo) commit() {
	r.git("add", "-A")
	r.git("commit", "-m", "change")
}

func (r repo) write(name, content string) {
	path := filepath.Join(r.dir, name)
	check(r.t, os.MkdirAll(filepath.Dir(path), 0o700))
	check(r.t, os.WriteFile(path, []byte(content), 0o600))
}

func TestBeginReadsProjectBranchAndCommit(t *testing.T) {
	r, s := newRepo(t), newStore(t)
	commit := r.git("rev-parse", "HEAD")
	expect := func(what, dir string, want ...string) {
		t.Helper()
		b := run(t, s, Build{Dir: dir}, passingBuild, 0)
		equal(t, what, []string{b.Project, b.Branch, b.Commit}, want)
		equal(t, what, []string{Project(dir), Branch(dir)}, want[:2])
	}
	expect("subfolder", filepath.Join(r.dir, "src"), r.dir, "feature/cart", commit)

	link := filepath.Join(t.TempDir(), "link")
	check(t, os.Symlink(filepath.Join(r.dir, "src"), link))
	r.git("pack-refs", "--all")
	expect("packed refs, through a link", link, r.dir, "feature/cart", commit)

	worktree := filepath.Join(r.dir, "out", "tree")
	r.git("worktree", "add", "-b", "cart", worktree)
	expect("worktree", worktree, worktree, "cart", commit)

	r.git("checkout", "--detach")
	expect("detached", r.dir, r.dir, "", commit)
	r.git("checkout", "--orphan", "unborn")
	expect("unborn", r.dir, r.dir, "unborn", "")
	expect("outside git", "/no/such/app", "/no/such/app", "", "")
}

func TestSourceStateFollowsContent(t *testing.T) {
	r := newRepo(t)
	state := func() string { return SourceState(t.Context(), filepath.Join(r.dir, "src")) }
	clean := state()
	seen := map[string]string{"": "an unknown state", clean: "the start"}
	differs := func(what string) {
		t.Helper()
		now := state()
		if earlier, ok := seen[now]; ok {
			t.Errorf("the state after %s is that of %s", what, earlier)
		}
		seen[now] = what
	}

	r.write("out/product", "ignored")
	equal(t, "after an ignored file", state(), clean)
	r.write("src/a b.go", "two")
	differs("an edit")
	r.write("src/a b.go", "six")
	differs("another edit of the same size")
	r.write("src/a b.go", "one")
	equal(t, "after undoing the edits", state(), clean)
	r.write("src/new/b.go", "one")
	differs("a new file")
	r.write("src/new/b.go", "two")
	differs("an edit of the new file")
	r.commit()
	differs("a commit")
	check(t, os.Remove(filepath.Join(r.dir, "src/a b.go")))
	differs("a deletion")

	r.git("init", "nested")
	r.write("nested/c.go", "one")
	differs("a nested repository")
	r.write("nested/c.go", "two")
	differs("an edit in the nested repository")
}

func TestSourceStateIsUnknownOutsideGitOrTooLate(t *testing.T) {
	equal(t, "outside git", SourceState(t.Context(), "/no/such/app"), "")
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	equal(t, "after the build", SourceState(ended, newRepo(t).dir), "")
}

func TestFlakyTestsOfBuildsTooShortForASourceState(t *testing.T) {
	for name, c := range map[string]struct {
		between func(repo)
		want    string
	}{
		"nothing":         {func(repo) {}, "1 flaky"},
		"an ignored file": {func(r repo) { r.write("out/product", "two") }, "1 flaky"},
		"an edit":         {func(r repo) { r.write("src/a b.go", "two") }, "1 fixed"},
		"a new file":      {func(r repo) { r.write("src/b.go", "two") }, "1 fixed"},
		"a deletion":      {func(r repo) { check(r.t, os.Remove(filepath.Join(r.dir, "src/a b.go"))) }, "1 fixed"},
	} {
		t.Run(name, func(t *testing.T) {
			r, s := newRepo(t), newStore(t)
			s.checkTime = time.Minute
			r.write("out/product", "one")
			run(t, s, Build{Dir: r.dir}, goTests("FAIL TestA"), 1)
			time.Sleep(20 * time.Millisecond) // past a tick of the file system's clock
			c.between(r)
			equal(t, "change", run(t, s, Build{Dir: r.dir}, goTests("PASS TestA"), 0).Change.String(), c.want)
		})
	}
}

func TestASecretInABranchIsMasked(t *testing.T) {
	r, s := newRepo(t), newStore(t)
	branch := "fix/ghp_" + strings.Repeat("a1", 18)
	r.git("checkout", "-b", branch)
	run(t, s, Build{Dir: r.dir}, passingBuild, 0)
	for _, name := range []string{branch, "fix/[masked]"} {
		builds := must(s.List(Filter{Branch: name}))(t).Builds
		if len(builds) != 1 || builds[0].Branch != "fix/[masked]" {
			t.Errorf("the builds of %s are %+v", name, builds)
		}
	}
}
