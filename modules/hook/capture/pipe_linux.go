package capture

import "golang.org/x/sys/unix"

// growPipe lets a build that prints fast run ahead of its reader. A pipe that cannot grow is only slower.
func growPipe(fd uintptr) { _, _ = unix.FcntlInt(fd, unix.F_SETPIPE_SZ, pipeSize) }
