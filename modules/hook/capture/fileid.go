package capture

import (
	"fmt"
	"os"
	"syscall"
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

// isDevice reports whether f is a terminal or the like, which a pipe cannot stand in for.
func isDevice(f *os.File) bool {
	info, err := f.Stat()
	if err != nil || info.Mode()&os.ModeDevice == 0 {
		return false
	}
	null, err := os.Stat(os.DevNull)
	return err != nil || !os.SameFile(info, null)
}
