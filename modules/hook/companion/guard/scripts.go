package guard

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/buildtrim/buildtrim/modules/shell"
)

const (
	// downloaded stands for the text of a download, wherever that flows.
	downloaded = "\x00download\x00"

	// A script on disk is read if it is this new and this small. Others are not ones that the agent just wrote.
	scriptAge  = 24 * time.Hour
	scriptSize = 128 << 10

	shells = "sh bash zsh dash ash ksh mksh fish csh tcsh"
)

// follow checks whatever a command hands to a shell or starts, and returns what that prints.
func (c *checker) follow(k call) string {
	words := k.argv[1:]
	switch {
	case among(k.name, shells):
		return c.interpreter(k)
	case among(k.name, "source .") && len(words) > 0:
		return c.run(c.content(words[0], k), k.dir)
	case k.name == "su":
		if scripts := parseArgs(words, "-c --command -s --shell").values("-c --command"); len(scripts) > 0 {
			return c.run(scripts[0], k.dir)
		}
		return c.run(k.input, k.dir)
	case among(k.name, "sudo doas"): // with a command, sudo is here only if it has an option that the splitter does not know
		a := parseLeading(words, "-u -g -C")
		if len(a.operands) == 0 && a.has("-s -i --shell --login") {
			return c.run(k.input, k.dir)
		}
		return c.launch(a.operands, k)
	case among(k.name, "busybox builtin setsid ionice"):
		return c.launch(parseLeading(words, "-c -n").operands, k)
	case k.name == "xargs":
		argv := parseLeading(words, "-I -J -L -n -P -s -d -a -E").operands
		operands := strings.Fields(k.input)
		k.input = ""
		if len(argv) > 0 {
			return c.launch(slices.Concat(argv, operands), k)
		}
	case strings.Contains(k.argv[0], "/"):
		if text := c.content(k.argv[0], k); isShellScript(k.name, text) {
			return c.script(text, words, k.dir)
		}
	}
	return ""
}

// interpreter checks what a shell is given to run.
func (c *checker) interpreter(k call) string {
	if _, listed := shell.Script(k.argv); listed {
		return "" // the splitter lists those commands itself
	}
	a := parseLeading(k.argv[1:], "-o -O --rcfile --init-file")
	switch {
	case a.has("-n --version --help"):
		return ""
	case len(a.operands) == 0 || a.has("-s"):
		return c.script(k.input, a.operands, k.dir)
	case a.has("-c"):
		return c.run(a.operands[0], k.dir)
	}
	return c.script(c.content(a.operands[0], k), a.operands[1:], k.dir)
}

// script checks text that a shell of its own runs with these arguments.
func (c *checker) script(text string, arguments []string, dir string) string {
	if slices.Contains(c.scripts, text) {
		return "" // it calls itself
	}
	vars, scripts := c.vars, c.scripts
	defer func() { c.vars, c.scripts = vars, scripts }()
	c.vars, c.scripts = maps.Clone(vars), append(scripts, text)
	for i, argument := range arguments {
		c.vars[strconv.Itoa(i+1)] = argument
	}
	return c.run(text, dir)
}

// isShellScript reports whether running a file starts a shell on it.
func isShellScript(name, text string) bool {
	if strings.Contains(text, downloaded) {
		return strings.HasSuffix(name, ".sh")
	}
	first, _, _ := strings.Cut(text, "\n")
	interpreter, ok := strings.CutPrefix(first, "#!")
	if !ok {
		return !strings.Contains(text, "\x00")
	}
	return slices.ContainsFunc(strings.Fields(interpreter), func(word string) bool { return among(filepath.Base(word), shells) })
}

// content returns what a command reads from the file that word names, or "" if that is not known.
func (c *checker) content(word string, k call) string {
	if among(word, "- /dev/stdin /dev/fd/0") {
		return k.input
	}
	if inner, ok := substitution(word); ok {
		return c.run(inner, k.dir)
	}
	return c.read(c.locate(word, k.dir))
}

func (c *checker) read(path string) string {
	if text, ok := c.written[filepath.Clean(path)]; ok {
		return text
	}
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() == 0 || info.Size() > scriptSize || time.Since(info.ModTime()) > scriptAge {
		return ""
	}
	data, _ := os.ReadFile(path) // what guard cannot read, the shell cannot
	return string(data)
}

// store takes note of what a command writes to a file.
func (c *checker) store(path, text string, appending bool) {
	if appending {
		text = extend(c.read(path), text)
	}
	c.written[filepath.Clean(path)] = text
}

// extend appends to text until it is longer than any script that is read.
func extend(text, more string) string {
	if len(text) > scriptSize {
		return text
	}
	return text + more
}

// output returns what a command prints, where that is known.
func (c *checker) output(k call) string {
	words := k.argv[1:]
	switch k.name {
	case "curl", "wget", "fetch", "http", "https", "xh":
		return downloaded
	case "echo":
		for len(words) > 0 && among(words[0], "-e -n -en -ne -E") {
			words = words[1:]
		}
		return strings.ReplaceAll(strings.Join(words, " "), `\n`, "\n") + "\n"
	case "printf":
		return printf(parseLeading(words, "").operands)
	case "which":
		return strings.Join(words, " ")
	case "tee":
		return k.input
	case "cat":
		files := parseArgs(words, "").operands
		if len(files) == 0 {
			return k.input
		}
		text := ""
		for _, file := range files {
			text = extend(text, c.content(file, k))
		}
		return text
	}
	if strings.Contains(k.input, downloaded) { // unpacked or filtered, it is a download still
		return downloaded
	}
	return ""
}

// printf knows %s and \n, which is what scripts are written with.
func printf(words []string) string {
	if len(words) == 0 {
		return ""
	}
	format, values := strings.ReplaceAll(words[0], `\n`, "\n"), words[1:]
	if !strings.Contains(format, "%s") {
		return format
	}
	var text strings.Builder
	for len(values) > 0 && text.Len() < scriptSize {
		for i, literal := range strings.Split(format, "%s") {
			if i > 0 && len(values) > 0 {
				text.WriteString(values[0])
				values = values[1:]
			}
			text.WriteString(literal)
		}
	}
	return text.String()
}

// redirectedInput returns what a command reads once its redirections apply.
func (c *checker) redirectedInput(redirects []shell.Redirect, k call) string {
	for _, r := range redirects {
		switch {
		case r.Fd != 0 || r.Inherited && k.input != "": // a pipe inside a group comes before the group's own input
		case r.Op == "<":
			k.input = c.content(c.expand(r.Target, k.dir), k)
		case r.Op == "<<<":
			k.input = r.Target + "\n"
		case r.Op == "<<" || r.Op == "<<-":
			k.input = r.Body
		}
	}
	return k.input
}

// redirectOutput checks the files that a command's redirections write, and reports whether its output went to one.
func (c *checker) redirectOutput(redirects []shell.Redirect, dir, output string) (redirected bool) {
	for _, r := range redirects {
		if !strings.Contains(r.Op, ">") || r.Op == ">&" && strings.Trim(r.Target, "0123456789-") == "" {
			continue
		}
		path := c.locate(c.expand(r.Target, dir), dir)
		c.write(path)
		if r.Fd == 1 && path != "/dev/stdout" {
			c.store(path, output, r.Inherited || strings.Contains(r.Op, ">>"))
			redirected = true
		}
	}
	return redirected
}
