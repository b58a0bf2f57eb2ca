# buildtrim's prelude. Claude Code's shell reads it before each command, and it is written anew when a
# conversation starts. It starts no process unless the command names a build tool or is very long.
# It must work in bash 3.2 and zsh, whatever options and aliases the user has.

# Succeeds if $1 names a build tool. The pattern reads the same as a zsh glob and as a regular expression.
# Matching bytes is many times faster than matching characters.
function __buildtrim_glance {
	\builtin typeset __pattern=@PATTERN@
	if [[ -n ${ZSH_VERSION-} ]]; then
		\builtin setopt local_options no_multibyte
		[[ $1 == *${~__pattern}* ]]
	else
		\builtin typeset LC_ALL=C
		# The second match, which fails, empties BASH_REMATCH again.
		[[ $1 =~ $__pattern && ! a =~ b ]]
	fi
}

# Adds the user's aliases and functions among the words of $1 to "__known". Claude Code defines grep and a few
# others itself, and those run no builds.
function __buildtrim_definitions {
	\builtin typeset __word IFS=$' \t\n;&|()\'' __noglob=${-//[!f]/}
	if [[ -n ${ZSH_VERSION-} ]]; then
		for __word in ${(u)=1}; do
			case $__word in *[!A-Za-z0-9_.+-]* | '' | grep | find | rg | pkill | which) \builtin continue ;; esac
			if (( ${+aliases[$__word]} )); then __known+=(alias "$__word" "${aliases[$__word]}"); fi
			if (( ${+functions[$__word]} )); then __known+=(function "$__word" "${functions[$__word]}"); fi
		done
		\builtin return 0
	fi
	\builtin set -f
	for __word in $1; do
		case $__word in *[!A-Za-z0-9_.+-]* | '' | -* | grep | find | rg | pkill | which) \builtin continue ;; esac
		if [[ ${BASH_VERSINFO[0]} -ge 4 && -n ${BASH_ALIASES[$__word]-} ]]; then __known+=(alias "$__word" "${BASH_ALIASES[$__word]}"); fi
		if \builtin typeset -F "$__word"; then __known+=(function "$__word" "$(\builtin typeset -f "$__word")"); fi
	done >/dev/null 2>&1
	[[ -n $__noglob ]] || \builtin set +f
}

function __buildtrim_prelude {
	\builtin typeset __binary=@BINARY@ __line __code
	\builtin typeset -a __known
	if [[ -n ${ZSH_VERSION-} ]]; then
		[[ -o allexport ]] && \builtin return 0
		\builtin emulate -L zsh
		__line=${ZSH_EXECUTION_STRING-}
		__known=(zsh "${ZSH_ARGZERO:-zsh}" "$__line")
	else
		[[ -o allexport || -o posix ]] && \builtin return 0
		__line=${BASH_EXECUTION_STRING-}
		__known=(bash "$BASH" "$__line")
	fi
	# With both the plugin and the settings, this file is read twice.
	[[ -x $__binary && -z ${__buildtrim_asked-} ]] || \builtin return 0
	case $__line in *buildtrim*)
		\builtin command -v buildtrim >/dev/null || function buildtrim { @BINARY@ "$@"; } ;;
	esac
	# buildtrim reads a long line faster than the shell can.
	if [[ ${#__line} -lt 3000 ]]; then
		__line=${__line#* eval }
		__buildtrim_definitions "$__line"
		__buildtrim_glance " $__line ${__known[*]:3} " || \builtin return 0
	fi
	__buildtrim_asked=1
	{ __code=$(\builtin exec "$__binary" plan @ROOT@ "${__known[@]}" </dev/null); } 3>&1 || \builtin return 0
	\builtin eval "$__code"
}

{
	__buildtrim_prelude || \builtin :
	\builtin unset -f __buildtrim_glance __buildtrim_definitions __buildtrim_prelude
} 2>/dev/null
