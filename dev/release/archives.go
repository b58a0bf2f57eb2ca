package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"
)

// file is one entry of an archive.
type file struct {
	name string
	data []byte
	mode int64
}

// archive is one that has been written.
type archive struct {
	OS, Arch, Name, Sum string
}

// builder makes the archives of one version. The same commit and Go release give the same bytes.
type builder struct {
	repo, version string
	scratch       string
	modified      time.Time
}

// archives writes an archive for each target, with their checksums and a Homebrew formula.
func archives(repo, version, out string, targets []string) error {
	head, err := git(repo, "log", "-1", "--format=%h %cI")
	if err != nil {
		return err
	}
	commit, date, _ := strings.Cut(head, " ")
	if version == "" {
		version = "v0.0.0-g" + commit
	}
	b := builder{repo: repo, version: version}
	b.modified, err = time.Parse(time.RFC3339, date)
	if err = errors.Join(err, checkVersion(version)); err != nil {
		return err
	}
	if b.scratch, err = os.MkdirTemp("", "release"); err != nil {
		return err
	}
	defer os.RemoveAll(b.scratch)
	common, err := b.commonFiles()
	if err != nil {
		return err
	}

	var made []archive
	var sums string
	for _, target := range targets {
		a, data, err := b.archive(target, common)
		if err == nil {
			err = publish(out, a.Name, data)
		}
		if err != nil {
			return err
		}
		made, sums = append(made, a), sums+a.Sum+"  "+a.Name+"\n"
	}
	return errors.Join(publish(out, "checksums.txt", []byte(sums)), publish(out, "buildtrim.rb", formula(version, made)))
}

func publish(dir, name string, data []byte) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	fmt.Println(filepath.Join(dir, name))
	return os.WriteFile(filepath.Join(dir, name), data, 0o644)
}

// goFor runs the go command on the program's own module, for a static build on the target.
func (b builder) goFor(target string, args ...string) (string, error) {
	system, arch, _ := strings.Cut(target, "/")
	env := []string{"GOWORK=off", "CGO_ENABLED=0", "GOOS=" + system, "GOARCH=" + arch}
	return run(filepath.Join(b.repo, "cmd", "buildtrim"), env, "go", args...)
}

func (b builder) compile(target string) (path string, err error) {
	path = filepath.Join(b.scratch, target, "buildtrim")
	_, err = b.goFor(target, "build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w -X main.release="+b.version, "-o", path, ".")
	return path, err
}

// commonFiles returns what every archive holds.
func (b builder) commonFiles() ([]file, error) {
	manual, err := git(b.repo, "ls-files", "docs")
	if err != nil {
		return nil, err
	}
	var files []file
	for name := range strings.SplitSeq("LICENSE\nREADME.md\n"+manual, "\n") {
		data, err := os.ReadFile(filepath.Join(b.repo, name))
		if err != nil {
			return nil, err
		}
		files = append(files, file{name, data, 0o644})
	}
	program, err := b.compile(runtime.GOOS + "/" + runtime.GOARCH)
	if err != nil {
		return nil, err
	}
	for _, shell := range []string{"bash", "zsh", "fish"} {
		script, err := run(b.scratch, []string{"CLAUDE_CONFIG_DIR=" + b.scratch}, program, "completion", shell)
		if err != nil {
			return nil, err
		}
		files = append(files, file{"completions/buildtrim." + shell, []byte(script + "\n"), 0o644})
	}
	return files, nil
}

// notices gathers the licences of the libraries that are linked in, as those licences ask.
func (b builder) notices(target string) ([]byte, error) {
	list, err := b.goFor(target, "list", "-deps", "-f", "{{with .Module}}{{.Path}} {{.Dir}}{{end}}", ".")
	if err != nil {
		return nil, err
	}
	goRoot, err := b.goFor(target, "env", "GOROOT")
	if err != nil {
		return nil, err
	}
	var text bytes.Buffer
	for _, line := range slices.Compact(slices.Sorted(strings.SplitSeq(list+"\nGo "+goRoot, "\n"))) {
		module, dir, _ := strings.Cut(line, " ")
		if strings.HasPrefix(module, repository) {
			continue
		}
		licences, _ := filepath.Glob(filepath.Join(dir, "LICEN[CS]E*"))
		for _, path := range licences {
			data, err := os.ReadFile(path)
			if err != nil {
				return nil, err
			}
			fmt.Fprintf(&text, "==== %s ====\n\n%s\n", module, data)
		}
	}
	return text.Bytes(), nil
}

func (b builder) archive(target string, common []file) (archive, []byte, error) {
	path, err := b.compile(target)
	if err != nil {
		return archive{}, nil, err
	}
	program, readErr := os.ReadFile(path)
	notices, err := b.notices(target)
	if err = errors.Join(readErr, err); err != nil {
		return archive{}, nil, err
	}
	var a archive
	a.OS, a.Arch, _ = strings.Cut(target, "/")
	folder := strings.Join([]string{"buildtrim", b.version[1:], a.OS, a.Arch}, "_")
	data, err := b.pack(folder, append([]file{{"buildtrim", program, 0o755}, {"NOTICES", notices, 0o644}}, common...))
	a.Name, a.Sum = folder+".tar.gz", fmt.Sprintf("%x", sha256.Sum256(data))
	return a, data, err
}

func (b builder) pack(folder string, files []file) ([]byte, error) {
	var packed bytes.Buffer
	compressed := gzip.NewWriter(&packed)
	w := tar.NewWriter(compressed)
	for _, f := range files {
		header := tar.Header{Name: folder + "/" + f.name, Size: int64(len(f.data)), Mode: f.mode, ModTime: b.modified}
		if err := w.WriteHeader(&header); err != nil {
			return nil, err
		}
		if _, err := w.Write(f.data); err != nil {
			return nil, err
		}
	}
	err := errors.Join(w.Close(), compressed.Close())
	return packed.Bytes(), err
}
