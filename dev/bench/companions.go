package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"log"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const eventLimit = 5 * time.Millisecond

type object = map[string]any

// companions measures the extras: their hooks, and their reading of a very long conversation.
func (b *bench) companions() {
	b.companionEvents()
	b.longConversation()
}

// companionEvents times the whole of each hook, its shell included. With a companion off, the client starts neither.
func (b *bench) companionEvents() {
	u := b.newUser(10_000)
	cli := func(args ...string) { check(u.command(append([]string{b.binary}, args...)...).Run()) }
	settings := func() []byte { return must(os.ReadFile(filepath.Join(u.config, "settings.json"))) }
	cli("install")
	allOff := settings()

	memory := filepath.Join(u.project, "memory", "MEMORY.md")
	check(os.MkdirAll(filepath.Dir(memory), 0o700))
	check(os.WriteFile(memory, bytes.Repeat([]byte("- a note\n"), 50), 0o600))
	check(os.WriteFile(filepath.Join(u.tools, "notify-send"), []byte("#!/bin/sh\n"), 0o700))
	check(os.WriteFile(filepath.Join(u.tools, "osascript"), []byte("#!/bin/sh\n"), 0o700))
	build := func() { run(u.command(b.binary, "run", "--", "sh", "-c", "echo 'a.c:1:2: error: no cart'; exit 1")) }
	for range 5 {
		build()
	}
	common := object{"cwd": u.project, "transcript_path": u.writeTranscript("bench", 10*megabyte), "last_assistant_message": "Done."}
	bash := func(line string) object { return object{"tool_name": "Bash", "tool_input": object{"command": line}} }
	write := object{"tool_name": "Write", "tool_input": object{"file_path": memory}}

	table("Companions, with 10,000 builds in the history", "companion", "event", "time (at most 5 ms for one)")
	for _, c := range []struct {
		names, event, detail string
		fields               object
		before               func()
	}{
		{"archive", "SessionStart", "", object{"source": "startup"}, nil},
		{"archive", "SessionStart", ", after a compaction", object{"source": "compact"}, nil},
		{"archive", "Stop", "", nil, nil},
		{"guard", "PreToolUse", ", a command", bash("cd src && rm -rf node_modules && npm test 2>&1 | tail -30"), nil},
		{"guard", "PreToolUse", ", a denied edit", object{"tool_name": "Edit", "tool_input": object{"file_path": ".env"}}, nil},
		{"memory", "SessionStart", "", object{"source": "startup"}, func() { cli("memory", "index") }},
		{"memory-watch", "PostToolUse", "", write, nil},
		{"notify", "Notification", "", object{"notification_type": "permission_prompt"}, nil},
		{"notify", "PostToolUseFailure", ", after a build", bash("make"), build},
		{"nudge", "PostToolUseFailure", ", after a build", bash("make"), build},
		{"nudge", "Stop", "", nil, nil},
		{"status", "statusLine", "", nil, nil},
		{"activity archive guard memory memory-watch notify nudge status", "PostToolUseFailure", ", after a build", bash("make"), build},
	} {
		names := strings.Fields(c.names)
		cli(append([]string{"enable"}, names...)...)
		event := object{"hook_event_name": c.event}
		maps.Copy(event, common)
		maps.Copy(event, c.fields)
		var status struct{ StatusLine struct{ Command string } }
		check(json.Unmarshal(settings(), &status))
		command := status.StatusLine.Command
		if c.event != "statusLine" {
			command = u.hookCommand(c.event)
		}
		before := func() {}
		if c.before != nil {
			before = c.before
		}
		took := race(100, before, func() { u.hook(command, event) })[1].median()
		// A hook exits with 0 whatever happens, and one that fails may be quick.
		if faults, _ := os.ReadFile(filepath.Join(u.config, "build-trimmer", "logs", "faults.jsonl")); len(faults) > 0 {
			log.Panicf("%s: %s", c.names, faults)
		}
		if len(names) > 1 {
			row("all eight together", c.event+c.detail, ms(took))
		} else {
			row(c.names, c.event+c.detail, ms(took)+missed(took > eventLimit))
		}
		cli(append([]string{"disable"}, names...)...)
		if !bytes.Equal(settings(), allOff) {
			log.Panicf("%s left something for the client to run:\n%s", c.names, settings())
		}
	}
	row("any that is off, and activity", "every event", "0: no hook is installed")
}

// longConversation measures everything that reads a whole transcript.
func (b *bench) longConversation() {
	u := b.newUser(0)
	check(u.command(b.binary, "enable", "activity", "memory").Run())
	u.writeTranscript("long", 500*megabyte)

	table("A transcript of 500 MB", "what", "time", "memory (under 100 MB)")
	for _, args := range []string{
		"archive save long --format html", "archive save long --format json", "archive save long --format markdown", "memory index",
	} {
		cmd := u.command(append([]string{b.binary}, strings.Fields(args)...)...)
		row("`buildtrim "+args+"`", ms(timed(func() { check(cmd.Run()) })), peakMB(cmd))
	}
	d := b.serve(u)
	defer d.kill()
	first, again := timed(func() { d.get("/activity/long") }), timed(func() { d.get("/activity/long") })
	row("its activity page, the first time and after that", ms(first)+", "+ms(again), d.stop())
}

// writeTranscript makes up a conversation of about size bytes, and returns its path. A tenth of it is one tool
// result, and one line is torn.
func (u user) writeTranscript(session string, size int) string {
	path := filepath.Join(u.config, "projects", "bench", session+".jsonl")
	check(os.MkdirAll(filepath.Dir(path), 0o700))
	file := must(os.Create(path))
	w := bufio.NewWriterSize(file, megabyte)
	now := time.Now()
	entry := func(role string, message object) {
		message["role"] = role
		size -= must(w.Write(append(must(json.Marshal(object{"type": role, "timestamp": now, "cwd": u.project, "message": message})), '\n')))
	}

	// The long result is written in pieces: what this process holds would count towards its children's peaks.
	const line = `CompileSwift normal arm64 Sources/Cart/CartViewController.swift\n`
	entry("user", object{"content": "Show the whole log"})
	entry("assistant", object{"content": []object{{"type": "tool_use", "id": "long", "name": "Bash", "input": object{"command": "cat log"}}}})
	fmt.Fprint(w, `{"type":"user","message":{"role":"user","content":[{"type":"tool_result","tool_use_id":"long","content":"`)
	for range size / 10 / len(line) {
		size -= must(w.WriteString(line))
	}
	fmt.Fprint(w, "\"}]}}\n", `{"type":"assistant","mess`, "\n")

	for i := 0; size > 0; i++ {
		id, name := fmt.Sprint("call", i), fmt.Sprintf("Sources/Part%d.swift", i%500)
		if i%10 == 0 {
			entry("user", object{"content": fmt.Sprintf("Mend part %d of the cart", i)})
		}
		entry("assistant", object{"id": id, "usage": object{"input_tokens": i, "output_tokens": 80}, "content": []object{
			{"type": "text", "text": "I will read " + name},
			{"type": "tool_use", "id": id, "name": "Read", "input": object{"file_path": name}},
		}})
		source := strings.Repeat(fmt.Sprintf("    let total%d = items.map(\\.price).reduce(0, +) // \"net\"\n", i), 150)
		entry("user", object{"content": []object{{"type": "tool_result", "tool_use_id": id, "content": source}}})
	}
	check(w.Flush())
	check(file.Close())
	return path
}
