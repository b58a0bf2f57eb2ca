package harness

import (
	"encoding/json"
	"io"
	"net/http/httptest"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"
)

// Chat is one running client. It is stopped when the test ends.
type Chat struct {
	// Session is the conversation's id, known after the first turn.
	Session string

	home   *Home
	flags  []string
	model  *model
	stdin  io.WriteCloser
	stderr string      // the file that takes the client's standard error
	turns  chan string // the session id, at the end of each turn; closed when the client exits
	stop   func()
}

// Chat starts the client in the project, with any extra flags. A call that needs approval is refused.
func (h *Home) Chat(flags ...string) *Chat {
	h.tb.Helper()
	c := &Chat{home: h, flags: flags}
	c.start(flags)
	return c
}

// Resume closes the client and starts another on the same conversation.
func (c *Chat) Resume() *Chat {
	c.home.tb.Helper()
	c.Close()
	next := &Chat{home: c.home, flags: c.flags}
	next.start(slices.Concat(c.flags, []string{"--resume", c.Session}))
	return next
}

// client returns the command that starts the client in the project, and the scripted model that it talks to.
func (h *Home) client(args ...string) (*exec.Cmd, *model) {
	m := &model{scripts: map[string]*script{}}
	server := httptest.NewServer(m)
	h.tb.Cleanup(server.Close)
	cmd := exec.Command(Client(h.tb), args...)
	cmd.Dir = h.Project
	cmd.Env = append(h.Environ(),
		"ANTHROPIC_BASE_URL="+server.URL, "ANTHROPIC_API_KEY=scripted",
		"HTTPS_PROXY="+server.URL, "NO_PROXY=127.0.0.1", // any other request ends at the scripted model
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_AUTOUPDATER=1", "CLAUDE_CODE_TMPDIR="+h.Tmp)
	return cmd, m
}

func (c *Chat) start(flags []string) {
	tb := c.home.tb
	tb.Helper()
	var cmd *exec.Cmd
	cmd, c.model = c.home.client(append([]string{
		"-p", "--verbose", "--input-format", "stream-json", "--output-format", "stream-json", "--permission-mode", "default",
	}, flags...)...)
	stderr, err := os.CreateTemp(c.home.Tmp, "client-stderr-")
	Check(tb, err)
	cmd.Stderr, c.stderr = stderr, stderr.Name()
	c.stdin, err = cmd.StdinPipe()
	Check(tb, err)
	stdout, err := cmd.StdoutPipe()
	Check(tb, err)
	Check(tb, cmd.Start())
	Check(tb, stderr.Close())

	c.turns = make(chan string, 64)
	go readTurns(stdout, c.turns)
	c.stop = sync.OnceFunc(func() {
		_ = c.stdin.Close()
		// The client lingers while a background command runs; SIGTERM ends both.
		term := time.AfterFunc(10*time.Second, func() { _ = cmd.Process.Signal(syscall.SIGTERM) })
		kill := time.AfterFunc(patience, func() { _ = cmd.Process.Kill() })
		_ = cmd.Wait()
		term.Stop()
		kill.Stop()
	})
	tb.Cleanup(c.stop)
}

func readTurns(stdout io.Reader, turns chan<- string) {
	defer close(turns)
	for events := json.NewDecoder(stdout); ; {
		var event struct {
			Type    string `json:"type"`
			Session string `json:"session_id"`
		}
		if events.Decode(&event) != nil {
			return
		}
		if event.Type == "result" {
			turns <- event.Session
		}
	}
}

// Close ends the conversation and waits for the client to exit.
func (c *Chat) Close() { c.stop() }

// Bash plays one Bash call and returns it.
func (c *Chat) Bash(command string) *Call {
	c.home.tb.Helper()
	call := Bash(command)
	c.Play(call)
	return call
}

// Play is one turn of the conversation, in which the model makes the calls in order.
func (c *Chat) Play(calls ...*Call) {
	c.home.tb.Helper()
	c.Ask("", calls...)
}

// Ask is [Chat.Play] with a prompt of the caller's.
func (c *Chat) Ask(prompt string, calls ...*Call) {
	c.home.tb.Helper()
	name := c.model.add(calls, false)
	c.Say(strings.TrimSpace(prompt + "\n" + name))
	for !c.model.finished(name) { // a background command's end makes a turn of its own
		c.awaitTurn()
	}
}

// Say sends the user's exact text, such as "/compact" or "/clear", and waits for the turn to end.
func (c *Chat) Say(text string) {
	c.home.tb.Helper()
	line := JSON(map[string]any{"type": "user", "message": map[string]any{"role": "user", "content": text}})
	_, _ = io.WriteString(c.stdin, line+"\n") // awaitTurn reports a client that has gone
	c.awaitTurn()
}

func (c *Chat) awaitTurn() {
	c.home.tb.Helper()
	select {
	case session, running := <-c.turns:
		if !running {
			c.home.tb.Fatalf("the client exited:\n%s", c.home.Read(c.stderr))
		}
		c.Session = session
	case <-time.After(patience):
		c.home.tb.Fatalf("the turn did not end:\n%s\n%s", c.home.Read(c.stderr), Excerpt(c.Conversation()))
	}
}

// Conversation is all the text that the main agent's model was last sent, hook context included.
func (c *Chat) Conversation() string {
	c.model.mu.Lock()
	defer c.model.mu.Unlock()
	var text strings.Builder
	for _, msg := range c.model.last {
		text.WriteString(msg.Content.String() + "\n")
	}
	return text.String()
}
