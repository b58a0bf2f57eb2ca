package main

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
	"golang.org/x/mod/sumdb/dirhash"
	"golang.org/x/mod/zip"
)

// tag makes a child of HEAD in which the workspace's modules require one another at version, with no replace
// lines, and tags it <dir>/<version> for each of them. The branch and the working tree stay as they are.
func tag(repo, version string) error {
	if err := errors.Join(checkVersion(version), module.Check(repository, version)); err != nil {
		return err
	}
	if changes, err := git(repo, "status", "--porcelain"); err != nil || changes != "" {
		return errors.Join(err, errors.New("commit or discard your changes first"))
	}
	if taken, err := git(repo, "tag", "--list", version, "*/"+version); err != nil || taken != "" {
		return errors.Join(err, fmt.Errorf("%s is tagged already, and a published version must never change", version))
	}
	scratch, err := os.MkdirTemp("", "release")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	t := tagger{clone: filepath.Join(scratch, "clone"), version: version, sums: map[string]string{}}
	if err := t.prepare(repo); err != nil {
		return err
	}

	refs := []string{"HEAD:refs/tags/" + version}
	for _, dir := range slices.Sorted(maps.Keys(t.sums)) {
		refs = append(refs, "HEAD:refs/tags/"+dir+"/"+version)
	}
	if _, err := git(repo, append([]string{"fetch", "--quiet", "--atomic", "--no-tags", t.clone}, refs...)...); err != nil {
		return err
	}
	tags := strings.ReplaceAll(strings.Join(refs, " "), "HEAD:refs/tags/", "")
	fmt.Println("Tagged. To publish:\n  git push --atomic origin", tags)
	return nil
}

// tagger makes the release commit in a clone.
type tagger struct {
	clone, version string
	sums           map[string]string // go.sum lines, by the directory of each module that is done
}

func (t tagger) prepare(repo string) error {
	ident, err := git(repo, "var", "GIT_COMMITTER_IDENT")
	if err != nil {
		return err
	}
	name, rest, _ := strings.Cut(ident, " <")
	email, _, _ := strings.Cut(rest, ">")
	if _, err := git(repo, "clone", "--quiet", "-c", "user.name="+name, "-c", "user.email="+email, repo, t.clone); err != nil {
		return err
	}
	message := "Release " + t.version + "\n\ngo install refuses a module that has replace lines."
	if _, err := git(t.clone, "commit", "--allow-empty", "--message", message); err != nil {
		return err
	}
	data, err := os.ReadFile(filepath.Join(t.clone, "go.work"))
	if err != nil {
		return err
	}
	work, err := modfile.ParseWork("go.work", data, nil)
	if err != nil {
		return err
	}
	for _, use := range work.Use {
		if err := t.pin(path.Clean(use.Path)); err != nil {
			return err
		}
	}
	return nil
}

// pin commits the module in dir as it will be published. Its siblings go first, since go.sum needs their hashes.
func (t tagger) pin(dir string) error {
	if _, begun := t.sums[dir]; begun {
		return nil
	}
	t.sums[dir] = ""
	modPath, sumPath := filepath.Join(t.clone, dir, "go.mod"), filepath.Join(t.clone, dir, "go.sum")
	data, err := os.ReadFile(modPath)
	if err != nil {
		return err
	}
	mod, err := modfile.Parse(modPath, data, nil)
	if err != nil {
		return err
	}
	sums, _ := os.ReadFile(sumPath) // a module with no dependencies has none
	for _, need := range mod.Require {
		name := need.Mod.Path
		if sibling, ok := strings.CutPrefix(name, repository+"/"); ok {
			if err := errors.Join(t.pin(sibling), mod.AddRequire(name, t.version), mod.DropReplace(name, "")); err != nil {
				return err
			}
			sums = append(sums, t.sums[sibling]...)
		}
	}
	if mod.Cleanup(); len(mod.Replace) > 0 {
		return fmt.Errorf("%s/go.mod replaces %s, so go install would refuse it", dir, mod.Replace[0].Old.Path)
	}
	data = modfile.Format(mod.Syntax)
	if err = os.WriteFile(modPath, data, 0o644); err == nil && len(sums) > 0 {
		err = os.WriteFile(sumPath, []byte(strings.Join(slices.Sorted(strings.Lines(string(sums))), "")), 0o644)
	}
	if err != nil {
		return err
	}
	if _, err := git(t.clone, "add", "--all"); err != nil {
		return err
	}
	if _, err := git(t.clone, "commit", "--amend", "--allow-empty", "--no-edit"); err != nil {
		return err
	}
	t.sums[dir], err = t.sum(dir, string(data))
	return err
}

// sum returns the go.sum lines of the module in dir, as committed.
func (t tagger) sum(dir, goMod string) (string, error) {
	id := module.Version{Path: repository + "/" + dir, Version: t.version}
	packed, err := os.Create(t.clone + ".zip")
	if err != nil {
		return "", err
	}
	if err := errors.Join(zip.CreateFromVCS(packed, id, t.clone, "HEAD", dir), packed.Close()); err != nil {
		return "", err
	}
	files, zipErr := dirhash.HashZip(packed.Name(), dirhash.Hash1)
	mod, modErr := dirhash.Hash1([]string{"go.mod"}, func(string) (io.ReadCloser, error) {
		return io.NopCloser(strings.NewReader(goMod)), nil
	})
	return fmt.Sprintf("%[1]s %[2]s %[3]s\n%[1]s %[2]s/go.mod %[4]s\n", id.Path, id.Version, files, mod), errors.Join(zipErr, modErr)
}
