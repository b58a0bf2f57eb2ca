package guard

import (
	"path/filepath"
	"slices"
	"strings"
)

// checkEdits checks the files that common programs write, move or delete.
func (c *checker) checkEdits(k call) {
	words := k.argv[1:]
	switch k.name {
	case "rm", "grm", "unlink":
		c.each(parseArgs(words, "").operands, k, c.remove)
	case "shred", "truncate", "sponge", "vi", "vim", "nvim", "ex", "ed", "nano", "emacs":
		c.each(parseArgs(words, "-r --reference").operands, k, c.write)
	case "tee":
		a := parseArgs(words, "")
		c.each(a.operands, k, func(path string) {
			c.write(path)
			c.store(path, k.input, a.has("-a --append"))
		})
	case "sed", "gsed":
		c.each(inPlace(words, "-e --expression -f --file", "-i -I --in-place"), k, c.write)
	case "perl", "ruby":
		c.each(inPlace(words, "-e -E -I -M", "-i"), k, c.write)
	case "cp", "mv", "ln", "install", "rsync", "scp", "ditto":
		c.checkCopy(k)
	case "curl", "wget":
		c.each(savedFiles(k), k, func(path string) {
			c.write(path)
			c.store(path, downloaded, false)
		})
	case "openssl":
		for i := 1; i < len(words); i++ {
			if among(words[i-1], "-out -keyout") {
				c.write(c.locate(words[i], k.dir))
			}
		}
	}
}

// each checks the files that words name. A bare * is about a folder, whatever happens to be in it.
func (c *checker) each(words []string, k call, check func(path string)) {
	for _, word := range words {
		path := c.locate(word, k.dir)
		if filepath.Base(path) == "*" && !c.holdsGuarded(resolve(filepath.Dir(path))) {
			check(path)
			continue
		}
		for _, match := range matches(path) {
			check(match)
		}
	}
}

// inPlace returns the files that a stream editor changes. scripted lists the options that give its script.
func inPlace(words []string, scripted, inPlace string) []string {
	words = slices.Clone(words)
	for i, word := range words {
		if flags, _, suffix := strings.Cut(word, "i."); suffix && strings.HasPrefix(word, "-") && word[1] != '-' {
			words[i] = flags + "i" // the suffix of a backup is no cluster of options
		}
	}
	a := parseArgs(words, scripted)
	files := slices.DeleteFunc(a.operands, func(word string) bool { return word == "" }) // BSD's -i ''
	switch {
	case !a.has(inPlace) || len(files) == 0:
		return nil
	case a.has(scripted):
		return files
	}
	return files[1:]
}

// savedFiles returns where curl or wget puts its download.
func savedFiles(k call) []string {
	named := "-o --output"
	if k.name == "wget" {
		named = "-O --output-document"
	}
	a := parseArgs(k.argv[1:], named+" -H -X -d -u -A")
	files := a.values(named)
	if len(files) == 0 && (k.name == "wget" || a.has("-O --remote-name")) {
		for _, url := range a.operands {
			files = append(files, filepath.Base(url))
		}
	}
	return files
}

func (c *checker) checkCopy(k call) {
	const target = "-t --target-directory"
	valued := target + " -m --mode -S --suffix"
	if k.name == "rsync" || k.name == "scp" {
		valued = "-e -i -o --exclude --include"
	}
	a := parseArgs(k.argv[1:], valued)
	sources, destinations := a.operands, slices.DeleteFunc(a.values(target), func(dir string) bool { return dir == "" })
	switch last := len(sources) - 1; {
	case len(destinations) > 0:
	case last > 0:
		sources, destinations = sources[:last], sources[last:]
	case k.name == "ln":
		destinations = []string{"."}
	default:
		return
	}
	if host, _, remote := strings.Cut(destinations[0], ":"); remote && !strings.Contains(host, "/") && among(k.name, "rsync scp") {
		return
	}
	destination := c.locate(destinations[0], k.dir)
	intoFolder := strings.HasSuffix(destination, "/") || len(sources) > 1 || isDir(destination)
	c.each(sources, k, func(source string) {
		path := destination
		if intoFolder {
			path += "/" + filepath.Base(source)
		}
		c.write(path)
		if k.name == "mv" {
			c.remove(source)
		}
		if !isPattern(source) && len(sources) == 1 {
			c.store(path, c.read(source), false)
		}
	})
}

// write checks a change to the content of the file at path.
func (c *checker) write(path string) {
	if path == "/dev/null" {
		return
	}
	c.checkDisk(path)
	c.protect(filepath.Clean(path))
	c.protect(resolve(path))
}

// remove checks that path may be deleted or moved away.
func (c *checker) remove(path string) {
	entry := resolveEntry(path)
	c.protect(filepath.Clean(path))
	c.protect(entry)
	for _, g := range c.guarded() {
		if within(g.path, entry) && isDir(entry) {
			c.deny(g.rule, "it removes %s, which holds %s", entry, g.path)
		}
	}
}

// protect denies a change to path if that is protected.
func (c *checker) protect(path string) {
	for _, g := range c.guarded() {
		if within(path, g.path) {
			c.deny(g.rule, "it changes %s, %s", path, g.what)
		}
	}
	if isSecret(filepath.Base(path)) && !isDir(path) { // a folder .env is a Python environment
		c.deny(ruleFile, "it changes %s, a file of secrets", path)
	}
	for _, glob := range c.Config.Guard.ProtectedFiles {
		if c.covers(glob, path) {
			c.deny(ruleFile, "it changes %s, which matches %q in guard.protected_files", path, glob)
		}
	}
}

// isSecret knows *.pem, .env and the likes of .env.local, but not the templates that are committed beside them.
func isSecret(name string) bool {
	name = strings.ToLower(name)
	if name == ".env" || name == ".env*" || strings.HasSuffix(name, ".pem") {
		return true
	}
	return strings.HasPrefix(name, ".env.") && !anyAmong(strings.Split(name, "."), "example sample template tpl dist defaults schema")
}

// place is a file or folder that is protected wherever the agent works.
type place struct{ path, rule, what string }

// guarded returns the places, each under its own name and with its links followed.
func (c *checker) guarded() []place {
	if c.places == nil {
		const own = "one of buildtrim's own files"
		for _, p := range []place{
			{filepath.Join(c.home, ".ssh"), ruleFile, "among the user's SSH keys and settings"},
			{c.Root.ConfigFile(), ruleSettings, own},
			{c.Root.Prelude(), ruleSettings, own},
			{filepath.Dir(c.Root.Binary()), ruleSettings, own},
			{blockDir(c.Root), ruleSettings, own},
			{filepath.Join(c.Root.ClaudeDir(), "settings.json"), ruleSettings, "which holds buildtrim's hooks"},
		} {
			c.places = append(c.places, p, place{resolve(p.path), p.rule, p.what})
		}
	}
	return c.places
}

func (c *checker) holdsGuarded(dir string) bool {
	return slices.ContainsFunc(c.guarded(), func(p place) bool { return within(p.path, dir) })
}

// checkOwnCommand denies the commands by which buildtrim edits its settings. enable can only add to the guard.
func (c *checker) checkOwnCommand(k call) {
	a := parseArgs(k.argv[1:], "")
	words := a.operands
	switch {
	case len(words) == 0:
	case words[0] == "run":
		c.launch(parseLeading(k.argv[2:], "").operands, k)
	case a.has("-h --help"):
	case among(words[0], "disable uninstall"), words[0] == "config" && len(words) > 1 && among(words[1], "set unset reset edit"):
		c.deny(ruleSettings, "it changes buildtrim's own settings")
	}
}
