package standin

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"github.com/buildtrim/buildtrim/modules/hook/capture"
	"github.com/buildtrim/buildtrim/modules/hook/config"
	"github.com/buildtrim/buildtrim/modules/hook/history"
	"github.com/buildtrim/buildtrim/modules/hook/internal/sweep"
	"github.com/buildtrim/buildtrim/modules/shell"
)

const (
	// scriptPrefix starts the name of each hashed stand-in's file, and scriptAge is how long one is kept.
	scriptPrefix = "buildtrim-stand-in-"
	scriptAge    = 24 * time.Hour
	// maxShebang is the longest #! line that every system reads whole.
	maxShebang = 127
)

// Answer is what the prelude calls. It writes the shell code that defines the stand-ins for one command.
//
// The arguments are "bash" or "zsh", the shell's path, the string that it was started with, and then three for
// each of the user's definitions: "alias" or "function", its name and its text. output is the shell's own.
func Answer(w io.Writer, root config.Root, output *os.File, args []string) error {
	if len(args) < 3 {
		return errors.New("this command is for the prelude's use")
	}
	// Anything but a regular file is read as it is written, as by the Monitor tool, and must not be held back.
	if info, err := output.Stat(); err != nil || !info.Mode().IsRegular() {
		return err
	}
	line, ok := agentsLine(args[2])
	if !ok {
		return nil
	}
	sh := Shell{Zsh: args[0] == "zsh", Path: args[1], Aliases: map[string]string{}, Functions: map[string]string{}}
	for definition := range slices.Chunk(args[3:], 3) {
		switch {
		case len(definition) < 3:
		case definition[0] == "alias":
			sh.Aliases[definition[1]] = definition[2]
		default:
			sh.Functions[definition[1]] = definition[2]
		}
	}
	cfg, _ := config.Load(root)
	plan, err := Decide(line, sh, cfg)
	if err != nil {
		return nil // The shell reports the line's syntax error itself.
	}
	dir, _ := os.Getwd()
	ticket := Ticket{
		Root: root, TempDir: os.TempDir(), Shell: sh.Path, Agent: capture.IdentifyFile(output),
		Session: os.Getenv(config.SessionVariable),
		Call:    history.Call{ID: rand.Text()[:10], Line: LineHash(line), Dir: dir, Started: time.Now()},
	}
	for _, d := range plan.Decisions {
		if d.Rerun != "" {
			history.Open(root, cfg).NoteRerun(ticket.Session, d.Rerun, filepath.Join(dir, d.Command.Dir))
		}
	}
	for _, s := range plan.standIns {
		ticket.Word, ticket.Role, ticket.Staged = s.word, s.role, s.staged
		if _, err := io.WriteString(w, s.code(sh, ticket)); err != nil {
			return err
		}
	}
	return nil
}

// agentsLine finds the agent's command in the string that the client gives the shell: the last eval's argument.
func agentsLine(execution string) (string, bool) {
	all, err := shell.Split(execution)
	if err != nil {
		return "", false
	}
	for _, c := range slices.Backward(all.Commands) {
		if len(c.Via) == 0 && c.Argv[0] == "eval" {
			return strings.Join(c.Argv[1:], " "), true
		}
	}
	return "", false
}

// code is the shell code that defines the stand-in, or "" if it cannot be had.
func (s standIn) code(sh Shell, t Ticket) string {
	ticket, err := json.Marshal(t)
	if err != nil {
		return ""
	}
	if s.hashing != needless {
		if entry := s.hashEntry(sh, t, ticket); entry != "" || s.hashing == required {
			return entry
		}
	}
	// "function NAME" is safe beside an alias of that name. "|| return" keeps set -e and ERR traps from firing
	// inside the function, where they would not have. A function that the user has is never replaced. The ticket
	// goes into "$@" first, since bash prints the text of a command that is killed.
	binary := shell.Quote(t.Root.Binary())
	return fmt.Sprintf(`\builtin typeset -f %[1]s >/dev/null || function %[1]s {
if [[ -x %[2]s ]]; then \builtin set -- %[3]s "$@"; %[2]s stand-in "$@" || \builtin return; else \command %[1]s "$@" || \builtin return; fi
}
`, s.word, binary, shell.Quote(string(ticket)))
}

// hashEntry writes a script whose interpreter is buildtrim, and has the shell remember it as the word's program.
// It is kept out of the sandbox's reach, unless this shell is in the sandbox itself.
func (s standIn) hashEntry(sh Shell, t Ticket, ticket []byte) string {
	shebang := "#!" + t.Root.Binary() + " stand-in"
	if len(shebang) > maxShebang || strings.ContainsAny(t.Root.Binary(), " \t\n") {
		return ""
	}
	script, err := os.CreateTemp(t.Root.SessionsDir(), scriptPrefix)
	if errors.Is(err, unix.EROFS) || errors.Is(err, os.ErrPermission) {
		sweep.Old(t.TempDir, scriptPrefix, scriptAge) // No hook tidies the sandbox's folder.
		script, err = os.CreateTemp(t.TempDir, scriptPrefix)
	}
	if err != nil {
		return ""
	}
	// A shell reads the script itself where the system refuses its interpreter, as macOS does one that is a
	// script, such as a version manager's shim. Without the last line that would pass for a successful build.
	_, err = fmt.Fprintf(script, "%s\n#%s\nexec /usr/bin/env %s \"$@\"\n", shebang, ticket, s.word)
	if errors.Join(err, script.Chmod(0o700), script.Close(), unix.Access(script.Name(), unix.X_OK)) != nil {
		_ = os.Remove(script.Name())
		return ""
	}
	if sh.Zsh {
		return `\builtin hash ` + shell.Quote(s.word+"="+script.Name()) + "\n"
	}
	// Like zsh, bash is to search PATH again if the script has gone.
	return `\builtin shopt -s checkhash; \builtin hash -p ` + shell.Quote(script.Name(), s.word) + "\n"
}

// SweepScripts deletes the files of hashed stand-ins whose commands are long over.
func SweepScripts(root config.Root) { sweep.Old(root.SessionsDir(), scriptPrefix, scriptAge) }
