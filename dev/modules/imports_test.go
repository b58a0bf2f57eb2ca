package modules

import (
	"slices"
	"strings"
	"testing"
)

var moduleDirs = []string{"cmd/buildtrim", "modules/hook", "modules/shell", "modules/trim", "modules/web", "web-assets"}

func TestEveryModuleBuildsAlone(t *testing.T) {
	work := inCheckout(t, ".", nil, "go", "work", "edit", "-json", "go.work")
	if got := strings.Count(work, "DiskPath"); got != len(moduleDirs) {
		t.Errorf("go.work has %d modules, and this test knows %d", got, len(moduleDirs))
	}
	for _, dir := range moduleDirs {
		for _, target := range [][]string{{"GOOS=linux", "GOARCH=amd64"}, {"GOOS=darwin", "GOARCH=arm64"}} {
			inCheckout(t, dir, target, "go", "build", "-o", "/dev/null", "./...")
		}
	}
}

// within reports whether pkg is one of the given packages or lies below one. A path that starts with / is in
// the repository.
func within(pkg string, trees ...string) bool {
	return slices.ContainsFunc(trees, func(tree string) bool {
		if strings.HasPrefix(tree, "/") {
			tree = repository + tree
		}
		return strings.HasPrefix(pkg+"/", tree+"/")
	})
}

func TestLibrariesStandAlone(t *testing.T) {
	for dir, allowed := range map[string][]string{
		"modules/shell": {"/modules/shell", "mvdan.cc/sh/v3"},
		"modules/trim":  {"/modules/trim"},
		"web-assets":    {"/web-assets"},
	} {
		for pkg := range strings.FieldsSeq(inCheckout(t, dir, nil, "go", "list", "-deps", "-f", "{{if not .Standard}}{{.ImportPath}}{{end}}", "./...")) {
			if !within(pkg, allowed...) {
				t.Errorf("%s depends on %s", dir, pkg)
			}
		}
	}
}

func TestImportRules(t *testing.T) {
	rules := []struct {
		why            string
		in, except, no []string
	}{
		{
			why: "the libraries open no file and start no process",
			in:  []string{"/modules/trim", "/modules/shell"}, except: []string{"/modules/trim/examples", "/modules/trim/example"},
			no: []string{"os", "net", "syscall", "io/ioutil"},
		},
		{
			why: "only history knows SQLite",
			in:  []string{repository}, except: []string{"/modules/hook/history"},
			no: []string{"database/sql", "modernc.org"},
		},
		{
			why: "only the dashboard speaks HTTP",
			in:  []string{"/modules"}, except: []string{"/modules/web"},
			no: []string{"net/http", "/modules/web", "/web-assets"},
		},
		{
			why: "the dashboard only reads what was recorded",
			in:  []string{"/modules/web"},
			no:  []string{"/modules/hook/capture", "/modules/hook/claude"},
		},
		{
			why: "data flows from capture to history, and companions are optional",
			in:  []string{"/modules/hook/history", "/modules/hook/config", "/modules/hook/capture"},
			no:  []string{"/modules/hook/claude", "/modules/hook/companion"},
		},
		{
			why: "flags belong to the command",
			in:  []string{"/modules"},
			no:  []string{"github.com/spf13", "/cmd"},
		},
	}
	for _, dir := range moduleDirs {
		for line := range strings.Lines(inCheckout(t, dir, nil, "go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...")) {
			words := strings.Fields(line)
			for _, rule := range rules {
				for _, imported := range words[1:] {
					if within(words[0], rule.in...) && !within(words[0], rule.except...) && within(imported, rule.no...) {
						t.Errorf("%s imports %s, but %s", words[0], imported, rule.why)
					}
				}
			}
		}
	}
}

func TestIdleHookLoadsLittle(t *testing.T) {
	for pkg := range strings.FieldsSeq(inCheckout(t, "cmd/buildtrim", nil, "go", "list", "-deps", "./internal/idle")) {
		if within(pkg, "modernc.org", "net", "github.com/spf13", "/modules/trim") {
			t.Errorf("an idle hook would initialise %s", pkg)
		}
	}
}
