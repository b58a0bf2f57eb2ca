// Package samefile compares paths that may lead through links, as /tmp and /var do on macOS.
package samefile

import "os"

// Is reports whether two paths are equal or name one file.
func Is(a, b string) bool {
	if a == b {
		return true
	}
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
