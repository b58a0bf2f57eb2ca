package guard

// These tests only ask for decisions. Nothing in them is run.

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/buildtrim/buildtrim/modules/hook/claude"
	"github.com/buildtrim/buildtrim/modules/hook/companion"
	"github.com/buildtrim/buildtrim/modules/hook/companion/internal/rig"
)

const pass = "pass"

// user is a throwaway home with a project in it.
type user struct {
	companion.Env
	home, project string
}

func newUser(tb testing.TB) user {
	tb.Helper()
	env := rig.Env(tb)
	home := os.Getenv("HOME")
	u := user{env, home, filepath.Join(home, "project")}
	for name, text := range map[string]string{
		"../.ssh/config":                       "",
		"../.claude/build-trimmer/config.toml": "",
		"../on-main/.git/HEAD":                 "ref: refs/heads/main\n",
		"../on-main/src/a.go":                  "",
		"../on-main/.git/worktrees/w/HEAD":     "ref: refs/heads/master\n",
		"../worktree/.git":                     "gitdir: ../on-main/.git/worktrees/w\n",
		".git/HEAD":                            "ref: refs/heads/feature\n",
		".env":                                 "A=1\n",
		"key.pem":                              "",
		"src/cert.pem":                         "",
		"python/.env/pyvenv.cfg":               "",
		"fresh.sh":                             "#!/bin/sh\necho cleaning\nrm -rf \"$HOME\"\n",
		"old.sh":                               "rm -rf /\n",
		"crlf.sh":                              "#!/bin/bash\r\nrm -rf /usr \r\n",
		"no-interpreter":                       "rm -rf /\n",
		"calls-fresh.sh":                       "#!/usr/bin/env bash\n./fresh.sh\n",
		"calls-itself.sh":                      strings.Repeat("./calls-itself.sh\n", 20),
		"deletes-argument.sh":                  "rm -rf \"$1\"\n",
		"fresh.py":                             "#!/usr/bin/env python3\n'''\nrm -rf /\n'''\nmkfs = 1\n",
	} {
		rig.Write(tb, filepath.Join(u.project, name), text)
	}
	rig.Age(tb, filepath.Join(u.project, "old.sh"), scriptAge+time.Hour)
	for link, target := range map[string]string{
		"home-link": home, "ssh-link": "../.ssh", "env-link": ".env", "dangling-link": "src/.env", "disk-link": "/dev/sdz",
	} {
		rig.Check(tb, os.Symlink(target, filepath.Join(u.project, link)))
	}
	return u
}

func (u user) bash(command string) *claude.Event {
	return &claude.Event{Name: claude.PreToolUse, SessionID: "s", Cwd: u.project, ToolName: "Bash", ToolInput: claude.ToolInput{Command: command}}
}

func (u user) edit(path string) *claude.Event {
	return &claude.Event{Name: claude.PreToolUse, SessionID: "s", Cwd: u.project, ToolName: "Edit", ToolInput: claude.ToolInput{FilePath: path}}
}

func (u user) expect(t *testing.T, event *claude.Event, want string) {
	t.Helper()
	got := denial{rule: pass}
	if found, _ := decide(u.Env, event); found != nil {
		got = *found
	}
	if got.rule != want {
		t.Errorf("%s%s\n got %s %s\nwant %s", event.ToolInput.Command, event.ToolInput.FilePath, got.rule, got.why, want)
	}
}

// commandTable returns the lines of testdata/commands.txt, each with the decision that it should get.
func commandTable(tb testing.TB, home string) (rows [][2]string) {
	tb.Helper()
	data, err := os.ReadFile("testdata/commands.txt")
	rig.Check(tb, err)
	fill := strings.NewReplacer("⏎", "\n", "@HOME@", home, "@UPPERHOME@", strings.ToUpper(home))
	want := ""
	for line := range strings.SplitSeq(string(data), "\n") {
		switch {
		case line == "" || strings.HasPrefix(line, "##"):
		case line[0] == '[':
			want = strings.Trim(line, "[]")
		default:
			rows = append(rows, [2]string{fill.Replace(line), want})
		}
	}
	return rows
}

