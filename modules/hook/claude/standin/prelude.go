package standin

import (
	_ "embed"
	"strings"

	"github.com/buildtrim/buildtrim/modules/hook/config"
	"github.com/buildtrim/buildtrim/modules/shell"
)

//go:embed prelude.sh
var preludeTemplate string

// What may stand before and after a program's name on a command line, as shell patterns.
const (
	wordStart = `[!A-Za-z0-9_.-]`
	wordEnd   = `[!A-Za-z0-9_./=-]`
)

// Prelude returns the shell code that asks for a Plan when a command names one of the programs.
// A trailing * in a name stands for a version.
func Prelude(root config.Root, programs []string) string {
	// A quoted variable before build or test may hold a tool's name, as in "$SWIFT" build.
	patterns := []string{`*'" build'` + wordEnd + `*`, `*'" test'` + wordEnd + `*`}
	for _, name := range programs {
		name, versioned := strings.CutSuffix(name, "*")
		word := "*" + wordStart + "'" + strings.ReplaceAll(name, "'", `'\''`) + "'"
		if versioned {
			patterns = append(patterns, word+`[!A-Za-z_./=]*`)
		} else {
			patterns = append(patterns, word+wordEnd+"*")
		}
	}
	return strings.NewReplacer(
		"@PATTERNS@", strings.Join(patterns, " | \\\n\t"),
		"@BINARY@", shell.Quote(root.Binary()),
		"@ROOT@", shell.Quote(string(root)),
	).Replace(preludeTemplate)
}

// SourceLine is the line that has a shell read the prelude, if it is still there.
func SourceLine(root config.Root) string {
	path := shell.Quote(root.Prelude())
	return "[ -r " + path + " ] && . " + path
}
