package claude

import (
	"bytes"
	"errors"
	"io"
	"os"
	"time"

	"golang.org/x/sys/unix"

	"github.com/buildtrim/buildtrim/modules/hook/capture"
	"github.com/buildtrim/buildtrim/modules/hook/claude/standin"
	"github.com/buildtrim/buildtrim/modules/hook/config"
	"github.com/buildtrim/buildtrim/modules/hook/history"
	"github.com/buildtrim/buildtrim/modules/hook/internal/atomicfile"
	"github.com/buildtrim/buildtrim/modules/hook/internal/sweep"
)

// greeting is what the agent is told when a conversation starts.
const greeting = "buildtrim cuts build and test output to a digest with every failure, so run builds plainly, " +
	"with no | tail or | grep. The full log is kept: buildtrim show [ID] [--grep PATTERN] [--lines A:B]. " +
	"For raw output, end the command with: # no-trim"

// sessionFileAge is how long a conversation's small files are kept.
const sessionFileAge = 14 * 24 * time.Hour

// Core answers the events of CoreHooks.
type Core struct {
	Root   config.Root
	Config config.Config
	Store  *history.Store
}

// Handle is a Handler.
func (c Core) Handle(e *Event) (Reply, error) {
	switch {
	case e.Name == SessionStart:
		return c.start(e)
	case (e.Name == PostToolUse || e.Name == PostToolUseFailure) && e.ToolName == "Bash":
		return c.afterCommand(e)
	}
	return Reply{}, nil
}

func (c Core) start(e *Event) (Reply, error) {
	route, optionsErr := "settings", error(nil)
	if os.Getenv("CLAUDE_PLUGIN_ROOT") != "" {
		route, optionsErr = "plugin", config.SavePluginOptions(c.Root, e.SessionID)
	}
	// Where the folder cannot be written, the prelude of an earlier conversation still serves.
	preludeErr := WritePrelude(c.Root, c.Config)
	if _, err := os.Stat(c.Root.Prelude()); err != nil {
		return Reply{}, errors.Join(preludeErr, err)
	}
	if err := appendOnce(os.Getenv("CLAUDE_ENV_FILE"), standin.SourceLine(c.Root)); err != nil {
		return Reply{}, err
	}
	var reply Reply
	if !c.greetedByOther(e.SessionID, route) {
		reply.Context = greeting
	}
	standin.SweepScripts(c.Root)
	sweep.Old(c.Root.SessionsDir(), "", sessionFileAge)
	return reply, errors.Join(optionsErr, preludeErr, c.Store.Sync())
}

// WritePrelude brings the prelude up to date with this binary and the settings.
func WritePrelude(root config.Root, cfg config.Config) error {
	if err := os.MkdirAll(root.SessionsDir(), 0o700); err != nil {
		return err
	}
	// All conversations share the prelude, and a name too many costs only a look at the line.
	cfg.ExtraBuildScripts = append(config.PluginScripts(root), cfg.ExtraBuildScripts...)
	prelude := []byte(standin.Prelude(root, capture.Programs(cfg)))
	if current, _ := os.ReadFile(root.Prelude()); bytes.Equal(current, prelude) {
		return nil
	}
	return atomicfile.Write(root.Prelude(), prelude, 0o600)
}

// appendOnce adds a line to the env file, which is kept across resume and compaction and may hold others' lines.
func appendOnce(path, line string) error {
	if path == "" {
		return errors.New("the client set no CLAUDE_ENV_FILE; update Claude Code")
	}
	f, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	defer f.Close()
	text, err := io.ReadAll(f)
	if err != nil || bytes.Contains(text, []byte(line)) {
		return err
	}
	if len(text) > 0 && !bytes.HasSuffix(text, []byte("\n")) {
		line = "\n" + line
	}
	_, err = f.WriteString(line + "\n")
	return err
}

// greetedByOther reports whether the other route, plugin or settings, has just answered the same event.
func (c Core) greetedByOther(session, route string) bool {
	f, err := os.OpenFile(c.Root.SessionFile(session, ".greeted"), os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return false
	}
	defer f.Close()
	_ = unix.Flock(int(f.Fd()), unix.LOCK_EX) // The two hooks run in parallel. Without the lock, both may speak.
	last, _ := io.ReadAll(f)
	info, err := f.Stat()
	_ = f.Truncate(0)
	if err == nil && len(last) > 0 && string(last) != route && time.Since(info.ModTime()).Abs() < 30*time.Second {
		return true
	}
	_, _ = f.WriteAt([]byte(route), 0)
	return false
}
