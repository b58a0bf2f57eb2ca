package config

// CompanionSettings says which companions are on, and holds a table for each that has settings.
type CompanionSettings struct {
	Companions  []string            `toml:"companions" help:"the companions that are on; change it with enable and disable"`
	Archive     ArchiveSettings     `toml:"archive"`
	Memory      MemorySettings      `toml:"memory"`
	MemoryWatch MemoryWatchSettings `toml:"memory_watch"`
	Nudge       NudgeSettings       `toml:"nudge"`
	Notify      NotifySettings      `toml:"notify"`
	Guard       GuardSettings       `toml:"guard"`
	Status      StatusSettings      `toml:"status"`
}

// ArchiveSettings is the [archive] table.
type ArchiveSettings struct {
	Trigger       string `toml:"trigger" oneof:"auto manual both" help:"the compactions before which a conversation is saved"`
	Format        string `toml:"format" oneof:"markdown json html" help:"the format of an archive"`
	Dir           string `toml:"dir" help:"the folder of archives, in the project if relative; empty for one in buildtrim's own folder"`
	Template      string `toml:"template" help:"what the agent is told afterwards, with {export_path}, {session_id} and {timestamp}"`
	RetentionDays int    `toml:"retention_days" min:"0" help:"days until an archive is deleted; 0 for never"`
	MaxCount      int    `toml:"max_count" min:"0" help:"the most archives to keep; 0 for no limit"`
}

// MemorySettings is the [memory] table.
type MemorySettings struct {
	Documents []string `toml:"documents" help:"Markdown files and folders that search covers besides the project's own"`
	Ignore    []string `toml:"ignore" help:"files and folders that search leaves out"`
}

// MemoryWatchSettings is the [memory_watch] table.
type MemoryWatchSettings struct {
	Threshold int `toml:"threshold" min:"1" help:"lines in MEMORY.md over which the agent is told"`
}

// NudgeSettings is the [nudge] table.
type NudgeSettings struct {
	Repeats int `toml:"repeats" min:"2" help:"runs in a row that fail the same way before the agent is told"`
}

// NotifySettings is the [notify] table.
type NotifySettings struct {
	AfterSeconds int  `toml:"after_seconds" min:"0" help:"a turn or build that takes longer than this ends with a notification"`
	Sound        bool `toml:"sound" help:"play a sound with each notification"`
}

// GuardSettings is the [guard] table.
type GuardSettings struct {
	DenyCommands      []string `toml:"deny_commands" regexp:"true" help:"regular expressions for more commands to deny"`
	ProtectedFiles    []string `toml:"protected_files" help:"globs for more files and folders to protect from edits"`
	ProtectedBranches []string `toml:"protected_branches" help:"globs for the branches that take no force-push"`
}

// StatusSettings is the [status] table.
type StatusSettings struct {
	YellowPercent int `toml:"yellow_percent" min:"1" help:"use of the context or a plan limit that is shown in yellow"`
	RedPercent    int `toml:"red_percent" min:"1" help:"use of the context or a plan limit that is shown in red"`
}

func defaultCompanionSettings() CompanionSettings {
	return CompanionSettings{
		Archive: ArchiveSettings{
			Trigger: "both",
			Format:  "markdown",
			Template: "The whole conversation before this compaction is saved at {export_path}. " +
				"Search it when you need a detail that the summary lacks.",
			RetentionDays: 30,
		},
		MemoryWatch: MemoryWatchSettings{Threshold: 30},
		Nudge:       NudgeSettings{Repeats: 3},
		Notify:      NotifySettings{AfterSeconds: 30},
		Guard:       GuardSettings{ProtectedBranches: []string{"main", "master"}},
		Status:      StatusSettings{YellowPercent: 60, RedPercent: 80},
	}
}
