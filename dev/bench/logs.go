package main

import (
	"bufio"
	"compress/gzip"
	"io"
	"io/fs"
	"log"
	"math"
	"os"
	"path/filepath"
	"strings"
)

const megabyte = 1_000_000

// corpusLogs returns the paths of the corpus's Apple logs, or of the others. A case's name starts with its tool.
func (b *bench) corpusLogs(apple bool) []string {
	var paths []string
	check(filepath.WalkDir(b.corpus, func(path string, entry fs.DirEntry, err error) error {
		name := filepath.Base(filepath.Dir(path))
		if err == nil && entry.Name() == "build.log.gz" && apple == (strings.HasPrefix(name, "xcodebuild") || strings.HasPrefix(name, "swift")) {
			paths = append(paths, path)
		}
		return err
	}))
	if len(paths) == 0 {
		log.Panicf("%s lacks logs of both kinds", b.corpus)
	}
	return paths
}

// repeated writes a log of the given size that holds the compressed logs over and over.
func (b *bench) repeated(name string, size int64, logs []string) string {
	return b.write(name, func(w io.Writer) {
		for i := 0; size > 0; i++ {
			size -= unpack(w, logs[i%len(logs)], size)
		}
	})
}

// largest writes the largest of the compressed logs.
func (b *bench) largest(name string, logs []string) (path string, size int64) {
	var largest string
	for _, log := range logs {
		if n := unpack(io.Discard, log, math.MaxInt64); n > size {
			largest, size = log, n
		}
	}
	return b.repeated(name, size, []string{largest}), size
}

// unpack copies up to limit bytes of a compressed log, and returns their number.
func unpack(w io.Writer, log string, limit int64) int64 {
	f := must(os.Open(log))
	defer f.Close()
	return must(io.Copy(w, io.LimitReader(must(gzip.NewReader(f)), limit)))
}

func (b *bench) write(name string, content func(io.Writer)) string {
	f := must(os.Create(filepath.Join(b.dir, name)))
	w := bufio.NewWriterSize(f, megabyte)
	content(w)
	check(w.Flush())
	check(f.Sync()) // or the writing would go on during the timing
	check(f.Close())
	return f.Name()
}
