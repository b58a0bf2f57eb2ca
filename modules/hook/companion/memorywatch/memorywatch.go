// Package memorywatch tells the agent when the index of its memory folder grows long.
package memorywatch

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/buildtrim/buildtrim/modules/hook/claude"
	"github.com/buildtrim/buildtrim/modules/hook/companion"
)

// loadedLines is how much of MEMORY.md the client puts in a conversation.
const loadedLines = 200

// Companion is memory-watch.
type Companion struct{}

// About describes it.
func (Companion) About() companion.About {
	return companion.About{
		Name:    "memory-watch",
		Summary: "tells the agent when its MEMORY.md grows long",
		Events:  []claude.Subscription{{Event: claude.PostToolUse, Matcher: "Write|Edit|MultiEdit"}},
	}
}

// Handle measures the index of the memory folder that was written to, if any.
func (Companion) Handle(env companion.Env, event *claude.Event) (claude.Reply, error) {
	path := event.ToolInput.FilePath
	if !filepath.IsAbs(path) {
		path = filepath.Join(event.Cwd, path)
	}
	index := findIndex(path)
	if index == "" {
		return claude.Reply{}, nil
	}
	threshold := env.Config.MemoryWatch.Threshold
	lines, err := countLines(index)
	if err != nil || lines <= threshold {
		return claude.Reply{}, err
	}
	return claude.Reply{Context: fmt.Sprintf(
		"buildtrim memory-watch: %s has %d lines (threshold %d). Only its first %d lines are loaded. "+
			"Move detail into topic files in that folder, and keep a one-line pointer to each in MEMORY.md.",
		index, lines, threshold, loadedLines)}, nil
}

// findIndex returns the MEMORY.md of the nearest memory folder above path, or "".
func findIndex(path string) string {
	for dir := filepath.Dir(path); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if !strings.EqualFold(filepath.Base(dir), "memory") {
			continue
		}
		index := filepath.Join(dir, "MEMORY.md")
		if info, err := os.Stat(index); err == nil && info.Mode().IsRegular() {
			return index
		}
	}
	return ""
}

// countLines counts a last line that has no line break too.
func countLines(path string) (int, error) {
	file, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	var counter lineCounter
	_, err = io.Copy(&counter, file)
	if counter.open {
		counter.breaks++
	}
	return counter.breaks, err
}

type lineCounter struct {
	breaks int
	open   bool // there is text after the last break
}

func (c *lineCounter) Write(p []byte) (int, error) {
	c.breaks += bytes.Count(p, []byte("\n"))
	c.open = !bytes.HasSuffix(p, []byte("\n"))
	return len(p), nil
}
