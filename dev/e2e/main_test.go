// Package e2e tests the built binary from outside, mostly in the real Claude Code client.
package e2e

import (
	"testing"

	"github.com/buildtrim/buildtrim/dev/internal/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }
