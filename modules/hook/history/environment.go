package history

import (
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/buildtrim/buildtrim/modules/hook/internal/shorthash"
)

// environment holds a build's variables by name.
type environment map[string]string

// environmentOf returns the variables of this process, with those that a command sets as env does.
func environmentOf(argv []string) environment {
	e := environment{}
	for _, word := range append(os.Environ(), argv...) {
		if name, value, ok := strings.Cut(word, "="); ok && !strings.HasPrefix(name, "-") {
			e[name] = value
		}
	}
	return e
}

// selection identifies the variables that choose a destination or tests in place of a flag. It is "" without any.
func (e environment) selection() string {
	var set []string
	for _, name := range []string{"GOOS", "GOARCH", "GOFLAGS", "CARGO_BUILD_TARGET", "PYTEST_ADDOPTS"} {
		if e[name] != "" {
			set = append(set, name, e[name])
		}
	}
	if set == nil {
		return ""
	}
	return shorthash.Of(set...)
}

// id identifies all of the variables but those that a shell keeps for itself.
func (e environment) id() string {
	var set []string
	for _, name := range slices.Sorted(maps.Keys(e)) {
		if !slices.Contains([]string{"_", "PWD", "OLDPWD", "SHLVL"}, name) {
			set = append(set, name, e[name])
		}
	}
	return shorthash.Of(set...)
}
