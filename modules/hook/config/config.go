// Package config finds buildtrim's folder and reads and edits its settings.
package config

// Config holds the settings of config.toml.
type Config struct {
	DeveloperDir          string   `toml:"developer_dir" help:"DEVELOPER_DIR for Apple builds that set none"`
	DeveloperDirPathMatch string   `toml:"developer_dir_path_match" help:"use developer_dir only when the command or its directory contains this"`
	ExtraBuildScripts     []string `toml:"extra_build_scripts" help:"script names that count as builds, such as test.sh"`
	ExtraCommands         []string `toml:"extra_commands" help:"leading words that count as builds, such as \"zig build\""`
	IgnoreTools           []string `toml:"ignore_tools" help:"tools to leave alone"`
	KeepPatterns          []string `toml:"keep_patterns" help:"regular expressions for lines that a digest keeps"`
	DropPatterns          []string `toml:"drop_patterns" help:"regular expressions for lines that a digest drops"`
	DigestBudget          int      `toml:"digest_budget" help:"the most characters in a digest"`
	RetentionDays         int      `toml:"retention_days" help:"days until a build is deleted"`
	MaxStoreMB            int      `toml:"max_store_mb" help:"size of the store, past which the oldest builds go"`
	MaxLogMB              int      `toml:"max_log_mb" help:"size at which one log stops growing"`

	CompanionSettings
}

// Default returns the settings that hold where the file is silent.
func Default() Config {
	return Config{
		DigestBudget: 8000, RetentionDays: 7, MaxStoreMB: 2048, MaxLogMB: 1024,
		CompanionSettings: defaultCompanionSettings(),
	}
}
