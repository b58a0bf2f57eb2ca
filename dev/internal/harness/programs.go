package harness

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"testing"
)

// ClientVersion is the release of the npm package @anthropic-ai/claude-code that the tests drive.
const ClientVersion = "2.1.328"

// scratch holds what the tests of one process share. Main makes and removes it.
var scratch string

// Main runs a package's tests and removes what they shared. Call it from TestMain.
func Main(m *testing.M) {
	dir, err := os.MkdirTemp("", "buildtrim-test-")
	if err != nil {
		panic(err)
	}
	scratch = dir
	defer func() { _ = os.RemoveAll(dir) }()
	m.Run()
}

// Repo returns a path in the checkout.
func Repo(elem ...string) string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(append([]string{filepath.Dir(file), "..", "..", ".."}, elem...)...)
}

// Binary returns the buildtrim under test. It is built once for each test process.
func Binary(tb testing.TB) string {
	tb.Helper()
	path, err := binary()
	Check(tb, err)
	return path
}

// Client returns the Claude Code client, which is installed on first use.
func Client(tb testing.TB) string {
	tb.Helper()
	path, err := client()
	Check(tb, err)
	return path
}

var binary = sync.OnceValues(func() (string, error) {
	if path := os.Getenv("BUILDTRIM_BIN"); path != "" {
		return filepath.Abs(path)
	}
	return Compile("buildtrim", func(out string) *exec.Cmd {
		cmd := exec.Command("go", "build", "-o", out, "./cmd/buildtrim")
		cmd.Dir = Repo()
		cmd.Env = append(os.Environ(), "CGO_ENABLED=0", "GOWORK="+Repo("go.work"))
		return cmd
	})
})

// Compile makes a file or folder that lasts as long as the test process, and returns its path.
func Compile(name string, compiler func(out string) *exec.Cmd) (string, error) {
	if scratch == "" {
		return "", errors.New("TestMain must call harness.Main")
	}
	path := filepath.Join(scratch, name)
	if out, err := compiler(path).CombinedOutput(); err != nil {
		return "", fmt.Errorf("building %s: %w\n%s", name, err, out)
	}
	return path, nil
}

var client = sync.OnceValues(func() (string, error) {
	if path := os.Getenv("BUILDTRIM_CLIENT"); path != "" {
		return filepath.Abs(path)
	}
	arch := runtime.GOARCH
	if arch == "amd64" {
		arch = "x64"
	}
	prefix := Repo(".tools", "claude-code-"+ClientVersion)
	path := filepath.Join(prefix, "node_modules", "@anthropic-ai", "claude-code-"+runtime.GOOS+"-"+arch, "claude")
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	installErr := installClient(prefix)
	if _, err := os.Stat(path); err != nil {
		return "", errors.Join(installErr, err)
	}
	return path, nil
})

// installClient installs beside prefix and renames, since several test processes may try at once.
func installClient(prefix string) error {
	if err := os.MkdirAll(filepath.Dir(prefix), 0o750); err != nil {
		return err
	}
	staging, err := os.MkdirTemp(filepath.Dir(prefix), "staging-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(staging) }()
	cmd := exec.Command("npm", "install", "--prefix", staging, "--ignore-scripts", "--no-audit", "--no-fund",
		"@anthropic-ai/claude-code@"+ClientVersion)
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("installing the client (or set BUILDTRIM_CLIENT): %w\n%s", err, out)
	}
	return os.Rename(staging, prefix)
}
