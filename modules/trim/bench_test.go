package trim

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
)

// repeated joins the recorded logs that pick selects, again and again, to about size bytes.
func repeated(tb testing.TB, size int, pick func(recorded) bool) []byte {
	var once []byte
	for _, c := range recordedCases(tb) {
		if pick(c) {
			once = append(append(once, c.log...), '\n')
		}
	}
	return bytes.Repeat(once, size/len(once)+1)
}

func isApple(c recorded) bool {
	return strings.HasPrefix(c.name(), "swift") || strings.HasPrefix(c.name(), "xcodebuild")
}

func BenchmarkWrite(b *testing.B) {
	const size = 8 << 20
	var errors bytes.Buffer
	for i := 0; errors.Len() < size; i++ {
		fmt.Fprintf(&errors, "Sources/File%d.swift:%d:5: error: cannot find 'name%d' in scope\n", i%1000, i, i)
	}
	for _, input := range []struct {
		name string
		log  []byte
	}{
		{"apple", repeated(b, size, isApple)},
		{"others", repeated(b, size, func(c recorded) bool { return !isApple(c) })},
		{"unrecognised", bytes.Repeat([]byte("uploaded chunk 41 of 97 to the staging bucket\n"), size/46)},
		{"distinct errors", errors.Bytes()},
		{"one line", bytes.Repeat([]byte("x"), size)},
	} {
		b.Run(input.name, func(b *testing.B) {
			b.SetBytes(int64(len(input.log)))
			b.ReportAllocs()
			for b.Loop() {
				trimmer := New(Options{})
				_, _ = trimmer.Write(input.log)
				trimmer.Finish(Exit{Code: 1}).Digest(DigestOptions{})
			}
		})
	}
}

// BenchmarkSmallBuild is the fixed cost that every build pays.
func BenchmarkSmallBuild(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		trimmer := New(Options{Argv: []string{"swift", "build"}})
		_, _ = trimmer.Write([]byte("Building for debugging...\nBuild complete! (0.28s)\n"))
		trimmer.Finish(Exit{})
	}
}
