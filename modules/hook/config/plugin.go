package config

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/buildtrim/buildtrim/modules/hook/internal/shorthash"
)

// SessionVariable holds the id of the agent's conversation, in commands and in hooks.
const SessionVariable = "CLAUDE_CODE_SESSION_ID"

const optionsSuffix = ".toml"

// SessionsDir holds small files that belong to one conversation each.
func (r Root) SessionsDir() string { return r.Join("sessions") }

// SessionFile is the path of one of a conversation's files.
func (r Root) SessionFile(session, suffix string) string {
	return filepath.Join(r.SessionsDir(), shorthash.Of(session)+suffix)
}

// SavePluginOptions keeps the plugin's options for a conversation. The client gives them only to hooks,
// in the environment, and builds need them too.
func SavePluginOptions(root Root, session string) error {
	path := root.SessionFile(session, optionsSuffix)
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, key := range []string{"developer_dir", "developer_dir_path_match", "extra_build_scripts"} {
		value := strings.TrimSpace(os.Getenv("CLAUDE_PLUGIN_OPTION_" + strings.ToUpper(strings.ReplaceAll(key, "_", ""))))
		if value == "" {
			continue
		}
		if err := set(path, key, []string{value}); err != nil {
			return err
		}
	}
	return nil
}

// PluginScripts returns the extra build scripts that the plugin's options name in any conversation.
func PluginScripts(root Root) []string {
	files, _ := os.ReadDir(root.SessionsDir())
	var scripts []string
	for _, f := range files {
		var cfg Config
		if strings.HasSuffix(f.Name(), optionsSuffix) && cfg.read(filepath.Join(root.SessionsDir(), f.Name())) == nil {
			scripts = append(scripts, cfg.ExtraBuildScripts...)
		}
	}
	return scripts
}
