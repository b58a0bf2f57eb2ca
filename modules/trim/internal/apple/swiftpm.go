package apple

import (
	"path"
	"slices"
	"strings"

	"github.com/buildtrim/buildtrim/modules/trim/format"
)

// swiftPM reads the progress of swift build and swift test. Its errors are in the compiler's layout.
type swiftPM struct {
	*session
	configuration string // "debug" or "release"
}

var swiftPMSpec = format.Spec{
	Name: "swiftpm",
	Prefixes: []string{"Building for debugging", "Building for production", "Build complete!", "Build of product", "Compiling plugin ", "Planning build",
		"[0/", "[1", "[2", "[3", "[4", "[5", "[6", "[7", "[8", "[9", "/usr/", "/Library/Developer/", "warning: No matching test cases"},
	Chatter: []string{
		"Fetching ", "Fetched ", "Computing version for", "Computed ", "Creating working copy", "Working copy of", "Updating http", "Updated http",
		"Downloading binary artifact", "Downloaded http", "Write auxiliary file", "Swift version ", "Apple Swift version", "swift-driver version",
		"Target: ", "Thread model:", "InstalledDir:", "clang version", "Found candidate GCC", "Selected GCC", "Candidate multilib", "Selected multilib",
	},
	Tools: tools,
}

func (*swiftPM) Spec() format.Spec { return swiftPMSpec }

func (s *swiftPM) Read(log format.Log, line format.Line) bool {
	switch text := line.Text; text[0] {
	case '[':
		task, _, ok := cutProgress(text)
		return ok && (s.active(log) || task == "Planning build") && !strings.Contains(task, "error: ")
	case '/':
		return s.active(log) && isCommand(text)
	case 'w':
		log.NoTests()
	case 'B':
		switch {
		case strings.HasPrefix(text, "Building for debugging"):
			s.configuration = "debug"
		case strings.HasPrefix(text, "Building for production"):
			s.configuration = "release"
		case strings.Contains(text, " complete!"):
			s.findProduct(log)
		}
	}
	s.seen, s.tests.underWay = true, false
	return true
}

// findProduct records what a build linked last. SwiftPM prints only its name, so the path is given only where it
// is the usual one.
func (s *swiftPM) findProduct(log format.Log) {
	const reach = 4
	command := log.Command()
	if command.Tool != "swift" || s.configuration == "" || slices.ContainsFunc(command.Argv, func(argument string) bool {
		return argument == "test" ||
			format.HasPrefix(argument, "--scratch-path", "--build-path", "--package-path", "--arch", "--triple", "--swift-sdk", "--build-system")
	}) {
		return
	}
	for n := reach; n > 0; n-- {
		task, _, _ := cutProgress(log.Before(n).Text)
		// A name that ends in "-tool" is that of a macro or a plugin's tool.
		if name, links := strings.CutPrefix(task, "Linking "); links && !strings.HasSuffix(name, ".xctest") && !strings.HasSuffix(name, "-tool") {
			log.Product(path.Join(".build", s.configuration, name))
		}
	}
}

// cutProgress reads "[3/12] Compiling Core".
func cutProgress(text string) (task string, total int, ok bool) {
	_, rest, ok := format.CutNumber(strings.TrimPrefix(text, "["))
	if !ok || !strings.HasPrefix(rest, "/") {
		return "", 0, false
	}
	total, rest, _ = format.CutNumber(rest[1:])
	task, ok = strings.CutPrefix(rest, "] ")
	return task, total, ok
}
