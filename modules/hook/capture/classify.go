package capture

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/buildtrim/buildtrim/modules/hook/config"
	"github.com/buildtrim/buildtrim/modules/shell"
	"github.com/buildtrim/buildtrim/modules/trim"
)

// Target is a command as capture sees it: behind its wrappers, and with the user's settings applied.
type Target struct {
	trim.Detection
	// Argv is the build's own command.
	Argv []string
	// Env holds the assignments that wrappers such as env make for it.
	Env []string
	// Wrappers are what starts it, outermost first.
	Wrappers []shell.Wrapper
}

// Classify tells whether a command is a build that capture should shorten.
func Classify(c shell.Command, cfg config.Config) Target {
	t := Target{Detection: trim.Detect(c.Argv), Argv: c.Argv, Env: c.Env, Wrappers: c.Wrappers}
	if len(c.Argv) == 0 {
		return t
	}
	if script, ok := shell.Script(c.Argv); ok {
		t = t.within(script, cfg)
	} else if name, key := userCommand(c.Argv, cfg); name != "" && !t.Build {
		t.Build, t.Name, t.Tool, t.Reason = true, name, strings.Fields(name)[0], "it is listed in "+key
		t.Selection = shell.Quote(c.Argv...)
		t.Apple = t.Apple || key == "extra_build_scripts" // A script may well call xcodebuild.
	}
	switch {
	case !t.Build:
	case Ignored(cfg, t.Tool), Ignored(cfg, t.Name), Ignored(cfg, filepath.Base(t.Argv[0])):
		t.Build, t.Apple, t.Reason = false, false, "it is listed in ignore_tools"
	case t.startedBy("time", "gtime"):
		t.Build, t.Reason = false, "the time program's report is not the build's own output"
	}
	return t
}

// Ignored reports whether the settings say to leave a tool, or a command such as "go vet", alone.
func Ignored(cfg config.Config, name string) bool {
	return slices.ContainsFunc(cfg.IgnoreTools, func(listed string) bool { return strings.EqualFold(listed, name) })
}

// startedBy reports whether one of these programs wraps the command.
func (t Target) startedBy(programs ...string) bool {
	return slices.ContainsFunc(t.Wrappers, func(w shell.Wrapper) bool {
		return !w.Keyword && slices.Contains(programs, filepath.Base(w.Argv[0]))
	})
}

// within classifies sh -c by its script. That is a build only if all that it prints is the output of builds.
func (t Target) within(script string, cfg config.Config) Target {
	refuse := func(reason string) Target {
		t.Build, t.Reason = false, reason
		return t
	}
	line, err := shell.Split(script)
	if err != nil {
		return refuse("its script cannot be parsed")
	}
	if NoTrim(line) {
		return refuse("its script has a # no-trim comment")
	}
	found := refuse("its script runs no build")
	silent := []string{"cd", "export", "unset", "umask", "true", ":", "exit"}
	for _, c := range line.Commands {
		if len(c.Via) > 0 || slices.Contains(silent, c.Argv[0]) || c.Argv[0] == "set" && len(c.Argv) > 1 {
			continue
		}
		inner := Classify(c, cfg)
		if !inner.Build || c.Background || c.Substituted || c.Stages > 1 || slices.ContainsFunc(c.Redirects, divertsOutput) {
			return refuse("its script does more than build and print, and a new shell gets no stand-ins")
		}
		found = inner
		found.Env, found.Wrappers = slices.Concat(t.Env, inner.Env), t.Wrappers
		found.Selection = script
	}
	return found
}

func divertsOutput(r shell.Redirect) bool {
	return r.Fd != 0 && (r.Fd != 2 || r.Op != ">&" || r.Target != "1")
}

// NoTrim reports whether a command line asks to be left alone.
func NoTrim(line *shell.Line) bool {
	return slices.ContainsFunc(line.Comments, func(comment string) bool {
		return strings.HasPrefix(strings.ToLower(strings.TrimLeft(comment, " \t#")), "no-trim")
	})
}

// userCommand returns the name of a command that the settings count as a build, and the key that lists it.
func userCommand(argv []string, cfg config.Config) (name, key string) {
	script := argv
	if slices.Contains([]string{"bash", "sh", "zsh"}, filepath.Base(argv[0])) {
		script = argv[1:]
		for len(script) > 0 && strings.HasPrefix(script[0], "-") && strings.Trim(script[0], "-eulx") == "" {
			script = script[1:]
		}
	}
	for _, listed := range cfg.ExtraBuildScripts {
		if len(script) > 0 && strings.HasSuffix("/"+filepath.Clean(script[0]), "/"+strings.TrimPrefix(filepath.Clean(listed), "/")) {
			return filepath.Base(listed), "extra_build_scripts"
		}
	}
	for _, listed := range cfg.ExtraCommands {
		words := strings.Fields(listed)
		if len(argv) >= len(words) && filepath.Base(argv[0]) == filepath.Base(words[0]) && slices.Equal(argv[1:len(words)], words[1:]) {
			return strings.Join(words, " "), "extra_commands"
		}
	}
	return "", ""
}

// Programs lists the base names of the first words that Classify may call a build.
func Programs(cfg config.Config) []string {
	names := trim.Programs()
	for _, script := range cfg.ExtraBuildScripts {
		names = append(names, filepath.Base(script))
	}
	for _, command := range cfg.ExtraCommands {
		names = append(names, filepath.Base(strings.Fields(command)[0]))
	}
	slices.Sort(names)
	return slices.Compact(names)
}
