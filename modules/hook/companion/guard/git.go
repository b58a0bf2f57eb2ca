package guard

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/buildtrim/buildtrim/modules/hook/history"
)

// checkGit checks a push, and takes note of a change of branch before it.
func (c *checker) checkGit(k call) {
	global := parseLeading(k.argv[1:], "-C -c --git-dir --work-tree --namespace")
	if len(global.operands) == 0 {
		return
	}
	dir := k.dir
	for _, next := range global.values("-C") {
		dir = c.locate(next, dir)
	}
	switch words := global.operands[1:]; global.operands[0] {
	case "checkout", "switch":
		const create = "-b -B -c -C --create"
		a := parseArgs(words, create)
		if created := a.values(create); len(created) > 0 {
			c.branch = created[0]
		} else if len(a.operands) == 1 && !slices.Contains(words, "--") && !exists(c.locate(a.operands[0], dir)) {
			c.branch = a.operands[0]
		}
	case "push":
		c.checkPush(parseArgs(words, "-o --push-option --repo --receive-pack --exec"), dir)
	}
}

func (c *checker) checkPush(a args, dir string) {
	if a.has("-n --dry-run -h --help") {
		return
	}
	forced := a.has("-f --force --force-with-lease --mirror -d --delete")
	var refspecs []string
	switch {
	case a.has("--all --branches --mirror"):
		refspecs = []string{"*"}
	case len(a.operands) > 1:
		refspecs = a.operands[1:]
	case !a.has("--tags"):
		refspecs = []string{"HEAD"}
	}
	for _, refspec := range refspecs {
		if !forced && !strings.HasPrefix(refspec, "+") && !strings.HasPrefix(refspec, ":") {
			continue
		}
		branch := strings.TrimPrefix(refspec[strings.LastIndexByte(refspec, ':')+1:], "+")
		branch = strings.TrimPrefix(strings.TrimPrefix(branch, "refs/"), "heads/")
		if _, computed := substitution(branch); computed || strings.HasPrefix(branch, "$") || among(branch, "HEAD @") {
			branch = cmp.Or(c.branch, history.Branch(resolve(dir)))
			if branch == "" && len(c.Config.Guard.ProtectedBranches) > 0 {
				c.deny(rulePush, "it force-pushes a branch that it does not name, which may be a protected one")
			}
		}
		for _, protected := range c.Config.Guard.ProtectedBranches {
			named, _ := path.Match(protected, branch)
			included, _ := path.Match(branch, protected)
			if named || included || branch == "*" {
				c.deny(rulePush, "it overwrites or deletes the branch %s on the remote", protected)
			}
		}
	}
}
