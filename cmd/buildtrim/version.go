package main

import (
	"cmp"
	"runtime/debug"
	"strings"
)

// release is set by the linker in release archives.
var release string

// version returns the release, or else the version that Go recorded for the module.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && release == "" {
		return cmp.Or(strings.Trim(info.Main.Version, "()"), "devel")
	}
	return cmp.Or(release, "devel")
}
