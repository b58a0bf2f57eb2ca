package history

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

const (
	// sourceDelay keeps git from being started for a build that ends at once.
	sourceDelay = 25 * time.Millisecond
	// Changed files are told apart by their content up to these sizes, and past them by their size and time.
	hashedFile  = megabyte
	hashedTotal = 32 * megabyte
)

// SourceState identifies the state of the git worktree around dir: its commit, and the content of each file
// that is changed or untracked. It is meant to run beside a build, with ctx cancelled when that ends. It
// returns "" outside git, or if the state was not known by then, and leaves no process behind.
func SourceState(ctx context.Context, dir string) string {
	select {
	case <-ctx.Done():
		return ""
	case <-time.After(sourceDelay):
	}
	repo := findRepository(dir)
	if repo.gitDir == "" {
		return ""
	}
	sum := sha256.New()
	state := sourceHash{out: sum, budget: hashedTotal}
	if state.addWorktree(ctx, repo.top) != nil {
		return ""
	}
	return hex.EncodeToString(sum.Sum(nil)[:8])
}

// untouchedSince reports whether nothing in b's worktree has been touched since an earlier run started. It
// stands in for the SourceState of builds that ended too soon to get one, and is asked only when a test has
// changed its result. In doubt, or out of time, the answer is no.
func (s *Store) untouchedSince(b, earlier *Build) bool {
	if b.Commit == "" || b.Commit != earlier.Commit || b.Started.Before(earlier.Started) {
		return false
	}
	// File times lag the clock by up to a tick, which must not hide an edit made just after a short build.
	const tick = 10 * time.Millisecond
	since := min(earlier.Started.UnixNano(), earlier.Ended.Add(-tick).UnixNano())
	ctx, cancel := context.WithTimeout(context.Background(), s.checkTime)
	defer cancel()
	names, err := git(ctx, b.Project, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	if err != nil {
		return false
	}
	checked := map[string]bool{}
	for name := range strings.SplitSeq(strings.TrimSuffix(names, "\x00"), "\x00") {
		// The folders above a file are checked too: they show deletions.
		for path := name; !checked[path]; path = filepath.Dir(path) {
			checked[path] = true
			var info unix.Stat_t
			if unix.Lstat(filepath.Join(b.Project, path), &info) != nil {
				continue
			}
			submodule := path == name && info.Mode&unix.S_IFMT == unix.S_IFDIR
			if submodule || info.Ctim.Nano() >= since || ctx.Err() != nil {
				return false
			}
		}
	}
	return true
}

// git runs a command that only reads, takes no lock and starts no file-system monitor.
func git(ctx context.Context, dir string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "git", append([]string{"--no-optional-locks", "-c", "core.fsmonitor=false"}, args...)...)
	cmd.Dir = dir
	// In a group of its own, so that the filters and submodule commands that it starts end with it.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = 50 * time.Millisecond
	out, err := cmd.Output()
	return string(out), err
}

type sourceHash struct {
	out    io.Writer
	budget int64
}

func (h *sourceHash) addWorktree(ctx context.Context, top string) error {
	status, err := git(ctx, top, "status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames",
		"--untracked-files=all", "--ignore-submodules=none")
	if err != nil {
		return err
	}
	for entry := range strings.SplitSeq(status, "\x00") {
		if strings.HasPrefix(entry, "# branch.oid ") {
			fmt.Fprintln(h.out, entry)
		} else if name := changedPath(entry); name != "" {
			fmt.Fprintf(h.out, "%q\n", name)
			if err := h.addFile(ctx, filepath.Join(top, name)); err != nil {
				return err
			}
		}
	}
	return nil
}

// changedPath returns the path in an entry of git status --porcelain=v2, which follows a fixed number of fields.
func changedPath(entry string) string {
	var fields int
	switch kind, _, _ := strings.Cut(entry, " "); kind {
	case "?":
		fields = 1
	case "1":
		fields = 8
	case "u":
		fields = 10
	default:
		return ""
	}
	parts := strings.SplitN(entry, " ", fields+1)
	return parts[len(parts)-1]
}

func (h *sourceHash) addFile(ctx context.Context, path string) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	info, err := os.Lstat(path)
	if err != nil {
		return nil // deleted, which the name without a state says
	}
	if info.IsDir() {
		if _, err := os.Lstat(filepath.Join(path, ".git")); err == nil {
			return h.addWorktree(ctx, path)
		}
		return nil // it replaced a file, and its own files are listed
	}
	fmt.Fprintln(h.out, info.Mode(), info.Size())
	if info.Mode()&fs.ModeType != 0 || info.Size() > min(hashedFile, h.budget) {
		fmt.Fprintln(h.out, info.ModTime().UnixNano())
		return nil
	}
	h.budget -= info.Size()
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	_, err = h.out.Write(content)
	return err
}
