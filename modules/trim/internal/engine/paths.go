package engine

import (
	"path"
	"strings"

	"github.com/buildtrim/buildtrim/modules/trim/format"
)

// Paths relates the paths in a log to the directory of the build and that of the reader.
type Paths struct {
	dir, base string // with a final slash, or empty
}

// NewPaths takes the two directories. Either may be empty.
func NewPaths(dir, base string) Paths {
	if base == "" {
		base = dir
	}
	return Paths{dir: asPrefix(dir), base: asPrefix(base)}
}

func asPrefix(dir string) string {
	if dir = path.Clean(dir); !path.IsAbs(dir) || dir == "/" {
		return ""
	}
	return withoutPrivate(dir) + "/"
}

// withoutPrivate names macOS's /private/tmp and /private/var by their links, since tools use both names.
func withoutPrivate(file string) string {
	if format.HasPrefix(file, "/private/tmp", "/private/var") {
		return file[len("/private"):]
	}
	return file
}

// ForReader returns a path from the log in a form that the reader can open.
func (p Paths) ForReader(file string) string {
	file = strings.TrimPrefix(file, "file://")
	if file == "" || strings.Contains(file, "://") {
		return file
	}
	if !path.IsAbs(file) {
		if p.dir == p.base || strings.HasPrefix(file, "<") {
			return strings.TrimPrefix(file, "./")
		}
		file = p.dir + file
	}
	file = path.Clean(file)
	if inside, ok := strings.CutPrefix(withoutPrivate(file), p.base); ok && p.base != "" {
		return inside
	}
	return file
}

// InBuild returns a path relative to the build's directory if it is inside. It is the same for any reader.
func (p Paths) InBuild(file string) string {
	return Paths{dir: p.dir, base: p.dir}.ForReader(file)
}

// Shorten removes the reader's directory from the paths in text.
func (p Paths) Shorten(text string) string {
	if p.base == "" || !strings.Contains(text, p.base) {
		return text
	}
	var short strings.Builder
	for {
		before, after, found := strings.Cut(text, p.base)
		if !found {
			return short.String() + text
		}
		lead := strings.TrimSuffix(strings.TrimSuffix(before, "/private"), "file://")
		// A path in quotes may be a value that a test compared, and one inside another path is not ours.
		if after != "" && after[0] != ' ' && (lead == "" || strings.Contains(" \t([", lead[len(lead)-1:])) {
			short.WriteString(lead)
		} else {
			short.WriteString(before + p.base)
		}
		text = after
	}
}

// Own reports whether a file seems to be the project's own.
func (p Paths) Own(file string) bool {
	file = withoutPrivate(strings.TrimPrefix(file, "file://"))
	if inside, ok := strings.CutPrefix(file, p.dir); ok && p.dir != "" {
		file = inside
	} else if format.HasPrefix(file, "/usr/include/", "/usr/lib", "/usr/local/", "/usr/share/", "/usr/bin/", "/opt/", "/Applications/",
		"/Library/", "/System/", "/nix/", "/rustc/", "/var/folders/") {
		return false
	}
	if file == "" || format.HasPrefix(file, "<", "node:", "@__swiftmacro", "macro expansion") {
		return false
	}
	for part := range strings.SplitSeq(file, "/") {
		switch part {
		case "node_modules", "site-packages", "dist-packages", ".venv", "vendor", "third_party", "_deps", ".cargo", ".rustup",
			".gradle", ".m2", ".nuget", ".pub-cache", "Pods", "Carthage", "SourcePackages", "DerivedData", "DerivedSources",
			"Intermediates.noindex", ".build", "swift-generated-sources":
			return false
		}
	}
	return !format.Contains(file, "/pkg/mod/", "/Library/Developer/")
}
