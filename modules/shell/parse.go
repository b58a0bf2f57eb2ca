package shell

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// These limits keep the time and memory that a line takes in proportion to its length.
const (
	maxBytes     = 1 << 20
	maxFrames    = 10_000 // of the stack, while the parser runs
	maxDepth     = 100    // of statements inside one another
	maxScripts   = 8      // of eval and sh -c inside one another
	maxRedirects = 100    // on one command
	maxDirBytes  = 4096
)

// parse reads src as bash, then as zsh. The error is bash's, whose syntax more people know.
func parse(src string) (*syntax.File, error) {
	if len(src) > maxBytes {
		return nil, ErrTooComplex
	}
	file, err := parseAs(syntax.LangBash, src)
	if err == nil || errors.Is(err, ErrTooComplex) {
		return file, err
	}
	if file, zshErr := parseAs(syntax.LangZsh, src); zshErr == nil {
		return file, nil
	}
	return nil, err
}

func parseAs(lang syntax.LangVariant, src string) (file *syntax.File, err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("the parser failed: %v", p)
		}
	}()
	parser := syntax.NewParser(syntax.Variant(lang), syntax.KeepComments(true))
	return parser.Parse(shallowReader{strings.NewReader(src)}, "")
}

// shallowReader fails once its caller's stack is deep. The parser recurses without a limit of its own, and a
// stack overflow cannot be recovered from, but it comes back for input every kilobyte.
type shallowReader struct{ *strings.Reader }

func (r shallowReader) Read(p []byte) (int, error) {
	var frame [1]uintptr
	if runtime.Callers(maxFrames, frame[:]) > 0 {
		return 0, ErrTooComplex
	}
	return r.Reader.Read(p)
}

// comments returns the text of a file's comments, in the order written.
func comments(file *syntax.File) []string {
	var found []syntax.Comment
	syntax.Walk(file, func(node syntax.Node) bool {
		if c, ok := node.(*syntax.Comment); ok {
			found = append(found, *c)
		}
		return true
	})
	slices.SortFunc(found, func(a, b syntax.Comment) int { return cmp.Compare(a.Hash.Offset(), b.Hash.Offset()) })
	var texts []string
	for _, c := range found {
		texts = append(texts, c.Text)
	}
	return texts
}
