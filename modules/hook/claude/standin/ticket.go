package standin

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/buildtrim/buildtrim/modules/hook/capture"
	"github.com/buildtrim/buildtrim/modules/hook/config"
	"github.com/buildtrim/buildtrim/modules/hook/history"
	"github.com/buildtrim/buildtrim/modules/hook/internal/shorthash"
)

// Ticket is what a stand-in tells buildtrim. It holds all that the line could change before the build starts,
// as in HOME=/x make, and it travels as an argument, so that the build inherits nothing.
type Ticket struct {
	Word    string         `json:"word"`
	Role    Role           `json:"role"`
	Staged  bool           `json:"staged"`
	Root    config.Root    `json:"root"`
	TempDir string         `json:"temp_dir"`
	Shell   string         `json:"shell"`
	Agent   capture.FileID `json:"agent"`
	Session string         `json:"session"`
	Call    history.Call   `json:"call"`
}

// LineHash identifies a command line, both to the prelude and to the post-command hook. The client turns a
// redirection to nul, in any letter case, into one to /dev/null for the shell, and tells the hook the original.
func LineHash(line string) string {
	return shorthash.Of(strings.TrimSpace(strings.ReplaceAll(strings.ToLower(line), os.DevNull, "nul")))
}

// Run is what a stand-in calls. The first argument is a Ticket as JSON, or the path of a hashed stand-in whose
// second line is one. It returns the command's exit status.
func Run(args []string) (int, error) {
	text := args[0]
	if filepath.IsAbs(text) {
		script, err := os.ReadFile(text)
		if err != nil {
			return 0, err
		}
		_, text, _ = strings.Cut(string(script), "\n#")
		text, _, _ = strings.Cut(text, "\n")
	}
	var t Ticket
	if err := json.Unmarshal([]byte(text), &t); err != nil || t.Word == "" {
		return 0, fmt.Errorf("%q is not a stand-in's ticket", args[0])
	}
	cfg, _ := config.Load(t.Root) // Faults in the settings are for config and doctor to report.
	store := history.Open(t.Root, cfg)
	store.TempDir = t.TempDir
	job := capture.Job{
		Argv: append([]string{t.Word}, args[1:]...), Config: cfg, Store: store,
		Session: t.Session, Call: &t.Call, Agent: t.Agent, Staged: t.Staged, Shell: t.Shell,
	}
	switch t.Role {
	case RoleBuild:
		return job.Run(), nil
	case RoleLastStage:
		return job.RunLastStage(), nil
	default:
		return job.RunUncaptured(), nil
	}
}
