package standin

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/buildtrim/buildtrim/modules/hook/config"
	"github.com/buildtrim/buildtrim/modules/shell"
)

// inProject moves to a folder that is also the whole PATH.
func inProject(t *testing.T) {
	t.Helper()
	dir := t.TempDir()
	t.Chdir(dir)
	t.Setenv("PATH", dir)
	files := map[string]string{"activate": "export PATH=/venv:$PATH; hash -r", "probe.sh": "M=$(command -v make)"}
	for _, tool := range strings.Fields("make swift xcodebuild npm timeout nohup bash tee cat xcrun time zig") {
		files[tool] = ""
	}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o700); err != nil {
			t.Fatal(err)
		}
	}
}

// describe lists a plan's stand-ins: a hashed one with #, and a role other than build after a colon.
func describe(t *testing.T, line string, sh Shell, cfg config.Config) (standIns, reasons string) {
	t.Helper()
	plan, err := Decide(line, sh, cfg)
	if err != nil {
		t.Fatalf("%s: %v", line, err)
	}
	var words []string
	for _, s := range plan.standIns {
		word := s.word
		if s.hashing != needless {
			word = "#" + word
		}
		if s.role != RoleBuild {
			word += ":" + string(s.role)
		}
		words = append(words, word)
	}
	for _, d := range plan.Decisions {
		reasons += d.Reason + "\n"
	}
	return strings.Join(words, " "), reasons
}

func TestStandIns(t *testing.T) {
	inProject(t)
	for line, want := range map[string]string{
		"git diff && swift build && cat notes.md":    "swift",
		"timeout 60 xcrun --sdk iphoneos xcodebuild": "timeout",
		"./gradlew test; make; make test":            "./gradlew make",
		"eval 'make test'":                           "make",
		"bash -c 'cd app && make test 2>&1'":         "bash",
		"swift $ACTION":                              "swift",
		`S=swift; "$S" build`:                        "swift",
		". ./activate && pytest":                     "pytest",
		"npm run dev & make test":                    "make",
		"command -v go && make test":                 "make",
		"command make test":                          "#make",
		"make lint; exec make test":                  "#make",
		"exec make lint; make test":                  "#make",
		"(cd app; make test)":                        "#make",
		"(. ./activate; make test)":                  "make",
		"make lint >log; make $X | cat":              "make",
		"make test | tee --help":                     "make",
		"set -eux; make test":                        "#make",
		"time make test":                             "make",
		"make test 2>&1 | tee log":                   "make tee:last-stage",
		"make test | tee log | cat":                  "make cat:last-stage",
		"make test | tail -3":                        "make",
		"make test | grep x | tee log":               "make",
		"make test | tee a; ls | tee b":              "make",
		"make test | cat notes -":                    "make",
		"{ ls; make test; } | tee log":               "make",
		"make test >log | tee other":                 "make",
	} {
		if got, reasons := describe(t, line, Shell{}, config.Default()); got != want {
			t.Errorf("%s: got %q, want %q\n%s", line, got, want, reasons)
		}
	}
}

func TestLinesLeftAloneSayWhy(t *testing.T) {
	inProject(t)
	for line, want := range map[string]string{
		"make test # no-trim":                  "no-trim",
		"bash -c 'make test # no-trim'":        "no-trim",
		"xcodebuild -list":                     "question",
		"make test & kill $!":                  "under &",
		"f() { make test; }; f & wait":         "under &",
		"command -v make && make test":         "looks make up",
		`for t in a; do type "$t"; done; make`: "looks make up",
		". ./probe.sh; make":                   "looks make up",
		". ./missing.sh; make":                 "cannot be read beforehand",
		"ulimit -v 1000; make":                 "ulimit",
		"trap '' TERM; make":                   "ignores a signal",
		"GODEBUG=gctrace=1 make":               "GODEBUG",
		"make >log 2>log":                      "opens one file twice",
		"export -n PATH; make":                 "takes PATH out",
		"make >&-":                             "closes a standard descriptor",
		"cargo build":                          "not on PATH",
		"command ./gradlew test":               "path is not looked up",
		"bash -c 'git diff; make'":             "does more than build",
		"bash -c 'make > log'":                 "does more than build",
		"env time make":                        "time program",
	} {
		if got, reasons := describe(t, line, Shell{}, config.Default()); got != "" || !strings.Contains(reasons, want) {
			t.Errorf("%s: got stand-ins %q, and not %q in:\n%s", line, got, want, reasons)
		}
	}
}

func TestUsersShell(t *testing.T) {
	inProject(t)
	sh := Shell{
		Zsh:       true,
		Aliases:   map[string]string{"sb": "swift build", "s": "swift"},
		Functions: map[string]string{"t": "xcodebuild test", "make": `command make -j8 "$@"`},
	}
	for line, want := range map[string]string{
		"sb": "swift", "s test": "swift", "t": "xcodebuild", "t &": "", "make test": "#make",
		"swift build *.x; ls": "#swift", "time swift build": "#swift", "time swift build | tail": "swift",
	} {
		if got, reasons := describe(t, line, sh, config.Default()); got != want {
			t.Errorf("%s: got %q, want %q\n%s", line, got, want, reasons)
		}
	}
}

func TestSettings(t *testing.T) {
	inProject(t)
	cfg := config.Default()
	cfg.DeveloperDir, cfg.IgnoreTools = "/Xcode.app", []string{"Make"}
	cfg.ExtraBuildScripts, cfg.ExtraCommands = []string{"test.sh"}, []string{"zig fmt"}
	for line, want := range map[string]string{
		"./scripts/test.sh": "./scripts/test.sh", "bash -e test.sh": "bash", "./latest.sh": "", "cat test.sh": "",
		"zig fmt .": "zig", "make test": "", "make $X": "",
		"xcodebuild -list": "xcodebuild", "swift build # no-trim": "swift:plain",
		"nohup xcodebuild test >log &": "#nohup:plain", "swift build & npm test &": "#swift:plain",
	} {
		if got, reasons := describe(t, line, Shell{}, cfg); got != want {
			t.Errorf("%s: got %q, want %q\n%s", line, got, want, reasons)
		}
	}
}

func TestAgentsLine(t *testing.T) {
	lines := []string{"make", "echo 'a b' \"$x\" # it's", "cat <<E\nx\nE"}
	var got []string
	for _, line := range lines {
		found, _ := agentsLine("source snapshot || true && eval \"$(direnv export bash)\"\n: && eval " + shell.Quote(line) + " < /dev/null && pwd -P >| cwd")
		got = append(got, found)
	}
	if !slices.Equal(got, lines) {
		t.Errorf("got %q", got)
	}
}
