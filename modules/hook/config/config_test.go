package config

import (
	"os"
	"reflect"
	"strings"
	"testing"
)

func rootWith(t *testing.T, text string) Root {
	t.Helper()
	t.Setenv(SessionVariable, "")
	root := Root(t.TempDir())
	if err := os.WriteFile(root.ConfigFile(), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return root
}

func TestLoadTakesFilesAsPeopleSaveThem(t *testing.T) {
	want := Default()
	want.RetentionDays, want.Archive.Format = 30, "html"
	for name, text := range map[string]string{
		"clean":       "retention_days = 30\n[archive]\nformat = 'html'\n",
		"CRLF, BOM":   "\ufeffretention_days = 30\r\n\r\n[archive]\r\nformat = 'html'",
		"letter case": "Retention_Days = 30\n[Archive]\nFORMAT = 'HTML'\n",
		"camel case":  "retentionDays = 30\narchive.format = 'html'\n",
		"inline":      "retention-days = 30 # a month\narchive = { format = 'html' }\n",
	} {
		if got, err := Load(rootWith(t, text)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestLoadNamesFaultsAndKeepsTheRest(t *testing.T) {
	for _, c := range []struct {
		line, want string
		damaged    bool
	}{
		{"retension_days = 3", `line 3: unknown key "retension_days"`, false},
		{"retention_days = 'soon'", "line 3: retention_days must be a whole number", true},
		{"retention_days = 0", "line 3: retention_days must be a whole number from 1", true},
		{"digest_budget = 9000", "line 3: digest_budget must be a whole number from 500 to 8000", true},
		{"ignore_tools = 'make'", "line 3: ignore_tools must be a list", true},
		{"drop_patterns = ['(']", "line 3: drop_patterns has a bad pattern", true},
		{"drop_patterns = ['']", "line 3: drop_patterns has an empty entry", true},
		{"[archive]\nformat = 'pdf'", "line 4: archive.format must be one of", true},
	} {
		got, err := Load(rootWith(t, "developer_dir = '/X.app'\n\n"+c.line+"\n"))
		want := Default()
		want.DeveloperDir, want.Damaged = "/X.app", c.damaged
		if err == nil || !strings.Contains(err.Error(), c.want) || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", c.line, got, err)
		}
	}
	for _, text := range []string{"\nretention_days = = 3", "retention_days = 1\nretention_days = 2"} {
		got, err := Load(rootWith(t, text))
		if err == nil || !strings.Contains(err.Error(), "line 2") || !got.Damaged || got.RetentionDays != 7 {
			t.Errorf("%q: got %+v, %v", text, got, err)
		}
	}
}

func TestSetKeepsTheRestOfTheFile(t *testing.T) {
	for _, c := range []struct {
		before string
		args   []string
		after  string
	}{
		{"", []string{"retention_days", "3"}, "retention_days = 3\n"},
		{"# mine\nretention_days=1 # why\n", []string{"retention_days", "3"}, "# mine\nretention_days = 3 # why\n"},
		{"ignore_tools = [\n 'a',\n]\n# end", []string{"ignore_tools", "b, c", "d"}, "ignore_tools = ['b', 'c', 'd']\n# end"},
		{"", []string{"ignore_tools", `["a"]`}, "ignore_tools = ['a']\n"},
		{"", []string{"keep_patterns", "a{1,2}"}, "keep_patterns = ['a{1,2}']\n"},
		{"", []string{"keep_patterns", "[12]"}, "keep_patterns = ['[12]']\n"},
		{"", []string{"developer_dir", "it's\n[x]"}, "developer_dir = \"it's\\n[x]\"\n"},
		{"[notify]\r\nsound = true", []string{"max_log_mb", "3"}, "max_log_mb = 3\r\n[notify]\r\nsound = true"},
		{"[notify] # n\n", []string{"notify.sound", "True"}, "[notify] # n\nsound = true\n"},
		{"max_log_mb = 3", []string{"notify.sound", "true"}, "max_log_mb = 3\nnotify.sound = true\n"},
	} {
		root := rootWith(t, c.before)
		err := Set(root, c.args[0], c.args[1:]...)
		if got, _ := os.ReadFile(root.ConfigFile()); err != nil || string(got) != c.after {
			t.Errorf("set %q in %q: got %q, %v", c.args, c.before, got, err)
		}
	}
}

func TestPluginOptionsHoldForTheirConversationOnly(t *testing.T) {
	root := rootWith(t, "developer_dir = '/A.app'\ndeveloper_dir_path_match = 'shop'")
	t.Setenv("CLAUDE_PLUGIN_OPTION_DEVELOPERDIR", "/B.app")
	t.Setenv("CLAUDE_PLUGIN_OPTION_EXTRABUILDSCRIPTS", "a.sh, b.sh")
	if err := SavePluginOptions(root, "one"); err != nil {
		t.Fatal(err)
	}
	for session, want := range map[string]string{"one": "/B.app", "two": "/A.app"} {
		t.Setenv(SessionVariable, session)
		if cfg, err := Load(root); err != nil || cfg.DeveloperDir != want || cfg.DeveloperDirPathMatch != "shop" {
			t.Errorf("%s: got %+v, %v", session, cfg, err)
		}
	}
	if got := PluginScripts(root); !reflect.DeepEqual(got, []string{"a.sh", "b.sh"}) {
		t.Errorf("scripts: got %q", got)
	}
}
