package harness

import (
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// WaitGroup waits for a started command that leads a process group, then for the rest of the group,
// and returns the command's status. A group that hangs is killed and fails the test.
func WaitGroup(tb testing.TB, cmd *exec.Cmd) int {
	tb.Helper()
	group := cmd.Process.Pid
	watchdog := time.AfterFunc(patience/4, func() { _ = syscall.Kill(-group, syscall.SIGKILL) })
	err := cmd.Wait()
	Eventually(tb, "the process group is empty", func() bool { return !groupRuns(tb, group) })
	if !watchdog.Stop() {
		tb.Error("the command hung, or left a process behind")
	}
	return ExitStatus(tb, err)
}

// groupRuns reports whether a process group has a member that is not a zombie.
func groupRuns(tb testing.TB, group int) bool {
	tb.Helper()
	if syscall.Kill(-group, 0) != nil {
		return false
	}
	table, err := exec.Command("ps", "-A", "-o", "pgid=", "-o", "stat=").Output()
	Check(tb, err)
	for row := range strings.Lines(string(table)) {
		if fields := strings.Fields(row); len(fields) == 2 && fields[0] == strconv.Itoa(group) && fields[1][0] != 'Z' {
			return true
		}
	}
	return false
}
