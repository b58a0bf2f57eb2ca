//go:build !linux

package capture

// growPipe does nothing: only Linux lets a program size its pipes.
func growPipe(uintptr) {}
