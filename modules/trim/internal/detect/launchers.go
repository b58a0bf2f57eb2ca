package detect

import "strings"

// launcher is a program that finds or installs another and runs it.
type launcher struct {
	names words
	// verbs are the words that may stand before the command. With none, the command comes at once.
	verbs words
	// bare says that a known tool may also come with no verb, as in `yarn jest`.
	bare   bool
	valued words
}

const (
	npmValued words = "-p --package -w --workspace --prefix -C --dir --cwd --filter -F --registry --cache --loglevel --reporter"
	uvValued  words = "--with --with-editable --with-requirements --from --python -p --project --directory --package --extra --group " +
		"--only-group --no-group --env-file --index --spec"
)

var launchers = []launcher{
	{names: "npx pnpx bunx", valued: npmValued},
	{names: "npm", verbs: "exec x", valued: npmValued},
	{names: "pnpm", verbs: "exec dlx", bare: true, valued: "--package -C --dir --filter -F"},
	{names: "yarn", verbs: "exec dlx run", bare: true, valued: npmValued},
	{names: "bun", verbs: "x run", bare: true, valued: npmValued},
	{names: "corepack fvm"},
	{names: "uvx", valued: uvValued},
	{names: "uv pipx", verbs: "run tool", valued: uvValued},
	{names: "poetry pipenv pdm hatch rye pixi mint", verbs: "run", valued: "-C --directory -P --project -p -e --environment"},
	{names: "conda mamba micromamba", verbs: "run", valued: "-n --name -p --prefix --cwd"},
	{names: "coverage", verbs: "run", valued: "--source --rcfile --include --omit --data-file"},
	{names: "bundle", verbs: "exec"},
	{names: "python* pypy*", verbs: "-m", valued: "-W -X"},
}

// launched returns the command that argv's launcher runs, or nil.
func launched(argv []string) []string {
	name := programName(argv[0])
	if name == "node" && len(argv) > 1 {
		// node --experimental-vm-modules node_modules/.bin/jest
		for i, word := range argv[1:] {
			if !strings.HasPrefix(word, "-") {
				if strings.Contains(word, "node_modules/") {
					return argv[i+1:]
				}
				break
			}
		}
	}
	for i := range launchers {
		if l := &launchers[i]; l.names.hasProgram(name) {
			return l.command(argv[1:])
		}
	}
	return nil
}

func (l *launcher) command(rest []string) []string {
	ready := l.verbs == ""
	for i := 0; i < len(rest); i++ {
		switch word := rest[i]; {
		case l.verbs.has(word):
			ready = true
		case commonQueries.has(word):
			return nil
		case l.valued.has(word):
			i++
		case strings.HasPrefix(word, "-"):
		case l.bare && find(programName(word)) == nil:
			return nil // a script of the package
		case ready, l.bare, word == "manage.py", strings.HasSuffix(word, "/manage.py"):
			return rest[i:]
		default:
			return nil
		}
	}
	return nil
}
