package capture

import (
	"fmt"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// FileID names an open file by device and inode. It lets a later process tell whether its output still goes
// to that file, with no extra descriptor or variable that the build would inherit.
type FileID string

// IdentifyFile returns the id of an open file, or "" if it is not open.
func IdentifyFile(f *os.File) FileID {
	info, err := f.Stat()
	if err != nil {
		return ""
	}
	stat, ok := info.Sys().(*syscall.Stat_t)
	if !ok {
		return ""
	}
	return FileID(fmt.Sprintf("%d:%d", stat.Dev, stat.Ino))
}

// pipeCanReplace reports whether a build would behave the same with a pipe in place of one of its outputs.
// It would not for a terminal or another device, nor for a file that cannot be written.
func pipeCanReplace(f *os.File) bool {
	info, err := f.Stat()
	if err != nil {
		return false
	}
	if info.Mode()&os.ModeDevice != 0 {
		null, err := os.Stat(os.DevNull)
		return err == nil && os.SameFile(info, null)
	}
	flags, err := unix.FcntlInt(f.Fd(), unix.F_GETFL, 0)
	return err == nil && flags&unix.O_ACCMODE != unix.O_RDONLY
}