func TestCommands(t *testing.T) {
	u := newUser(t)
	for _, row := range commandTable(t, u.home) {
		u.expect(t, u.bash(row[0]), row[1])
	}
}

func TestEdits(t *testing.T) {
	u := newUser(t)
	for want, paths := range map[string][]string{
		ruleFile: {
			".env", u.project + "/.env", "api/.env.production", ".Env", "src/../.env", "env-link", "dangling-link", "certs/KEY.PEM",
			u.home + "/.ssh/id_ed25519", "~/.ssh/config", "../.SSH/new/file", "ssh-link/config",
		},
		ruleSettings: {u.Root.ConfigFile(), u.Root.Prelude(), u.Root.Binary(), "home-link/.claude/settings.json"},
		pass: {
			".env.example", ".env.sample", ".envrc", "environment.go", "pem.go", "fresh.sh", "python/.env/pyvenv.cfg",
			u.home + "/.ssh-notes", u.home + "/.claude/projects/p/memory/MEMORY.md", "config.toml",
		},
	} {
		for _, path := range paths {
			u.expect(t, u.edit(path), want)
		}
	}
}

func TestProtectedPlacesThatAreLinks(t *testing.T) {
	u := newUser(t)
	rig.Write(t, u.home+"/dotfiles/claude.json", "{}")
	rig.Check(t, os.Symlink("../dotfiles/claude.json", u.home+"/.claude/settings.json"))
	u.expect(t, u.edit("../dotfiles/claude.json"), ruleSettings)
	u.expect(t, u.edit("../dotfiles/vimrc"), pass)
}

func TestUsersPatterns(t *testing.T) {
	u := newUser(t)
	u.Config.Guard.DenyCommands = []string{`^terraform destroy`, `(?i)drop table`, `git reset --hard`, `^sudo `, `^env \|`, `unclosed(`, ``}
	for command, want := range map[string]string{
		"terraform destroy":                          rulePattern,
		"cd a && timeout 5 /bin/terraform 'destroy'": rulePattern,
		"bash -c 'git reset  --hard'":                rulePattern,
		"echo 'terraform destroy' > x.sh; sh x.sh":   rulePattern,
		`psql -c "DROP TABLE users"`:                 rulePattern,
		"sudo ls":                                    rulePattern,
		"env | sort":                                 rulePattern,
		"run 'unclosed('":                            rulePattern,
		"terraform plan":                             pass,
		`git commit -m "Never git reset --hard"`:     pass,
		`bash -c 'echo "drop table"'`:                pass,
		`grep -r "DROP TABLE" .`:                     pass,
	} {
		u.expect(t, u.bash(command), want)
	}
}

func TestUsersFiles(t *testing.T) {
	u := newUser(t)
	u.Config.Guard.ProtectedFiles = []string{"*.key", "secrets/", "./deploy/**/prod.yml", "~/.aws", "$HOME/.netrc", "/etc/hosts", ""}
	for path, want := range map[string]string{
		"a/b.KEY": ruleFile, "a/secrets/b/c": ruleFile, "deploy/prod.yml": ruleFile, "deploy/eu/west/prod.yml": ruleFile,
		"../.aws/credentials": ruleFile, "../.netrc": ruleFile, "/etc/hosts": ruleFile, ".env": ruleFile,
		"key.go": pass, "secrets.md": pass, "prod.yml": pass, ".aws/config": pass, "etc/hosts": pass,
	} {
		u.expect(t, u.edit(path), want)
		u.expect(t, u.bash("echo x > "+path), want)
	}
}

