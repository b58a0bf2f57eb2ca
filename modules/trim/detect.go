package trim

import "github.com/buildtrim/buildtrim/modules/trim/internal/detect"

// Detection is what a command's arguments say about it.
type Detection struct {
	// Build says that the command builds, tests or checks code, and then ends.
	Build bool
	// Tool is the program that does the work: "pytest" behind `uv run`, "gradle" for ./gradlew.
	Tool string
	// Name is the command's short name, such as "xcodebuild test" or "npm run lint". Non-builds have one too.
	Name string
	// Reason says why the command is or is not a build, as a phrase.
	Reason string
	// Apple says that the tool honours DEVELOPER_DIR.
	Apple bool
	// Guess marks a target of make, task, just or the like whose name does not say what it does. It may be a
	// server or a report.
	Guess bool
	// Tests says that the command runs tests.
	Tests bool
	// WantsOutput says that the command asked for what the tests print, for coverage or for benchmarks.
	WantsOutput bool
	// Selection is equal for runs of the same thing. It holds the tool, action, targets and filters, and
	// leaves out verbosity, parallelism and colour.
	Selection string
}

// Detect tells whether argv is a build. Shell wrappers such as env, timeout and xcrun must be taken off
// first; launchers such as npx, `uv run` and `python -m` are seen through. The first word may be a path.
func Detect(argv []string) Detection {
	return Detection(detect.Command(argv))
}

// Programs lists the base name of every first word that [Detect] can call a build, sorted. A trailing *
// stands for a version, as in "python*".
func Programs() []string {
	return detect.Programs()
}
