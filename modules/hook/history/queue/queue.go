// Package queue knows where builds wait for the post-command hook and the index. It stands apart from history
// so that a process can look there before it has initialised SQLite.
package queue

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"

	"github.com/buildtrim/buildtrim/modules/hook/config"
	"github.com/buildtrim/buildtrim/modules/hook/internal/shorthash"
)

// Dir is the queue's name in the logs folder and in a spool.
const Dir = "queue"

// Spools lists where a root's spool may be. The first is where a process with this temporary folder would make
// it. The others are where a process in Claude Code's sandbox would, whose $TMPDIR is claude-UID in the client's
// temporary folder: $CLAUDE_CODE_TMPDIR if that is set, else $TMPDIR or /tmp.
func Spools(root config.Root, tempDir string) []string {
	uid := strconv.Itoa(os.Geteuid())
	name := "buildtrim-" + shorthash.Of(uid, string(root))
	paths := []string{filepath.Join(tempDir, name)}
	for _, temp := range []string{os.Getenv("CLAUDE_CODE_TMPDIR"), tempDir, "/tmp"} {
		if path := filepath.Join(temp, "claude-"+uid, name); temp != "" && !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// Waiting reports whether any build is running, unindexed, spooled or untold. It costs a few system calls.
func Waiting(root config.Root, tempDir string) bool {
	return WaitingIn(root.Logs()) || slices.ContainsFunc(Spools(root, tempDir), WaitingIn)
}

// WaitingIn is Waiting for one folder. It avoids package os, whose first open file sets up the runtime's poller.
func WaitingIn(folder string) bool {
	fd, err := syscall.Open(filepath.Join(folder, Dir), syscall.O_RDONLY|syscall.O_DIRECTORY|syscall.O_CLOEXEC, 0)
	if err != nil {
		return false
	}
	defer syscall.Close(fd)
	var buf [2048]byte
	n, err := syscall.ReadDirent(fd, buf[:])
	if err != nil {
		return false
	}
	_, count, _ := syscall.ParseDirent(buf[:n], 1, nil)
	return count > 0
}
