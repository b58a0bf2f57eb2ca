package lines

import (
	"encoding/json"
	"regexp"
	"strings"
	"sync"
)

var caretSequence = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\^\[\[[0-9;]*[mKJ]`) })

// withoutCarets removes the colour codes and the carriage return that gh spells out: "^[[1m" and "^M".
func withoutCarets(line string) string {
	line = strings.TrimSuffix(line, "^M")
	if !strings.Contains(line, "^[[") {
		return line
	}
	return caretSequence().ReplaceAllLiteralString(line, "")
}

// cutEvent returns the line of output that an event of go test -json holds.
func cutEvent(line string) (string, Flag) {
	var event struct{ Action, Package, ImportPath, Output string }
	if !strings.HasPrefix(line, `{"Time":"`) && !strings.HasPrefix(line, `{"ImportPath":"`) || !strings.Contains(line, `","Action":"`) ||
		json.Unmarshal([]byte(line), &event) != nil || event.Package+event.ImportPath == "" {
		return line, Unflagged
	}
	if event.Output == "" {
		return "", Silent
	}
	output := strings.ReplaceAll(strings.TrimSuffix(event.Output, "\n"), "\n", " ")
	return string(AppendPlain(nil, []byte(output))), Unflagged
}
