// Command bench times the built binary beside grep, its peers and an empty Go program, and prints Markdown
// tables. Everything happens in a throwaway home. docs/benchmarks.md gives the method and the last figures.
//
//	go run ./bench [-corpus DIR] [SECTION...]
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

var sections = []struct {
	name string
	run  func(*bench)
}{
	{"trim", (*bench).trimming},
	{"limits", (*bench).limits},
	{"overhead", (*bench).overhead},
	{"history", (*bench).history},
	{"companions", (*bench).companions},
}

// bench is the binary under test and the place where it runs.
type bench struct {
	repo, corpus, dir string
	binary            string
}

func main() {
	log.SetFlags(0)
	corpus := flag.String("corpus", "", "a folder of logs named build.log.gz; the default is the trimmer's test data")
	flag.Parse()
	b := &bench{repo: must(filepath.Abs("..")), corpus: *corpus, dir: must(os.MkdirTemp("", "buildtrim-bench-"))}
	defer os.RemoveAll(b.dir) // A failed step panics, so this runs then too.
	if b.corpus == "" {
		b.corpus = filepath.Join(b.repo, "modules", "trim", "testdata")
	}
	b.binary = b.build("buildtrim", "./cmd/buildtrim")
	for _, section := range sections {
		if flag.NArg() == 0 || slices.Contains(flag.Args(), section.name) {
			section.run(b)
		}
	}
}

// build compiles a package of the workspace as a release does, and returns the program's path.
func (b *bench) build(name, pkg string) string {
	out := filepath.Join(b.dir, name)
	cmd := exec.Command("go", "build", "-o", out, pkg)
	cmd.Dir, cmd.Env, cmd.Stderr = b.repo, append(os.Environ(), "GOWORK=", "CGO_ENABLED=0"), os.Stderr
	check(cmd.Run())
	return out
}

// user is a throwaway home with a project folder.
type user struct{ home, config, project, tools string }

// newUser makes a home whose history holds that many builds.
func (b *bench) newUser(builds int) user {
	home := must(os.MkdirTemp(b.dir, "home-"))
	u := user{home, filepath.Join(home, ".claude"), filepath.Join(home, "project"), filepath.Join(home, "tools")}
	for _, dir := range []string{u.config, u.project, u.tools} {
		check(os.Mkdir(dir, 0o700))
	}
	if builds > 0 {
		check(u.command(b.build("fill", "./modules/hook/history/historytest/fill"), "-n", fmt.Sprint(builds), u.config).Run())
	}
	return u
}

func (u user) command(argv ...string) *exec.Cmd {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir = u.project
	cmd.Env = []string{
		"HOME=" + u.home, "CLAUDE_CONFIG_DIR=" + u.config, "PATH=" + u.tools + ":" + os.Getenv("PATH"), "LC_ALL=C",
		"CLAUDE_CODE_SESSION_ID=bench", "CLAUDE_ENV_FILE=" + filepath.Join(u.home, "env.sh"),
	}
	return cmd
}

func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
