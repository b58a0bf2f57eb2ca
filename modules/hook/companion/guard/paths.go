package guard

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// nowhere stands for a directory that the text does not settle. It is deep, so that .. does not lead to the root.
const nowhere = "/…/…/…/…/…/…/…/…"

// locate returns the absolute path that word names from dir. It leaves .. in, as that may follow a link.
func (c *checker) locate(word, dir string) string {
	first, _, _ := strings.Cut(word, "/")
	switch {
	case strings.HasPrefix(word, "/"):
		return word
	case first == "~+":
		return dir + word[len(first):]
	case strings.HasPrefix(first, "~"): // another user's home deserves the same care
		return c.home + word[len(first):]
	case strings.HasPrefix(first, "$") || strings.HasPrefix(first, "`") || !filepath.IsAbs(dir):
		return nowhere + "/" + word
	}
	return dir + "/" + word
}

// resolve follows the links in a path, as far as it exists. The last may dangle.
func resolve(path string) string {
	const maxLinks = 16
	links := 0
	resolved, rest := "/", path
	for rest != "" {
		var name string
		name, rest, _ = strings.Cut(rest, "/")
		next := filepath.Join(resolved, name)
		target, err := os.Readlink(next)
		switch {
		case os.IsNotExist(err) || len(next) > maxValue:
			return filepath.Join(next, rest)
		case err != nil || links == maxLinks:
			resolved = next
			continue
		case filepath.IsAbs(target):
			resolved = "/"
		}
		rest = target + "/" + rest
		links++
	}
	return resolved
}

// resolveEntry is resolve for a command that acts on a link itself, unless the path ends in a slash.
func resolveEntry(path string) string {
	dir, name := filepath.Split(path)
	return filepath.Join(resolve(dir), name)
}

// matches returns the files that a path with wildcards names, after the path itself. Past a few folders of
// wildcards it does not look, so that a decision stays quick.
func matches(path string) []string {
	paths := []string{path}
	dir, name := filepath.Split(path)
	if !isPattern(path) || strings.Count(dir, "*") > 1 {
		return paths
	}
	found, _ := filepath.Glob(strings.ReplaceAll(filepath.Clean(path), "[!", "[^"))
	return append(paths, slices.DeleteFunc(found, func(match string) bool {
		return strings.HasPrefix(filepath.Base(match), ".") && !strings.HasPrefix(name, ".") // as shells do
	})...)
}

func isPattern(path string) bool { return strings.ContainsAny(path, "*?[") }

// within reports whether path is dir or lies below it. Letter case is ignored, as macOS does.
func within(path, dir string) bool {
	return len(path) >= len(dir) && strings.EqualFold(path[:len(dir)], dir) &&
		(len(path) == len(dir) || path[len(dir)] == '/' || dir == "/")
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func isFile(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode().IsRegular()
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// covers reports whether a user's glob names path or a folder above it. A relative glob holds in any folder.
func (c *checker) covers(glob, path string) bool {
	glob = strings.TrimPrefix(strings.TrimSpace(glob), "./")
	if glob == "" {
		return false
	}
	parts := func(path string) []string { return strings.Split(strings.ToLower(filepath.Clean(path)), "/") }
	return matchParts(parts(c.locate(c.expand(glob, nowhere), "/**")), parts(path))
}

func matchParts(glob, path []string) bool {
	switch {
	case len(glob) == 0:
		return true
	case len(path) == 0:
		return false
	case glob[0] == "**":
		return matchParts(glob[1:], path) || matchParts(glob, path[1:])
	}
	matched, _ := filepath.Match(glob[0], path[0])
	return (matched || glob[0] == path[0]) && matchParts(glob[1:], path[1:])
}