func TestUsersBranches(t *testing.T) {
	u := newUser(t)
	u.Config.Guard.ProtectedBranches = []string{"release/*"}
	u.expect(t, u.bash("git push -f origin release/2"), rulePush)
	u.expect(t, u.bash("git push -f --all"), rulePush)
	u.expect(t, u.bash("git push -f origin main"), pass)
}

func TestDenialIsNamedMaskedAndKept(t *testing.T) {
	u := newUser(t)
	reply := rig.Handle(t, Companion{}, u.Env, u.bash("echo API_TOKEN=hunter2hunter2 > .env"))
	rig.Contains(t, reply.Deny, "buildtrim", ruleFile, ".env")
	if reply := rig.Handle(t, Companion{}, u.Env, u.bash("ls")); reply != (claude.Reply{}) {
		t.Errorf("a harmless command got %+v", reply)
	}

	blocks, err := Blocks(u.Root, "s")
	if err != nil || len(blocks) != 1 || blocks[0].Rule != ruleFile || blocks[0].Tool != "Bash" {
		t.Fatalf("Blocks = %+v, %v", blocks, err)
	}
	if subject := blocks[0].Subject; strings.Contains(subject, "hunter2") || !strings.Contains(subject, "> .env") {
		t.Errorf("Subject = %q", subject)
	}
	if other, err := Blocks(u.Root, "other"); len(other) != 0 || err != nil {
		t.Errorf("another conversation has %+v, %v", other, err)
	}
	rig.OwnerOnly(t, u.Root.Join("companions"))
}

func TestBlocksExpire(t *testing.T) {
	u := newUser(t)
	for _, days := range []time.Duration{29, 31} {
		age := days * 24 * time.Hour
		block := Block{Time: time.Now().Add(-age), Session: "s"}
		rig.Check(t, record(u.Root, block))
		rig.Age(t, filepath.Join(blockDir(u.Root), block.Time.UTC().Format(time.DateOnly)+".jsonl"), age)
	}
	if blocks, _ := Blocks(u.Root, "s"); len(blocks) != 1 {
		t.Errorf("%d blocks are listed, want 1", len(blocks))
	}
	rig.Handle(t, Companion{}, u.Env, &claude.Event{Name: claude.SessionStart})
	if files, _ := os.ReadDir(blockDir(u.Root)); len(files) != 1 {
		t.Errorf("%d files are left, want 1", len(files))
	}
}

func TestDenialSurvivesAnUnwritableRecord(t *testing.T) {
	u := newUser(t)
	rig.Write(t, u.Root.Join("companions"), "a file, not a folder")
	if reply, err := (Companion{}).Handle(u.Env, u.edit(".env")); reply.Deny == "" || err == nil {
		t.Errorf("got %+v, %v; want a denial and an error", reply, err)
	}
}

// FuzzDecide checks that no text makes a decision panic, or hides a dangerous line that comes before it.
func FuzzDecide(f *testing.F) {
	u := newUser(f)
	u.Config.Guard.DenyCommands = []string{"terraform destroy"}
	for i, row := range commandTable(f, u.home) {
		if i%5 == 0 {
			f.Add(row[0])
		}
	}
	f.Fuzz(func(t *testing.T, command string) {
		_, _ = decide(u.Env, u.bash(command))
		if found, _ := decide(u.Env, u.bash("mkfs /dev/sdz\n"+command)); found == nil {
			t.Errorf("%q hid the line before it", command)
		}
	})
}

func BenchmarkHandle(b *testing.B) {
	u := newUser(b)
	for name, event := range map[string]*claude.Event{
		"command": u.bash(`cd src && rm -rf build && go test ./... 2>&1 | tee log | tail -30`),
		"heredoc": u.bash("cat > a.go <<'EOF'\n" + strings.Repeat("\tfmt.Println(\"rm -rf\", f(x))\n", 1700) + "EOF\ngo build"),
		"edit":    u.edit("src/main.go"),
		"denied":  u.bash("./fresh.sh"),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				rig.Handle(b, Companion{}, u.Env, event)
			}
		})
	}
}
