// Package config finds buildtrim's folder and reads and edits its settings.
package config

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// Config holds the settings of config.toml.
type Config struct {
	DeveloperDir          string   `toml:"developer_dir" help:"DEVELOPER_DIR for Apple builds that set none"`
	DeveloperDirPathMatch string   `toml:"developer_dir_path_match" help:"use developer_dir only when the command or its directory contains this"`
	ExtraBuildScripts     []string `toml:"extra_build_scripts" help:"script names that count as builds, such as test.sh"`
	ExtraCommands         []string `toml:"extra_commands" help:"leading words that count as builds, such as \"zig build\""`
	IgnoreTools           []string `toml:"ignore_tools" help:"tools to leave alone"`
	KeepPatterns          []string `toml:"keep_patterns" regexp:"true" help:"regular expressions for lines that a digest keeps"`
	DropPatterns          []string `toml:"drop_patterns" regexp:"true" help:"regular expressions for lines that a digest drops"`
	DigestBudget          int      `toml:"digest_budget" min:"500" max:"8000" help:"the most characters in a digest"`
	RetentionDays         int      `toml:"retention_days" min:"1" max:"36500" help:"days until a build is deleted"`
	MaxStoreMB            int      `toml:"max_store_mb" min:"1" help:"size of the store, past which the oldest builds go"`
	MaxLogMB              int      `toml:"max_log_mb" min:"1" help:"size at which one log stops growing"`

	CompanionSettings

	// Damaged says that a value in the file could not be read. The default that stands in for it may be
	// stricter than what the user wrote, so nothing is deleted on its account.
	Damaged bool
}

// Default returns the settings that hold where the file is silent.
func Default() Config {
	return Config{
		DigestBudget: 8000, RetentionDays: 7, MaxStoreMB: 2048, MaxLogMB: 1024,
		CompanionSettings: defaultCompanionSettings(),
	}
}

// DeveloperPath returns DeveloperDir with a leading ~/ expanded.
func (c Config) DeveloperPath() string {
	if rest, ok := strings.CutPrefix(c.DeveloperDir, "~/"); ok {
		return filepath.Join(os.Getenv("HOME"), rest)
	}
	return c.DeveloperDir
}

// Patterns returns KeepPatterns and DropPatterns, compiled.
func (c Config) Patterns() (keep, drop []*regexp.Regexp) {
	return compile(c.KeepPatterns), compile(c.DropPatterns)
}

func compile(patterns []string) []*regexp.Regexp {
	var compiled []*regexp.Regexp
	for _, pattern := range patterns {
		if re, err := regexp.Compile(pattern); err == nil { // Load has named and dropped the bad ones.
			compiled = append(compiled, re)
		}
	}
	return compiled
}
