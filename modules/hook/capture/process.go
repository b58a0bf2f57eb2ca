package capture

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/buildtrim/buildtrim/modules/hook/config"
)

const developerDir = "DEVELOPER_DIR"

// cannotExecute is a shell's status for a command that it found and could not start.
const cannotExecute = 126

// environment is this process's own, with the developer_dir setting applied.
func (j Job) environment(t Target, dir string) []string {
	env := os.Environ()
	_, own := lookupEnv(slices.Concat(env, t.Env), developerDir)
	if value := developerDirFor(j.Config, j.Argv, dir); t.Apple && !own && value != "" {
		env = append(env, developerDir+"="+value)
	}
	return env
}

func developerDirFor(cfg config.Config, argv []string, dir string) string {
	// Letter case is ignored, as it is by the Mac's file system.
	if !strings.Contains(strings.ToLower(dir+"\n"+strings.Join(argv, " ")), strings.ToLower(cfg.DeveloperDirPathMatch)) {
		return ""
	}
	return cfg.DeveloperPath()
}

func lookupEnv(env []string, name string) (string, bool) {
	for _, entry := range slices.Backward(env) {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value, true
		}
	}
	return "", false
}

// launch starts the job's command through start. If the system refuses, a shell gets the command instead: it
// runs a script that has no #! line, and has its own message and status for anything else.
func (j Job) launch(env []string, start func(path string, argv, env []string) error) error {
	path, err := exec.LookPath(j.Argv[0])
	if err == nil || errors.Is(err, exec.ErrDot) {
		// A shell puts the path of the program that it starts in $_, which now names buildtrim.
		if i := slices.IndexFunc(env, func(entry string) bool { return strings.HasPrefix(entry, "_=") }); i >= 0 {
			env[i] = "_=" + j.asShellNames(path)
		}
		if start(path, j.Argv, env) == nil {
			return nil
		}
	}
	sh := cmp.Or(j.Shell, "/bin/sh")
	return start(sh, append([]string{sh, "-c", `"$@"`, sh}, j.Argv...), env)
}

// asShellNames spells a program's path as the job's shell does.
func (j Job) asShellNames(path string) string {
	switch {
	case filepath.IsAbs(path):
		return path
	case strings.HasPrefix(filepath.Base(j.Shell), "zsh"):
		return os.Getenv("PWD") + "/" + path
	case !strings.Contains(path, "/"):
		return "./" + path
	}
	return path
}

// start starts the command as a child, in this process's group, with every other descriptor inherited.
func (j Job) start(env []string, stdout, stderr *os.File) (child *os.Process, err error) {
	err = j.launch(env, func(path string, argv, env []string) (err error) {
		child, err = os.StartProcess(path, argv, &os.ProcAttr{Env: env, Files: []*os.File{os.Stdin, stdout, stderr}})
		return err
	})
	return child, err
}

// become replaces this process with the command, which is then not captured at all.
func (j Job) become(env []string) int {
	return cannotStart(j.launch(env, syscall.Exec))
}

func cannotStart(err error) int {
	fmt.Fprintln(os.Stderr, "buildtrim:", err)
	return cannotExecute
}

// cat returns a command that copies its input to its output until the input ends.
func cat() *exec.Cmd {
	path, err := exec.LookPath("/bin/cat")
	if err != nil {
		path = "cat"
	}
	cmd := exec.Command(path)
	cmd.Dir, cmd.Env = "/", []string{}
	return cmd
}
