package claude

// Hook is one entry in the client's hook settings.
type Hook struct {
	Subscription
	Command string
}

// CoreHooks are the hooks that trimming needs. The installer and the plugin both use this definition.
func CoreHooks() []Hook {
	command := HookCommand("hook")
	return []Hook{
		{Subscription{SessionStart, ""}, command},
		{Subscription{PostToolUse, "Bash"}, command},
		{Subscription{PostToolUseFailure, "Bash"}, command},
	}
}

// HookCommand is a shell command that runs the installed buildtrim with args. It holds no path of this
// machine and does nothing where buildtrim is missing, so it can stand in a project's shared settings.
func HookCommand(args string) string {
	return `b="${CLAUDE_CONFIG_DIR:-$HOME/.claude}/build-trimmer/bin/buildtrim"; [ -x "$b" ] || exit 0; exec "$b" ` + args
}
