package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// overhead times what buildtrim adds to each of the agent's commands.
func (b *bench) overhead() {
	const runs = 300
	u := b.newUser(10_000)
	empty := b.build("empty", b.write("empty.go", func(w io.Writer) { fmt.Fprintln(w, "package main\nfunc main() {}") }))
	run(u.command(b.binary, "install"))
	u.hook(u.hookCommand("SessionStart"), map[string]any{"hook_event_name": "SessionStart", "source": "startup"})
	prelude := string(must(os.ReadFile(filepath.Join(u.home, "env.sh"))))
	after := u.hookCommand("PostToolUse")

	// The build replays 20 KB of output that ends in an error.
	output := b.write("build.log", func(w io.Writer) {
		for i := range 400 {
			fmt.Fprintf(w, "[%d/400] Compiling Shop SourceFileNumber%d.swift\n", i, i)
		}
		fmt.Fprintln(w, "Sources/Cart.swift:4:2: error: cannot find 'total' in scope")
	})
	swift := filepath.Join(u.tools, "swift")
	check(os.WriteFile(swift, []byte("#!/bin/sh\ncat '"+output+"'\nexit 1\n"), 0o700))

	table("Overhead, with 10,000 builds in the history", "what", "added", "empty Go program", "ratio", "at most")
	report := func(what string, most float64, with, without func()) {
		t := race(runs, func() { run(u.command(empty)) }, with, without)
		added := t[1].median() - t[2].median()
		row(what, ms(added), ms(t[0].median()), against(added, t[0].median(), most), fmt.Sprint(most))
	}
	for _, shell := range []string{"bash", "zsh"} {
		if _, err := exec.LookPath(shell); err != nil {
			continue
		}
		for _, c := range []struct {
			what, line string
			most       float64
		}{
			{"no build: prelude and hook", "echo one && pwd", 3},
			{"a build: prelude, capture and hook", "swift build", 12},
		} {
			report(c.what+", "+shell, c.most, func() {
				shown := u.agentCommand(shell, prelude, c.line)
				if c.line == "swift build" && !strings.Contains(shown, "buildtrim show") {
					log.Panicf("the build was not captured: %.200s", shown)
				}
				u.hook(after, map[string]any{
					"hook_event_name": "PostToolUse", "tool_name": "Bash", "cwd": u.project,
					"tool_input": map[string]string{"command": c.line}, "tool_response": map[string]string{"stdout": shown},
				})
			}, func() { u.agentCommand(shell, "", c.line) })
		}
	}
	report("buildtrim run", 6, func() { run(u.command(b.binary, "run", "--", swift, "build")) }, func() { run(u.command(swift, "build")) })
}

// hookCommand returns the command that the user's settings give last for an event.
func (u user) hookCommand(event string) string {
	var settings struct {
		Hooks map[string][]struct{ Hooks []struct{ Command string } }
	}
	check(json.Unmarshal(must(os.ReadFile(filepath.Join(u.config, "settings.json"))), &settings))
	groups := settings.Hooks[event]
	return groups[len(groups)-1].Hooks[0].Command
}

// hook runs a hook's command as the client does.
func (u user) hook(command string, event map[string]any) {
	event["session_id"] = "bench"
	cmd := u.command("/bin/sh", "-c", command)
	cmd.Stdin = bytes.NewReader(must(json.Marshal(event)))
	run(cmd)
}

// agentCommand runs a command line as the client does, and returns its output.
func (u user) agentCommand(shell, prelude, line string) string {
	output := must(os.Create(filepath.Join(u.home, "output")))
	defer output.Close()
	cmd := u.command(shell, "-c", prelude+": && eval '"+line+"' < /dev/null && pwd -P >| /dev/null")
	cmd.Stdout, cmd.Stderr = output, output
	run(cmd)
	return string(must(os.ReadFile(output.Name())))
}
