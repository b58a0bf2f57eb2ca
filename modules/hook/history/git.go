package history

import (
	"bufio"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// repository is a git worktree, read from its files: starting git would take longer than all the rest of
// recording.
type repository struct {
	// top is the worktree's top folder or, outside git, the directory that was asked about.
	top string
	// gitDir is "" outside git.
	gitDir string
}

// Project returns the project that a directory belongs to: the top of its git worktree, or else itself.
func Project(dir string) string { return findRepository(dir).top }

// Branch returns the git branch that is checked out in a directory, or "" if there is none.
func Branch(dir string) string {
	branch, _ := findRepository(dir).head()
	return branch
}

func findRepository(dir string) repository {
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	}
	for top := dir; filepath.IsAbs(top); top = filepath.Dir(top) {
		gitDir := filepath.Join(top, ".git")
		if info, err := os.Stat(gitDir); err == nil {
			if !info.IsDir() {
				gitDir = resolve(top, strings.TrimPrefix(firstLine(gitDir), "gitdir: "))
			}
			return repository{top: top, gitDir: gitDir}
		}
		if top == filepath.Dir(top) {
			break
		}
	}
	return repository{top: dir}
}

// head returns the branch and the commit that are checked out, as far as they can be told.
func (r repository) head() (branch, commit string) {
	if r.gitDir == "" {
		return "", ""
	}
	commit = firstLine(filepath.Join(r.gitDir, "HEAD"))
	if ref, symbolic := strings.CutPrefix(commit, "ref: "); symbolic {
		// A repository in the reftable format has this placeholder, and its refs in binary tables.
		if ref == "refs/heads/.invalid" {
			return "", ""
		}
		branch = strings.TrimPrefix(ref, "refs/heads/")
		common := resolve(r.gitDir, firstLine(filepath.Join(r.gitDir, "commondir")))
		if commit = firstLine(filepath.Join(common, ref)); commit == "" {
			commit = findLine(filepath.Join(common, "packed-refs"), " "+ref)
		}
	}
	if len(commit) < 40 || strings.Trim(commit, "0123456789abcdef") != "" {
		commit = ""
	}
	return branch, commit
}

func resolve(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

func firstLine(path string) string { return findLine(path, "") }

// findLine returns the first line of a file that ends in suffix, without it.
func findLine(path, suffix string) string {
	// Branches sort before remotes and tags, which make up most of a huge packed-refs.
	const mostRead = 4 * megabyte
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return ""
	}
	defer file.Close()
	for lines := bufio.NewScanner(io.LimitReader(file, mostRead)); lines.Scan(); {
		if line, ok := strings.CutSuffix(lines.Text(), suffix); ok {
			return line
		}
	}
	return ""
}
