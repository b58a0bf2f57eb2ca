package history_test

import (
	"bytes"
	"context"
	"flag"
	"path/filepath"
	"testing"

	"github.com/buildtrim/buildtrim/modules/hook/config"
	"github.com/buildtrim/buildtrim/modules/hook/history"
	"github.com/buildtrim/buildtrim/modules/hook/history/historytest"
	"github.com/buildtrim/buildtrim/modules/trim"
)

var storeSize = flag.Int("builds", 10_000, "the number of builds in the benchmarks' store")

func noError(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

// write records a build whose log is n copies of chunk.
func write(b *testing.B, s *history.Store, chunk []byte, n int) *history.Build {
	build := &history.Build{Argv: []string{"make"}, Command: "make", Dir: "/app", Session: "bench", Call: &history.Call{ID: "1"}}
	r, err := s.Begin(build)
	noError(b, err)
	for range n {
		_, _ = r.Write(chunk)
	}
	build.Report = &trim.Report{Verdict: trim.Failed, Problems: []trim.Problem{{Message: "no rule to make target", Fingerprint: "1"}}}
	s.Compare(build)
	noError(b, r.Finish(build))
	return build
}

func BenchmarkStore(b *testing.B) {
	root := config.Root(filepath.Join(b.TempDir(), "build-trimmer"))
	noError(b, historytest.Fill(root, *storeSize))
	s := history.Open(root, config.Default())

	for name, filter := range map[string]history.Filter{
		"all":     {},
		"filters": {Project: "/home/dev/cart-app", Verdict: trim.Interrupted, Tool: "go"},
		"common":  {Text: "test"},
		"words":   {Text: "cannot find cartsync"},
		"absent":  {Text: "swift xcodebuild"},
	} {
		b.Run("List/"+name, func(b *testing.B) {
			for b.Loop() {
				_, err := s.List(filter)
				noError(b, err)
			}
		})
	}
	b.Run("Stats", func(b *testing.B) {
		for b.Loop() {
			_, err := s.Stats("", 0)
			noError(b, err)
		}
	})
	b.Run("Waiting", func(b *testing.B) {
		for b.Loop() {
			s.Waiting()
		}
	})
	b.Run("RecordAndHook", func(b *testing.B) {
		for b.Loop() {
			write(b, s, []byte("make: *** no rule\n"), 1)
			builds, err := s.Untold("bench")
			noError(b, err)
			noError(b, s.Told(builds[0], ""))
			noError(b, s.Sync())
		}
	})
	b.Run("Record", func(b *testing.B) {
		for b.Loop() {
			write(b, s, []byte("make: *** no rule\n"), 1)
		}
	})
}

func BenchmarkLog(b *testing.B) {
	const chunks = 1024
	chunk := bytes.Repeat([]byte("CompileSwift normal arm64 /app/Sources/CartViewController.swift\n"), 1024)
	s := history.Open(config.Root(b.TempDir()), config.Default())
	log, err := s.OpenLog(write(b, s, chunk, chunks).ID)
	noError(b, err)
	defer log.Close()

	b.Run("Write", func(b *testing.B) {
		b.SetBytes(log.Size())
		for b.Loop() {
			noError(b, s.Delete(write(b, s, chunk, chunks).ID))
		}
	})
	b.Run("LastLines", func(b *testing.B) {
		for b.Loop() {
			for range log.Lines(log.Count() - 100) {
			}
		}
	})
	pattern, err := history.Pattern("error|warning")
	noError(b, err)
	for name, m := range map[string]history.Matcher{"Text": history.Text("error"), "Pattern": pattern} {
		b.Run("Search"+name, func(b *testing.B) {
			b.SetBytes(log.Size())
			for b.Loop() {
				for range log.Search(context.Background(), m, 1) {
				}
			}
		})
	}
}
