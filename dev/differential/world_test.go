package differential

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/buildtrim/buildtrim/dev/internal/harness"
)

var recorder = sync.OnceValues(func() (string, error) {
	return harness.Compile("recorder", func(out string) *exec.Cmd {
		return exec.Command("cc", "-o", out, "testdata/recorder.c")
	})
})

// utilities is a folder with only the system programs that the lines use, so that no real build tool is found.
var utilities = sync.OnceValues(func() (string, error) {
	return harness.Compile("utilities", func(out string) *exec.Cmd {
		return exec.Command("sh", "-ec", `mkdir "$0"
for name in bash cat chmod cksum env find grep head ln mkdir mkfifo nice nohup od rm rmdir sed seq sh sleep sort \
	tail tee timeout touch uniq wc which xargs zsh; do ln -s "$(command -v $name)" "$0/$name"; done`, out)
	})
})

// world is a user with recording build tools, in whose project a line can run several times from the same start.
type world struct {
	*harness.Home
	t        *testing.T
	recorder string
}

// outcome is everything that a line was seen to do.
type outcome struct {
	exit   int
	output string   // what the agent is shown
	facts  []string // the files, the final directory, and what each tool inherited
	runs   int      // how many tools ran
}

func newWorld(t *testing.T, shell, homeName, rc string) *world {
	t.Helper()
	path, err := recorder()
	harness.Check(t, err)
	system, err := utilities()
	harness.Check(t, err)
	w := &world{Home: harness.NewHome(t, harness.Shell(shell), harness.Named(homeName)), t: t, recorder: path}
	w.Env["PATH"] = w.Bin + ":" + system
	w.Env["CLAUDE_CODE_SESSION_ID"] = "differential"
	for _, name := range []string{"make", "go", "npm", "swift", "pytest", "cargo", "xcodebuild"} {
		harness.Check(t, os.Symlink(path, filepath.Join(w.Bin, name)))
	}
	w.Tool("xcrun", `[ "$1" = --sdk ] && shift 2; exec "$@"`)
	w.Tool("xcbeautify", `exec sed 's/^/| /'`)

	// The client's snapshot holds the user's options, functions and aliases, and makes grep a function.
	snapshot := "function grep { command grep \"$@\"; }\n" + rc + "\n"
	if !isZsh(shell) {
		snapshot = "shopt -s expand_aliases\n" + snapshot
	}
	w.Write(w.private("snapshot.sh"), snapshot)
	return w
}

// private returns a path in the home folder, outside the project.
func (w *world) private(name string) string { return filepath.Join(w.Dir, name) }

// startSession does what the client does at the start of a conversation, and returns the env file's text.
func (w *world) startSession() string {
	w.t.Helper()
	harness.Check(w.t, os.MkdirAll(w.Root("bin"), 0o700))
	harness.Check(w.t, os.Symlink(harness.Binary(w.t), w.Root("bin", "buildtrim")))
	hook := w.Command(w.Root("bin", "buildtrim"), "hook")
	hook.Env = append(hook.Env, "CLAUDE_ENV_FILE="+w.private("env.sh"))
	hook.Stdin = strings.NewReader(harness.JSON(map[string]string{
		"hook_event_name": "SessionStart", "source": "startup", "session_id": w.Env["CLAUDE_CODE_SESSION_ID"], "cwd": w.Project,
	}))
	harness.Check(w.t, hook.Run())
	return w.Read(w.private("env.sh"))
}

func (w *world) resetProject() {
	w.t.Helper()
	harness.Check(w.t, os.RemoveAll(w.Project))
	w.Write("notes.txt", "first note\nsecond note\n")
	w.Write("sub dir/input.txt", "some input\n")
	harness.Check(w.t, os.Symlink("sub dir", w.Path("link")))
	harness.Check(w.t, os.Symlink(w.recorder, w.Path("gradlew")))
	w.Write(w.private("records"), "")
}

// run starts a line as the client does: in a session of its own, with one regular file for both outputs.
func (w *world) run(envFile, line string) outcome {
	w.t.Helper()
	w.resetProject()
	w.Write(w.private("cwd"), "")
	output, err := os.OpenFile(w.private("output"), os.O_WRONLY|os.O_CREATE|os.O_TRUNC|os.O_APPEND, 0o600)
	harness.Check(w.t, err)
	defer output.Close()

	shell := w.Env["SHELL"]
	cmd := w.Command(shell, "-c", executionString(shell, w.private("snapshot.sh"), envFile, line, w.private("cwd")))
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(""), output, output
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	harness.Check(w.t, cmd.Start())
	exit := harness.WaitGroup(w.t, cmd)

	result := outcome{exit: exit, output: w.Read(w.private("output"))}
	result.facts, result.runs = w.records()
	result.facts = append(append(result.facts, w.files()...), "final directory "+w.Read(w.private("cwd")))
	return result
}

// records returns the recorder's facts. Runs are sorted, since those of a pipeline or a background job race.
func (w *world) records() (facts []string, runs int) {
	var all [][]string
	for record := range strings.SplitSeq(w.Read(w.private("records")), "\x00\x00") {
		if record != "" {
			all = append(all, slices.Sorted(strings.SplitSeq(record, "\x00")))
		}
	}
	slices.SortFunc(all, slices.Compare)
	for i, record := range all {
		for _, fact := range record {
			facts = append(facts, fmt.Sprintf("run %d: %s", i+1, fact))
		}
	}
	return facts, len(all)
}

func (w *world) files() (facts []string) {
	harness.Check(w.t, filepath.WalkDir(w.Project, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		fact := fmt.Sprintf("file %s %v", strings.TrimPrefix(path, w.Project), info.Mode())
		if info.Mode().IsRegular() {
			fact += fmt.Sprintf(" %q", w.Read(path))
		}
		facts = append(facts, fact)
		return nil
	}))
	return facts
}

// captured counts the builds that buildtrim has logged.
func (w *world) captured() int {
	entries, _ := os.ReadDir(w.Root("logs")) // no folder, no builds
	return len(slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return filepath.Ext(e.Name()) != ".log" }))
}
