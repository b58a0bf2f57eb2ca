// Package differential runs command lines with and without buildtrim and compares all that they do.
//
// Each line starts as it would in Claude Code, in bash and zsh, and in any shells whose paths
// BUILDTRIM_SHELLS lists (separated by colons). The build tools are testdata/recorder.c, so a C
// compiler is needed. They behave by name:
//
//	make, go, npm, ./gradlew   short output, exit 0
//	swift, pytest              short output, exit 1
//	cargo                      long output, exit 0
//	xcodebuild                 long output, exit 65
package differential

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/buildtrim/buildtrim/dev/internal/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

func shells() []string {
	return append([]string{"bash", "zsh"}, filepath.SplitList(os.Getenv("BUILDTRIM_SHELLS"))...)
}
