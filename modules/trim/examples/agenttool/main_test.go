package main

import (
	"context"
	"os"
	"strings"
	"testing"
	"time"
)

func TestRun(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	for _, c := range []struct {
		script  string
		timeout time.Duration
		want    string
	}{
		{"seq 5000", time.Minute, "PASSED"},
		{`seq 5000; echo "$PWD/cart.c:3:5: error: no such type" >&2; exit 2`, time.Minute, "\ncart.c:3:5: no such type\n"},
		{"seq 5000; kill -SEGV $$", time.Minute, "exit 139, killed by signal 11 SIGSEGV"},
		{"seq 5000; exec sleep 60", time.Second, "INTERRUPTED"},
	} {
		ctx, cancel := context.WithTimeout(t.Context(), c.timeout)
		got, err := run(ctx, t.TempDir(), []string{"sh", "-c", c.script})
		cancel()
		if err != nil || !strings.Contains(got.Digest, c.want) {
			t.Fatalf("%s: got %q, %v; want %q", c.script, got.Digest, err, c.want)
		}
		if saved, _ := os.ReadFile(got.Log); int64(len(saved)) != got.Report.Counts.Bytes {
			t.Errorf("%s: %d bytes were saved and %d read", c.script, len(saved), got.Report.Counts.Bytes)
		}
	}
	if _, err := run(t.Context(), ".", []string{"no-such-tool"}); err == nil {
		t.Error("a missing program gave no error")
	}
}
