package main

import (
	"bufio"
	"compress/gzip"
	"io"
	"io/fs"
	"log"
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
			f := must(os.Open(logs[i%len(logs)]))
			size -= must(io.Copy(w, io.LimitReader(must(gzip.NewReader(f)), size)))
			check(f.Close())
		}
	})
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
