package memory

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"github.com/buildtrim/buildtrim/modules/hook/companion/archive"
	"github.com/buildtrim/buildtrim/modules/hook/transcript"
)

// Kind says what sort of file a result comes from.
type Kind string

// The kinds of file.
const (
	Note     Kind = "note"
	Memory   Kind = "memory"
	Document Kind = "document"
	Archive  Kind = "archive"
)

// Curated reports whether the text was written down in order to be remembered. Such results rank first.
func (k Kind) Curated() bool { return k == Note || k == Memory }

// source is a file that a search covers.
type source struct {
	kind Kind
	// stamp differs whenever the file does.
	stamp string
}

// sources finds the files that a search covers now, by their real paths.
func (l Library) sources() map[string]source {
	found := map[string]source{}
	ignored := l.resolve(l.Config.Memory.Ignore)
	add := func(kind Kind, paths ...string) {
		for _, path := range paths {
			path = realPath(path)
			var st unix.Stat_t
			if _, seen := found[path]; seen || within(path, ignored...) || unix.Stat(path, &st) != nil || st.Mode&unix.S_IFMT != unix.S_IFREG {
				continue
			}
			found[path] = source{kind, fmt.Sprint(st.Size, st.Mtim.Nano(), st.Ctim.Nano())}
		}
	}
	add(Note, markdownUnder(l.notesDir())...)
	for _, dir := range transcript.Projects(l.Root) {
		add(Memory, markdownUnder(filepath.Join(dir, "memory"))...)
	}
	for _, dir := range []string{l.Root.ClaudeDir(), l.Project, filepath.Join(l.Project, ".claude")} {
		add(Memory, filepath.Join(dir, "CLAUDE.md"), filepath.Join(dir, "CLAUDE.local.md"))
		if dir != l.Project {
			add(Memory, markdownUnder(filepath.Join(dir, "rules"))...)
			add(Memory, markdownUnder(filepath.Join(dir, "agent-memory"))...)
		}
	}
	sessions := map[string]bool{}
	for _, file := range l.archives() {
		// A conversation's newest archive holds all that its earlier ones do.
		if sessions[file.Session] {
			ignored = append(ignored, realPath(file.Path))
			continue
		}
		sessions[file.Session] = true
		add(Archive, file.Path)
	}
	add(Document, projectDocuments(l.Project)...)
	for _, path := range l.resolve(l.Config.Memory.Documents) {
		add(Document, markdownUnder(path)...)
	}
	return found
}

func (l Library) archives() []archive.File {
	folder, err := archive.FolderOf(l.Env, l.Project)
	if err != nil {
		return nil
	}
	files, _ := folder.List()
	return files
}

// resolve makes real paths of those in the settings.
func (l Library) resolve(paths []string) []string {
	var resolved []string
	for _, path := range paths {
		if path, err := archive.Resolve(path, l.Project); err == nil {
			resolved = append(resolved, realPath(path))
		}
	}
	return resolved
}

func realPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

// within reports whether path is one of others, or lies under one.
func within(path string, others ...string) bool {
	return slices.ContainsFunc(others, func(other string) bool {
		return path == other || strings.HasPrefix(path, strings.TrimSuffix(other, "/")+"/")
	})
}

func isMarkdown(path string) bool {
	return slices.Contains([]string{".md", ".markdown", ".mdx"}, strings.ToLower(filepath.Ext(path)))
}

// isForeign tells the folders that hold other people's packages.
func isForeign(name string) bool {
	return slices.Contains([]string{"node_modules", "vendor", "Pods", "Carthage", "site-packages", "DerivedData"}, name)
}

// markdownUnder returns the Markdown files at or under top, outside hidden and foreign folders.
func markdownUnder(top string) []string {
	var paths []string
	top = realPath(top)
	_ = filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil: // what cannot be listed cannot be searched
		case entry.IsDir() && path != top && (strings.HasPrefix(entry.Name(), ".") || isForeign(entry.Name())):
			return fs.SkipDir
		case !entry.IsDir() && isMarkdown(path):
			paths = append(paths, path)
		}
		return nil
	})
	return paths
}

// projectDocuments returns the Markdown files that git does not ignore. A folder outside git may be
// anything, a home folder too, so there only its top and its docs folder count.
func projectDocuments(project string) []string {
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	// The repository's own settings could name a program for git to run as its file monitor.
	out, err := exec.CommandContext(ctx, "git", "-C", project, "-c", "core.fsmonitor=false",
		"ls-files", "-z", "--cached", "--others", "--exclude-standard").Output()
	names := strings.Split(string(out), "\x00")
	var paths []string
	if err != nil {
		paths, names = markdownUnder(filepath.Join(project, "docs")), nil
		entries, _ := os.ReadDir(project)
		for _, entry := range entries {
			names = append(names, entry.Name())
		}
	}
	for _, name := range names {
		if isMarkdown(name) && !slices.ContainsFunc(strings.Split(name, "/"), isForeign) {
			paths = append(paths, filepath.Join(project, name))
		}
	}
	// A link in a repository can point anywhere, and the user has not asked for that to be read.
	return slices.DeleteFunc(paths, func(path string) bool { return !within(realPath(path), project) })
}
