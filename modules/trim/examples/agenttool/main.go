// Command agenttool is a "run the build" tool for a coding agent. It runs a command, saves its output, and
// prints a JSON object with the digest for the model to read and the Report for the program around it.
//
//	agenttool [-dir DIR] [-timeout 10m] COMMAND [ARG...]
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/buildtrim/buildtrim/modules/trim"
)

// result is the tool's answer.
type result struct {
	Digest string       `json:"digest"`
	Log    string       `json:"log"` // the file that the Report's line numbers refer to
	Report *trim.Report `json:"report"`
}

// run runs a build in dir. A build that fails is a result, and only one that cannot start is an error.
func run(ctx context.Context, dir string, argv []string) (result, error) {
	if len(argv) == 0 {
		return result{}, errors.New("name a command to run")
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return result{}, err
	}
	saved, err := os.CreateTemp("", "build-*.log")
	if err != nil {
		return result{}, err
	}
	defer saved.Close()

	trimmer := trim.New(trim.Options{Argv: argv, Dir: dir})
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Dir = dir
	cmd.Stdout = io.MultiWriter(trimmer, saved)
	cmd.Stderr = cmd.Stdout     // one writer means one pipe, which keeps the lines in order
	cmd.WaitDelay = time.Second // a daemon that the build started may hold that pipe open

	started := time.Now()
	if err := cmd.Run(); cmd.ProcessState == nil {
		return result{}, errors.Join(err, os.Remove(saved.Name()))
	}
	exit := trim.ExitOf(cmd.ProcessState)
	exit.Duration, exit.Interrupted = time.Since(started), exit.Code != 0 && ctx.Err() != nil
	report := trimmer.Finish(exit)
	return result{Digest: report.Digest(trim.DigestOptions{More: saved.Name()}), Log: saved.Name(), Report: report}, nil
}

func main() {
	log.SetFlags(0)
	dir := flag.String("dir", ".", "where to run the command")
	timeout := flag.Duration("timeout", 10*time.Minute, "when to stop it")
	flag.Parse()

	ctx, cancel := context.WithTimeout(context.Background(), *timeout)
	answer, err := run(ctx, *dir, flag.Args())
	cancel()
	if err == nil {
		err = json.NewEncoder(os.Stdout).Encode(answer)
	}
	if err != nil {
		log.Fatal("agenttool: ", err)
	}
}
