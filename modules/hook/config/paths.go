package config

import (
	"fmt"
	"os"
	"path/filepath"
)

// Root is buildtrim's own folder, inside Claude Code's config folder.
type Root string

// FindRoot returns ${CLAUDE_CONFIG_DIR:-~/.claude}/build-trimmer. It creates nothing.
func FindRoot() (Root, error) {
	dir := os.Getenv("CLAUDE_CONFIG_DIR")
	if dir == "" {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", fmt.Errorf("set HOME or CLAUDE_CONFIG_DIR: %w", err)
		}
		dir = filepath.Join(home, ".claude")
	}
	dir, err := filepath.Abs(dir)
	return Root(filepath.Join(dir, "build-trimmer")), err
}

// Join returns a path inside the folder.
func (r Root) Join(elem ...string) string {
	return filepath.Join(append([]string{string(r)}, elem...)...)
}

// ClaudeDir is Claude Code's config folder.
func (r Root) ClaudeDir() string { return filepath.Dir(string(r)) }

// ConfigFile is the settings file.
func (r Root) ConfigFile() string { return r.Join("config.toml") }

// Logs is the folder of logs, records and the index.
func (r Root) Logs() string { return r.Join("logs") }

// Binary is the stable path by which hooks call buildtrim.
func (r Root) Binary() string { return r.Join("bin", "buildtrim") }

// Prelude is the shell file that the agent's shell reads before each command.
func (r Root) Prelude() string { return r.Join("prelude.sh") }
