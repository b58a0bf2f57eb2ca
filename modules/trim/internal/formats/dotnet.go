package formats

import (
	"strings"

	"github.com/buildtrim/buildtrim/modules/trim/format"
)

// dotnet reads MSBuild's diagnostics: "Cart.cs(5,51): error CS1061: message [Shop.csproj]".
type dotnet struct {
	// repeating says that MSBuild is listing its diagnostics for the second time.
	repeating, described bool
}

func (*dotnet) Spec() format.Spec {
	return format.Spec{
		Name:     "dotnet",
		Prefixes: []string{"Build FAILED.", "Build succeeded.", "Time Elapsed "},
		Needles:  []string{": error ", ": warning ", " Warning(s)", " Error(s)", " -> /"},
		Chatter:  []string{"Determining projects to restore", "Restored ", "All projects are up-to-date", "MSBuild version"},
		Tools:    []string{"dotnet"},
	}
}

func (d *dotnet) Read(log format.Log, line format.Line) bool {
	text := line.Text
	switch {
	case strings.HasPrefix(text, "Build "):
		d.repeating = d.described
	case strings.HasPrefix(text, "Time Elapsed "):
		d.repeating, d.described = false, false
	case hasSuffix(text, " Warning(s)", " Error(s)"):
	case strings.Contains(text, " -> /") && strings.HasSuffix(text, ".dll"):
		_, product, _ := strings.Cut(text, " -> ")
		log.Product(product)
	default:
		return d.diagnostic(log, text)
	}
	return true
}

func (d *dotnet) diagnostic(log format.Log, text string) bool {
	if node, rest, ok := strings.Cut(text, ">"); ok && strings.Trim(node, "0123456789:") == "" { // "1>" in a parallel build
		text = rest
	}
	place, rest, ok := cutParenPlace(text)
	if !ok { // "Shop.csproj : error NU1101: ...", "CSC : error CS5001: ..."
		if place.File, rest, ok = strings.Cut(text, " : "); !strings.Contains(place.File, ".") {
			place.File = ""
		}
	}
	severity, message, _ := strings.Cut(rest, " ")
	if !ok || severity != "error" && severity != "warning" || !isRuleCode(message) && !strings.HasPrefix(message, ": ") && !strings.HasPrefix(message, "xUnit") {
		return false
	}
	if before, project, ok := cutLast(message, " ["); ok && format.Contains(project, "proj", ".sln") {
		message = before
	}
	if d.described = true; !d.repeating {
		p := addAt(log, kindOf(severity == "warning"), place, strings.TrimPrefix(message, ": "))
		if strings.Contains(message, " exited with code ") { // a command of the project's, which has said why
			(&detail{log: log, problem: p}).print(lastWords(log, 0)...)
		}
	}
	return true
}
