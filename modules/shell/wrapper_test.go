package shell

import (
	"slices"
	"strings"
	"testing"
)

func TestWrappers(t *testing.T) {
	// In each line, | stands between wrappers.
	for _, want := range []string{
		"env | make",
		"/usr/bin/env -i -u A -uB --unset=C --unset D - E=1 F=2 | make G=3",
		"env -iv --ignore-signal=INT -- A=1 | make",
		"/usr/bin/time -l | make",
		"gtime -f %e -ao out | make",
		"timeout 5 | make",
		"gtimeout -k 1 -sKILL --signal=INT --foreground -- 5m | make",
		"nice | nice -n 5 | nice -n5 | nice -10 | nice --5 | nice -n -5 | make",
		"nohup | stdbuf -oL -e 0 | make",
		"caffeinate -dims -t 60 | make",
		"arch -arm64 | arch -arch x86_64 -e A=1 | make",
		"xcrun --sdk iphoneos | xcodebuild -sdk iphoneos",
		"xcrun -sdk macosx --toolchain swift -n -r | swift build",
		"command -p | exec -cla name | make",
		"sudo -EH -u me --preserve-env=A B=1 | env | timeout 1 | make",

		"command -v make", "command -V make", "command -pv make",
		"xcrun --find swift", "xcrun -find swift", "xcrun --sdk macosx -f swift", "xcrun --show-sdk-path",
		"sudo -l make", "sudo -e make", "sudo -v",
		"env", "env A=1", "env --help make", "env -S make", "env -u",
		"timeout 5", "timeout --new 5 make", "arch", "exec", "caffeinate -t 5",
		"nohup | command -v make",
	} {
		line := strings.ReplaceAll(want, " |", "")
		for _, c := range []Command{mustSplit(t, line).Commands[0], Unwrap(strings.Fields(line))} {
			var parts []string
			for _, w := range c.Wrappers {
				parts = append(parts, strings.Join(w.Argv, " "))
			}
			if got := strings.Join(append(parts, strings.Join(c.Argv, " ")), " | "); got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		}
	}
}

func TestEnv(t *testing.T) {
	c := mustSplit(t, `A=1 B="x $y" sudo C=3 env -u Z D= arch -e E=5 make F=6`).Commands[0]
	if want := []string{"A=1", "B=x $y", "C=3", "D=", "E=5"}; !slices.Equal(c.Env, want) {
		t.Errorf("Env = %q, want %q", c.Env, want)
	}
}

func TestWord(t *testing.T) {
	check(t, Command.Word, [][2]string{
		{"A=1 ./gradlew test", "./gradlew"},
		{"time -p timeout 5 xcrun make", "timeout"},
		{"time make | tail", "make; tail"},
		{`\time make; A=1 time make`, "time; time"},
		{"noglob make", "make"},
		{"timeout 5 sh -c make", "timeout; make"},
	})
	if got := Unwrap(nil).Word(); got != "" {
		t.Errorf("Word of an empty argv = %q", got)
	}
}
