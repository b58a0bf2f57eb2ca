package shell

import (
	"slices"
	"strings"
)

// grammar lists the options with which a wrapper still starts a command. Look-ups such as `command -v` are
// left out on purpose: any other option makes the wrapper an ordinary command.
type grammar struct {
	flags    string // options without a value, between spaces
	valued   string // options with one
	chdir    string // those of them whose value is the command's directory
	operands int    // words between the options and the command
	assigns  bool   // NAME=value may come before the command
	numeric  bool   // -10 is an option
}

// grammarOf covers both the GNU and the BSD form of each wrapper.
func grammarOf(name string) (grammar, bool) {
	switch name {
	case "env":
		return grammar{
			flags:  "- -i -v --ignore-environment --debug --default-signal --ignore-signal --block-signal",
			valued: "-u -C -P -a --unset --chdir --argv0", chdir: "-C --chdir", assigns: true,
		}, true
	case "time", "gtime":
		return grammar{flags: "-a -h -l -p -q -v --append --portability --quiet --verbose", valued: "-f -o --format --output"}, true
	case "timeout", "gtimeout":
		return grammar{
			flags:  "-f -p -v --foreground --preserve-status --verbose",
			valued: "-k -s --kill-after --signal", operands: 1,
		}, true
	case "nice":
		return grammar{valued: "-n --adjustment", numeric: true}, true
	case "nohup":
		return grammar{}, true
	case "stdbuf", "gstdbuf":
		return grammar{valued: "-i -o -e --input --output --error"}, true
	case "caffeinate":
		return grammar{flags: "-d -i -m -s -u", valued: "-t -w"}, true
	case "arch":
		return grammar{flags: "-32 -64 -c -arm64 -arm64e -i386 -x86_64 -x86_64h --arm64 --x86_64", valued: "-arch -d -e"}, true
	case "xcrun":
		return grammar{
			flags:  "-k -l -n -r -v -kill-cache -log -no-cache -run -verbose --kill-cache --log --no-cache --run --verbose",
			valued: "-sdk -toolchain --sdk --toolchain",
		}, true
	case "command":
		return grammar{flags: "-p"}, true
	case "exec":
		return grammar{flags: "-c -l", valued: "-a"}, true
	case "sudo":
		return grammar{
			flags: "-A -B -E -H -N -P -S -b -i -k -n -s --askpass --background --bell --login --no-update --non-interactive " +
				"--preserve-env --preserve-groups --reset-timestamp --set-home --shell --stdin",
			valued: "-C -D -R -T -g -p -r -t -u --chdir --chroot --close-from --command-timeout --group --host --prompt " +
				"--role --type --user",
			chdir: "-D --chdir", assigns: true,
		}, true
	}
	return grammar{}, false
}

// Unwrap sees through the wrappers in front of an argv that a shell has already expanded. The result's Argv
// is the end of argv, and its Wrappers are the words before that.
func Unwrap(argv []string) Command {
	words := make([]word, len(argv))
	for i, arg := range argv {
		words[i].text = arg
	}
	c := Command{Stages: 1}
	c.unwrap(words, directory{})
	return c
}

// unwrap sets the command from its words, and returns where it runs if it is started in dir.
func (c *Command) unwrap(words []word, dir directory) directory {
	argv := texts(words)
	c.Wrappers = slices.Clip(c.Wrappers)
	for len(words) > 0 {
		p, ok := readPrefix(words, dir)
		if !ok {
			break
		}
		c.Wrappers = append(c.Wrappers, Wrapper{Argv: argv[:p.length:p.length]})
		c.Env = append(c.Env, p.env...)
		words, argv, dir = words[p.length:], argv[p.length:], p.dir
	}
	c.Argv, c.Dynamic = argv, make([]bool, len(words))
	for i, w := range words {
		c.Dynamic[i] = w.expansions > 0
	}
	c.Dir, c.DirKnown = dir.path, !dir.unknown
	return dir
}

// prefix is the part of a command that belongs to its first wrapper.
type prefix struct {
	length int
	env    []string
	dir    directory
}

func readPrefix(words []word, dir directory) (prefix, bool) {
	name := baseName(words[0].text)
	g, ok := grammarOf(name)
	if !ok {
		return prefix{}, false
	}
	p := prefix{dir: dir}
	rest := words[1:]
	for len(rest) > 0 && strings.HasPrefix(rest[0].text, "-") {
		if rest[0].text == "--" {
			rest = rest[1:]
			break
		}
		option, value, used := g.option(rest)
		switch {
		case used == 0:
			return prefix{}, false
		case listed(g.chdir, option):
			p.dir = dir.enter(value)
		case name == "arch" && option == "-e":
			p.env = append(p.env, value.text)
		}
		rest = rest[used:]
	}
	for g.assigns && len(rest) > 0 && strings.Contains(rest[0].text, "=") {
		p.env, rest = append(p.env, rest[0].text), rest[1:]
	}
	p.length = len(words) - len(rest) + g.operands
	return p, p.length < len(words)
}

// option reads the option that words start with. It returns how many words that took: 0 if it is unknown.
func (g grammar) option(words []word) (name string, value word, used int) {
	text := words[0].text
	attached := func(value string) word { return word{text: value, expansions: words[0].expansions} }
	if listed(g.flags, text) || g.numeric && strings.Trim(text, "-+0123456789") == "" {
		return text, word{}, 1
	}
	if long, value, ok := strings.Cut(text, "="); ok && len(long) > 2 && (listed(g.valued, long) || listed(g.flags, long)) {
		return long, attached(value), 1
	}
	name = text
	if !listed(g.valued, text) { // a cluster such as -dims or -n10
		letters := text[1:]
		for letters != "" && listed(g.flags, "-"+letters[:1]) {
			letters = letters[1:]
		}
		if letters == "" {
			return text, word{}, 1
		}
		if name = "-" + letters[:1]; !listed(g.valued, name) {
			return "", word{}, 0
		}
		if len(letters) > 1 {
			return name, attached(letters[1:]), 1
		}
	}
	if len(words) < 2 {
		return "", word{}, 0
	}
	return name, words[1], 2
}

func listed(list, option string) bool {
	for entry := range strings.FieldsSeq(list) {
		if entry == option {
			return true
		}
	}
	return false
}

func baseName(program string) string { return program[strings.LastIndexByte(program, '/')+1:] }

// Script returns the script of bash -c, sh -c or zsh -c, whatever other options come with it. It reports false
// for any other argv, and for one that only checks the script's syntax.
func Script(argv []string) (string, bool) {
	if len(argv) == 0 || !listed("bash sh zsh", baseName(argv[0])) {
		return "", false
	}
	command := false
	i := 1
	for ; i < len(argv) && (strings.HasPrefix(argv[i], "-") || strings.HasPrefix(argv[i], "+")); i++ {
		arg := argv[i]
		if arg == "-" || arg == "--" {
			i++
			break
		}
		switch {
		case listed("--rcfile --init-file --emulate", arg):
			i++
		case listed("--help --version", arg):
			return "", false
		case strings.HasPrefix(arg, "--"):
		case arg[0] == '-' && strings.Contains(arg, "n"):
			return "", false
		default:
			command = command || strings.Contains(arg, "c")
			i += strings.Count(arg, "o") + strings.Count(arg, "O") // each takes the name of an option
		}
	}
	if !command || i >= len(argv) {
		return "", false
	}
	return argv[i], true
}
