package history

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Latest returns the id of the latest build of the project that dir belongs to.
func (s *Store) Latest(dir string) (string, error) {
	project := Project(dir)
	// Builds dated in the future are from before the clock was put right, and come last.
	for _, until := range []time.Time{s.now().Add(time.Minute), {}} {
		page, err := s.List(Filter{Project: project, Until: until, Limit: 1})
		if err != nil {
			return "", err
		}
		if len(page.Builds) > 0 {
			return page.Builds[0].ID, nil
		}
	}
	return "", fmt.Errorf("%s has no builds; buildtrim list shows those of other projects", project)
}

// FindProject returns the project that a user means: by the name of its folder, or by a path inside it.
// It returns "" for "".
func (s *Store) FindProject(name string) (string, error) {
	if name == "" {
		return "", nil
	}
	if name != "." && name != ".." && !strings.Contains(name, "/") {
		var named []string
		err := s.query(func(x *index) (err error) {
			named, err = top(x, column[string], "key", rankProject, "", -1)
			return err
		})
		named = slices.DeleteFunc(named, func(path string) bool { return !strings.EqualFold(filepath.Base(path), name) })
		switch {
		case err != nil:
			return "", err
		case len(named) == 1:
			return named[0], nil
		case len(named) > 1:
			return "", fmt.Errorf("%q may be any of %s", name, strings.Join(named, ", "))
		}
	}
	path, err := filepath.Abs(name)
	if err != nil {
		return "", err
	}
	if _, err := os.Stat(path); err != nil {
		return path, nil // a project that is gone, not a part of the one around it
	}
	return Project(path), nil
}

// Facets are the values that a list can be filtered by, most used first.
type Facets struct {
	Projects []string `json:"projects"`
	Branches []string `json:"branches"`
	Tools    []string `json:"tools"`
}

// Facets returns up to 100 values of each kind.
func (s *Store) Facets() (Facets, error) {
	var facets Facets
	err := s.query(func(x *index) (err error) {
		for kind, values := range map[string]*[]string{
			rankProject: &facets.Projects, rankBranch: &facets.Branches, rankTool: &facets.Tools,
		} {
			if *values, err = top(x, column[string], "key", kind, "", 100); err != nil {
				return err
			}
		}
		return nil
	})
	return facets, err
}
