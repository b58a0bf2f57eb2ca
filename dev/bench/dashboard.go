package main

import (
	"bufio"
	"io"
	"log"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"strings"
)

// dashboard is a running buildtrim serve.
type dashboard struct {
	cmd *exec.Cmd
	// printed is the address that it printed, with the token.
	printed *url.URL
}

func (b *bench) serve(u user) dashboard {
	cmd := u.command(b.binary, "serve", "--addr", "127.0.0.1:0", "--no-open")
	stdout := bufio.NewReader(must(cmd.StdoutPipe()))
	check(cmd.Start())
	return dashboard{cmd, must(url.Parse(strings.TrimSpace(must(stdout.ReadString('\n')))))}
}

// get reads a page to its end. Any answer but 200 stops the run, a redirection too.
func (d dashboard) get(path string) {
	request := must(http.NewRequest(http.MethodGet, "http://"+d.printed.Host+path, nil))
	request.Header.Set("Authorization", "Bearer "+d.printed.Query().Get("token"))
	response, err := http.DefaultTransport.RoundTrip(request)
	check(err)
	defer response.Body.Close()
	if must(io.Copy(io.Discard, response.Body)); response.StatusCode != http.StatusOK {
		log.Panicf("%s: %s", path, response.Status)
	}
}

// stop ends the server as a user does, and returns the most memory that it held.
func (d dashboard) stop() string {
	check(d.cmd.Process.Signal(os.Interrupt))
	check(d.cmd.Wait())
	return peakMB(d.cmd)
}

// kill is for deferring, so that a failed run leaves no server.
func (d dashboard) kill() { _ = d.cmd.Process.Kill() }
