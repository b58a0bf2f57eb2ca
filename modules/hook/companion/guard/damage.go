package guard

import (
	"path/filepath"
	"slices"
	"strings"
)

// checkDamage applies the rules for commands that wreck a disk or a tree of files.
func (c *checker) checkDamage(k call) {
	words := k.argv[1:]
	switch {
	case k.name == "rm" || k.name == "grm":
		if a := parseArgs(words, ""); a.has("-r -R --recursive") {
			for _, operand := range a.operands {
				c.deleteTree(c.locate(operand, k.dir))
			}
		}
	case k.name == "find":
		c.checkFind(k)
	case k.name == "chmod":
		if a := parseArgs(words, ""); a.has("-R --recursive") && len(a.operands) > 0 && opensToAll(a.operands[0]) {
			c.deny(ruleChmod, "it lets anyone change a whole tree of files")
		}
	case k.name == "dd":
		for _, word := range words {
			if file, ok := strings.CutPrefix(word, "of="); ok {
				c.checkDd(c.locate(file, k.dir))
			}
		}
	case formats(k):
		c.deny(ruleMkfs, "it formats a disk")
	}
}

// deleteTree checks the deletion of path with all below it.
func (c *checker) deleteTree(path string) {
	for isEverything(filepath.Base(path)) { // emptying a folder is as bad as deleting it
		path, _ = filepath.Split(strings.TrimRight(path, "/"))
	}
	for _, match := range matches(path) {
		for _, target := range []string{filepath.Clean(match), resolveEntry(match)} {
			if what := c.vital(target); what != "" {
				c.deny(ruleDelete, "it deletes %s, %s, or all that is in it", target, what)
			}
		}
	}
}

// isEverything reports whether a glob takes all of a folder, or all of its dot files.
func isEverything(name string) bool {
	return among(name, "* ** .* *.* ?* .?* .??* ..?* .[!.]* .[^.]* *(D)")
}

// vital says what a folder is, if it is one that must not be deleted.
func (c *checker) vital(path string) string {
	parent := strings.ToLower(filepath.Dir(path))
	topLevel := parent == "/" || parent == "/private" // where macOS keeps /etc, /tmp and /var
	switch {
	case path == "/":
		return "the root"
	case isPattern(filepath.Base(path)):
		return ""
	case strings.EqualFold(path, c.home), strings.EqualFold(path, resolve(c.home)), among(parent, "/home /users"):
		return "a home folder"
	case topLevel && !isFile(path):
		return "a top-level folder"
	case within(c.home, path), within(resolve(c.home), path):
		return "which holds the home folder"
	}
	return ""
}

// checkFind checks the commands that find starts, and a deletion that no name, age or size narrows.
func (c *checker) checkFind(k call) {
	words := k.argv[1:]
	for len(words) > 0 && among(words[0], "-H -L -P -E -x") {
		words = words[1:]
	}
	end := slices.IndexFunc(words, func(word string) bool { return strings.HasPrefix(word, "-") || among(word, "( !") })
	if end < 0 {
		return
	}
	roots, expression := words[:end], words[end:]
	if end == 0 {
		roots = []string{"."}
	}
	deletes := slices.Contains(expression, "-delete")
	if i := slices.IndexFunc(expression, func(word string) bool { return among(word, "-exec -execdir") }); i >= 0 {
		command := expression[i+1:]
		if stop := slices.IndexFunc(command, func(word string) bool { return among(word, "; +") }); stop >= 0 {
			command = command[:stop]
		}
		c.launch(command, k)
		deletes = deletes || len(command) > 0 && filepath.Base(command[0]) == "rm"
		expression = expression[:i]
	}
	narrowed := slices.ContainsFunc(expression, func(word string) bool {
		return strings.HasPrefix(word, "-") && !among(word, "-delete -depth -mindepth -maxdepth -type -xdev -mount -print")
	})
	if deletes && !narrowed {
		for _, root := range roots {
			c.deleteTree(c.locate(root, k.dir))
		}
	}
}

// opensToAll reports whether a mode of chmod comes to 777.
func opensToAll(mode string) bool {
	if strings.Trim(mode, "01234567") == "" {
		return strings.HasSuffix(mode, "777")
	}
	granted := ""
	for clause := range strings.SplitSeq(mode, ",") {
		who, rights, _ := strings.Cut(strings.Replace(clause, "=", "+", 1), "+")
		if hasLetters(strings.ToLower(rights), "rwx") {
			granted += who
		}
	}
	return hasLetters(granted, "a") || hasLetters(granted, "ugo")
}

func hasLetters(text, letters string) bool {
	return !strings.ContainsFunc(letters, func(r rune) bool { return !strings.ContainsRune(text, r) })
}

// formats reports whether a command makes a file system.
func formats(k call) bool {
	words := k.argv[1:]
	if k.name == "diskutil" && len(words) > 0 {
		return among(strings.ToLower(words[0]), "erasedisk erasevolume partitiondisk reformat zerodisk randomdisk secureerase")
	}
	maker := among(k.name, "mkfs mke2fs mkdosfs mkntfs newfs") || strings.HasPrefix(k.name, "mkfs.") || strings.HasPrefix(k.name, "newfs_")
	return maker && (len(words) != 1 || !among(words[0], "--help -h --version -V"))
}

func (c *checker) checkDd(path string) {
	c.write(path)
	device, ok := deviceName(path)
	if first, _, _ := strings.Cut(device, "/"); ok && !among(first, "null zero full stdout stderr tty pts fd shm") {
		c.deny(ruleDevice, "it writes onto the device %s", path)
	}
}

// checkDisk denies any write onto a disk. Other devices, such as terminals and serial ports, are there to be written to.
func (c *checker) checkDisk(path string) {
	device, ok := deviceName(path)
	disks := []string{"sd", "hd", "vd", "xvd", "nvme", "mmcblk", "disk", "rdisk", "mapper/", "dm-", "md", "loop"}
	if ok && slices.ContainsFunc(disks, func(prefix string) bool { return strings.HasPrefix(device, prefix) }) {
		c.deny(ruleDevice, "it writes onto the disk %s", path)
	}
}

// deviceName returns what follows /dev/ in a path, or in the one that it links to.
func deviceName(path string) (string, bool) {
	if name, ok := strings.CutPrefix(strings.ToLower(filepath.Clean(path)), "/dev/"); ok {
		return name, true
	}
	return strings.CutPrefix(resolve(path), "/dev/")
}
