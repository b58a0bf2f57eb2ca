package memory

import (
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"strings"

	"github.com/buildtrim/buildtrim/modules/hook/companion/archive"
	"github.com/buildtrim/buildtrim/modules/hook/history"
	"github.com/buildtrim/buildtrim/modules/trim"
)

// maxDocument is the size of the largest file that is read, archives aside.
const maxDocument = 16 << 20

// passages divides a file as a search finds it: an archive by exchange, a note not at all, the rest by
// heading. When they have been read, *failure says whether the file was unreadable.
func passages(path string, kind Kind, failure *error) iter.Seq[history.Passage] {
	return func(yield func(history.Passage) bool) {
		if kind == Archive {
			*failure = archive.ReadExchanges(path, yield)
			return
		}
		var text string
		if text, *failure = readMasked(path); *failure != nil {
			return
		}
		if kind == Note {
			yield(history.Passage{Body: text, Line: 1})
			return
		}
		for _, passage := range byHeading(text, filepath.Base(path)) {
			if !yield(passage) {
				return
			}
		}
	}
}

func readMasked(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	return maskedText(file, path)
}

// maskedText reads a document or a note, which errors call name.
func maskedText(in io.Reader, name string) (string, error) {
	data, err := io.ReadAll(io.LimitReader(in, maxDocument+1))
	if len(data) > maxDocument {
		return "", fmt.Errorf("%s is over %d MB", name, maxDocument>>20)
	}
	var text strings.Builder
	for line := range strings.Lines(strings.TrimPrefix(string(data), "\uFEFF")) {
		text.WriteString(trim.Plain([]byte(strings.TrimRight(line, "\r\n"))))
		text.WriteByte('\n')
	}
	return trim.Mask(text.String()), err
}

// byHeading divides Markdown at its headings. What stands before the first is titled with name.
func byHeading(text, name string) []history.Passage {
	lines := strings.Split(text, "\n")
	var found []history.Passage
	current, from := history.Passage{Title: name, Line: 1}, 0
	end := func(at int) {
		current.Body = strings.Trim(strings.Join(lines[from:at], "\n"), "\n")
		if from > 0 || strings.TrimSpace(current.Body) != "" {
			found = append(found, current)
		}
	}
	fence := ""
	for i := frontMatter(lines); i < len(lines); i++ {
		line := strings.TrimSpace(lines[i])
		indented := strings.HasPrefix(lines[i], "    ") || strings.HasPrefix(lines[i], "\t")
		title, height := "", 0
		switch {
		case fence != "":
			if strings.HasPrefix(line, fence) && strings.Trim(line, fence[:1]) == "" {
				fence = ""
			}
		case strings.HasPrefix(line, "~~~"), strings.HasPrefix(line, "```") && !strings.Contains(strings.TrimLeft(line, "`"), "`"):
			fence = strings.TrimSuffix(line, strings.TrimLeft(line, line[:1]))
		case indented || line == "":
		case isHashHeading(line):
			title, height = strings.TrimSpace(strings.TrimLeft(line, "#")), 1
			if open := strings.TrimRight(title, "#"); strings.HasSuffix(open, " ") {
				title = strings.TrimSpace(open)
			}
		case i+1 < len(lines) && isUnderline(lines[i+1]) && (i == from || strings.TrimSpace(lines[i-1]) == ""):
			title, height = line, 2
		}
		if height > 0 {
			end(i)
			current, from = history.Passage{Title: title, Line: i + 1}, i+height
			i = from - 1
		}
	}
	end(len(lines))
	return found
}

// frontMatter returns how many lines at the top are a block of metadata.
func frontMatter(lines []string) int {
	for i := 1; lines[0] == "---" && i < len(lines); i++ {
		if lines[i] == "---" {
			return i + 1
		}
	}
	return 0
}

func isHashHeading(line string) bool {
	rest := strings.TrimLeft(line, "#")
	level := len(line) - len(rest)
	return level >= 1 && level <= 6 && rest != "" && (rest[0] == ' ' || rest[0] == '\t')
}

func isUnderline(line string) bool {
	line = strings.TrimSpace(line)
	return len(line) >= 2 && (strings.Trim(line, "=") == "" || strings.Trim(line, "-") == "")
}
