package install

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/buildtrim/buildtrim/modules/hook/claude"
	"github.com/buildtrim/buildtrim/modules/hook/config"
)

var update = flag.Bool("update", false, "rewrite the plugin's hooks.json")

func pluginFile(t *testing.T, name string) string {
	path, err := filepath.Abs(filepath.Join("../../../../plugin/hooks", name))
	must(t, err)
	if !exists(filepath.Dir(path)) {
		t.Skip("the plugin is outside this module, and this is not a checkout")
	}
	return path
}

func TestPluginHasTheSameHooks(t *testing.T) {
	hooks := claude.CoreHooks()
	for i, hook := range hooks {
		if hook.Event == claude.SessionStart {
			hooks[i].Command = `sh "${CLAUDE_PLUGIN_ROOT}/hooks/find-buildtrim.sh" </dev/null; ` + hook.Command
		}
	}
	d, err := parseDocument(nil)
	must(t, err)
	_, _, err = d.setHooks(isCore, hooks)
	must(t, err)

	path := pluginFile(t, "hooks.json")
	if *update {
		must(t, os.WriteFile(path, d.bytes(), 0o644))
	}
	if read(t, path) != string(d.bytes()) {
		t.Errorf("%s is out of date: run this test with -update", path)
	}
}

func TestPluginFindsTheProgramOrSaysSoOnce(t *testing.T) {
	home := filepath.Join(t.TempDir(), "it's home")
	root := config.Root(filepath.Join(home, ".claude", "build-trimmer"))
	tools := t.TempDir()
	for _, name := range []string{"mkdir", "ln"} {
		tool, err := exec.LookPath(name)
		must(t, err)
		must(t, os.Symlink(tool, filepath.Join(tools, name)))
	}
	start := func() string {
		cmd := exec.CommandContext(t.Context(), "sh", pluginFile(t, "find-buildtrim.sh"))
		cmd.Dir, cmd.Env = home, []string{"HOME=" + home, "PATH=" + tools + ":" + home + "/bin:relative"}
		out, err := cmd.CombinedOutput()
		must(t, err)
		return string(out)
	}

	write(t, filepath.Join(home, "relative", "buildtrim"), "a project's own")
	notice, err := parseDocument([]byte(start()))
	must(t, err)
	if !strings.Contains(text(notice.get("systemMessage")), "go install") || start() != "" || exists(root.Binary()) {
		t.Errorf("want one notice and no link; the first start said %s", notice.bytes())
	}
	for _, place := range []string{"bin/buildtrim", "go/bin/buildtrim"} {
		write(t, filepath.Join(home, place), place)
		if out := start(); out != "" || read(t, root.Binary()) != place {
			t.Errorf("%s: said %q, and linked %s", place, out, read(t, root.Binary()))
		}
		must(t, os.Remove(filepath.Join(home, place)))
	}
}
