# buildtrim's prelude. Claude Code's shell reads it before each command, and it is written anew when a
# conversation starts. It starts no process unless the command names a build tool.
# It must work in bash 3.2 and zsh, whatever options and aliases the user has.

# Succeeds if $1 names a build tool. Matching bytes is many times faster than matching characters.
function __buildtrim_glance {
	\builtin typeset LC_ALL=C
	case $1 in
	@PATTERNS@) \builtin return 0 ;;
	esac
	\builtin return 1
}

# Adds the user's aliases and functions among the words of $1 to "known". Claude Code defines grep and a few
# others itself, and those run no builds.
function __buildtrim_definitions {
	\builtin typeset word text IFS=$' \t\n;&|()\'' noglob=${-//[!f]/}
	if [[ -n ${ZSH_VERSION-} ]]; then
		for word in ${=1}; do
			case $word in *[!A-Za-z0-9_.+-]* | '' | grep | find | rg | pkill | which) \builtin continue ;; esac
			if (( ${+aliases[$word]} )); then known+=(alias "$word" "${aliases[$word]}"); fi
			if (( ${+functions[$word]} )); then known+=(function "$word" "${functions[$word]}"); fi
		done
		\builtin return 0
	fi
	\builtin set -f
	for word in $1; do
		case $word in *[!A-Za-z0-9_.+-]* | '' | -* | grep | find | rg | pkill | which) \builtin continue ;; esac
		if [[ ${BASH_VERSINFO[0]} -ge 4 && -n ${BASH_ALIASES[$word]-} ]]; then known+=(alias "$word" "${BASH_ALIASES[$word]}"); fi
		if \builtin typeset -F "$word"; then known+=(function "$word" "$(\builtin typeset -f "$word")"); fi
	done >/dev/null 2>&1
	[[ -n $noglob ]] || \builtin set +f
}

function __buildtrim_prelude {
	\builtin typeset binary=@BINARY@ line code
	\builtin typeset -a known
	if [[ -n ${ZSH_VERSION-} ]]; then
		[[ -o allexport ]] && \builtin return 0
		\builtin emulate -L zsh
		line=${ZSH_EXECUTION_STRING-}
		known=(zsh "${ZSH_ARGZERO:-zsh}" "$line")
	else
		[[ -o allexport || -o posix ]] && \builtin return 0
		line=${BASH_EXECUTION_STRING-}
		known=(bash "$BASH" "$line")
	fi
	# With both the plugin and the settings, this file is read twice.
	[[ -x $binary && -z ${__buildtrim_asked-} ]] || \builtin return 0
	case $line in *buildtrim*)
		\builtin command -v buildtrim >/dev/null || function buildtrim { @BINARY@ "$@"; } ;;
	esac
	# Slicing a long string is slow in bash 3.2.
	if [[ ${#line} -lt 3000 ]]; then
		line=${line#* eval }
		__buildtrim_definitions "$line"
		line="$line ${known[*]:3}"
	fi
	__buildtrim_glance " $line " || \builtin return 0
	__buildtrim_asked=1
	code=$("$binary" plan @ROOT@ "${known[@]}" 3>&2 2>/dev/null </dev/null) || \builtin return 0
	\builtin eval "$code"
}

__buildtrim_prelude || \builtin :
\builtin unset -f __buildtrim_glance __buildtrim_definitions __buildtrim_prelude
