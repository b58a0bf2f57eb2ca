#!/bin/sh
# Runs when a conversation starts. The hooks call buildtrim at one stable path: if nothing is there, this links
# an installed buildtrim to it, or else tells the user, once.

root="${CLAUDE_CONFIG_DIR:-$HOME/.claude}/build-trimmer"
[ -x "$root/bin/buildtrim" ] && exit 0

umask 077
mkdir -p "$root/bin" 2>/dev/null || exit 0

for found in "$(command -v buildtrim)" "${GOBIN:-$HOME/go/bin}/buildtrim"; do
	case $found in
	/*) [ -x "$found" ] && ln -sf "$found" "$root/bin/buildtrim" && exit 0 ;;
	esac
done

# Only one of several conversations that start together can make the folder.
if mkdir "$root/plugin-notice-shown" 2>/dev/null; then
	echo '{"systemMessage": "The buildtrim plugin needs the buildtrim program, so builds run untrimmed for now. Put the program from a release archive on your PATH, or run \"go install ./cmd/buildtrim\" in a clone of the repository. Then start a new conversation."}'
fi
