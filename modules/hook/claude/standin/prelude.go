package standin

import (
	_ "embed"
	"strings"

	"github.com/buildtrim/buildtrim/modules/hook/config"
	"github.com/buildtrim/buildtrim/modules/shell"
)

//go:embed prelude.sh
var preludeTemplate string

// Prelude returns the shell code that asks for a Plan when a command names one of the programs.
// A trailing * in a name stands for a version.
func Prelude(root config.Root, programs []string) string {
	return strings.NewReplacer(
		"@PATTERN@", shell.Quote(glancePattern(programs)),
		"@BINARY@", shell.Quote(root.Binary()),
		"@ROOT@", shell.Quote(string(root)),
	).Replace(preludeTemplate)
}

// glancePattern matches any of the programs as a word. It uses only brackets and alternatives, which zsh's globs
// and bash's regular expressions have in common.
func glancePattern(programs []string) string {
	var exact, versioned []string
	escape := strings.NewReplacer(".", "[.]", "+", "[+]")
	for _, name := range programs {
		name, hasVersion := strings.CutSuffix(name, "*")
		switch literal := escape.Replace(name); {
		case !plainWord(name): // It could not be given a stand-in.
		case hasVersion:
			versioned = append(versioned, literal)
		default:
			exact = append(exact, literal)
		}
	}
	const before, after, afterVersioned = `[^A-Za-z0-9_.-]`, `[^A-Za-z0-9_./=-]`, `[^A-Za-z_./=]`
	names := "(" + strings.Join(exact, "|") + ")" + after + "|(" + strings.Join(versioned, "|") + ")" + afterVersioned
	// A quoted variable before build or test may hold a tool's name, as in "$SWIFT" build.
	return "(" + before + "(" + names + `)|" (build|test)` + after + ")"
}

// SourceLine is the line that has a shell read the prelude, if it is still there.
func SourceLine(root config.Root) string {
	path := shell.Quote(root.Prelude())
	return "[ -r " + path + " ] && . " + path
}
