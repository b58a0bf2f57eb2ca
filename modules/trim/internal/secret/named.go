package secret

import "strings"

// named finds the value that follows a word, if the word names a secret.
//
// How sure it must be of the value depends on the syntax. In the shell's, NAME=value and --name value, any
// value is hidden. In `name = value` and `name: value`, which are also source code and assertion messages,
// the value must look like a credential.
func named(text string, word span) span {
	name := text[word.start:word.end]
	if name == "-u" || name == "--user" {
		return userPassword(text, word.end)
	}
	if len(name) == len("-p") && name[0] == '-' {
		return shortFlagPassword(text, word)
	}
	kind := classify(name)
	if kind == ordinary {
		return span{}
	}
	start, tight, ok := valueStart(text, word.end)
	isFlag := name[0] == '-' && len(name) > 2 && (word.start == 0 || text[word.start-1] <= ' ')
	switch {
	case kind == scheme:
		if value := valueAt(text, start); !ok && looksRandom(text[value.start:value.end]) {
			return value
		}
		return span{}
	case !ok && (!isFlag || start == word.end):
		return span{}
	case kind == header:
		return credentials(text, start)
	}
	found := valueAt(text, start)
	value, quoted := text[found.start:found.end], found.start > start
	switch {
	case isPlaceholder(value), !ok && (value[0] == '-' || isProse(value)):
		return span{}
	case !ok, tight && (isFlag || isVariable(name) && kind != weak || inQuery(text, word.start) && kind != weak):
		return found
	case !quoted && isCode(text, found), !quoted && !tight && name == "signature": // as of an Xcode build description
		return span{}
	case looksRandom(value) && (kind != weak || len(value) >= 16):
		return found
	case kind == strong && (quoted || tight || isVariable(name) || digits.count(value) > 0) && isLiteral(text, word, found):
		return found
	}
	return span{}
}

// nameKind is how surely a name holds a secret.
type nameKind int

const (
	ordinary nameKind = iota
	weak              // "auth", "signature": often something else
	likely            // "token": a secret in the shell, a piece of syntax in a parser
	strong            // "password", "api_key", "access_token"
	header            // "Authorization", "Cookie"
	scheme            // "Bearer"
)

// endings are how the names of secrets end, in lower case and without separators. The first match counts.
var endings = []struct {
	text string
	kind nameKind
}{
	{"password", strong}, {"passwd", strong}, {"passphrase", strong}, {"storepass", strong}, {"keypass", strong}, {"secret", strong},
	{"apikey", strong}, {"secretkey", strong}, {"accesskey", strong}, {"privatekey", strong}, {"signingkey", strong},
	{"encryptionkey", strong}, {"masterkey", strong}, {"accountkey", strong}, {"licensekey", strong}, {"authkey", strong},
	{"deploykey", strong}, {"secretkeybase", strong},
	{"accesstoken", strong}, {"authtoken", strong}, {"apitoken", strong}, {"refreshtoken", strong}, {"privatetoken", strong},
	{"token", likely}, {"credentials", likely}, {"credential", likely},
	{"authorization", header}, {"cookie", header}, {"bearer", scheme},
	{"auth", weak}, {"signature", weak},
}

// classify goes by the end of a name. A variable may add to that, as in DB_PASSWORD_STAGING, unless what it adds
// names something about the secret, as in TOKEN_URL.
func classify(name string) nameKind {
	kind := classifyEnd(name)
	cut := strings.LastIndexByte(name, '_')
	if kind != ordinary || cut < 0 || uppers.count(name[:1]) == 0 || !isVariable(name) ||
		isOneOf(name[cut+1:], "url uri endpoint path file dir sock id name arn type length ttl timeout limit count enabled required") {
		return kind
	}
	for ; cut > 0; cut = strings.LastIndexByte(name[:cut], '_') {
		if kind = classifyEnd(name[:cut]); kind == weak || kind == likely || kind == strong {
			return min(kind, likely)
		}
	}
	return ordinary
}

func classifyEnd(name string) nameKind {
	name = strings.TrimRight(name, "0123456789_")
	if len(name) < len("auth") {
		return ordinary
	}
	last := name[len(name)-1] | 0x20
	for _, ending := range endings {
		if ending.text[len(ending.text)-1] == last && endsWith(name, ending.text) {
			return ending.kind
		}
	}
	switch {
	case strings.HasSuffix(name, "_PASS"), strings.HasSuffix(name, "_PWD"), strings.HasSuffix(name, "_PAT"), name == "SSHPASS", name == "FASTLANE_SESSION":
		return likely
	case strings.HasSuffix(name, "_KEY"), name == "sig":
		return weak
	}
	return ordinary
}

// endsWith compares without regard to case or separators, so that API_KEY, apiKey and api-key are alike.
func endsWith(name, ending string) bool {
	i := len(name) - 1
	for j := len(ending) - 1; j >= 0; j-- {
		for i >= 0 && (name[i] == '_' || name[i] == '-') {
			i--
		}
		if i < 0 || name[i]|0x20 != ending[j] {
			return false
		}
		i--
	}
	return true
}

// valueStart steps over the sign after a name. Tight is the shell's form, = with no blanks. Without a sign,
// start is the next word.
func valueStart(text string, i int) (start int, tight, ok bool) {
	for _, sign := range [...]string{`=`, `\=`} { // xcodebuild escapes the sign
		if strings.HasPrefix(text[i:], sign) && !strings.HasPrefix(text[i:], "==") && !strings.HasPrefix(text[i:], "=>") {
			return i + len(sign), true, true
		}
	}
	at := blanks.skip(text, i+quoteLength(text[i:]))
	if !strings.HasPrefix(text[at:], "==") && !strings.HasPrefix(text[at:], "::") {
		for _, sign := range [...]string{":=", "=>", "=", ":"} {
			if strings.HasPrefix(text[at:], sign) {
				return blanks.skip(text, at+len(sign)), false, true
			}
		}
	}
	return blanks.skip(text, i), false, false
}

// quoteLength is the length of the quote that s starts with. JSON inside JSON escapes its quotes.
func quoteLength(s string) int {
	switch {
	case strings.HasPrefix(s, `"`), strings.HasPrefix(s, `'`):
		return 1
	case strings.HasPrefix(s, `\"`):
		return 2
	}
	return 0
}

// valueAt returns the inside of the quoted string at i, or else the shell word there.
func valueAt(text string, i int) span {
	const longest = 8 << 10 // keeps the time linear on a line of names whose values are not hidden
	text = text[:min(i+longest, len(text))]
	quote := text[i : i+quoteLength(text[i:])]
	start := i + len(quote)
	end := start
	for ; end < len(text) && text[end] >= ' '; end++ {
		switch rest := text[end:]; {
		case quote != "" && strings.HasPrefix(rest, quote):
			return span{start, end}
		case quote == "" && (strings.IndexByte(" \"'`;&", rest[0]) >= 0 || strings.HasPrefix(rest, `\"`) || strings.HasPrefix(rest, `\n`)):
			return unquoted(text, start, end)
		case rest[0] == '\\' && len(rest) > 1 && rest[1] >= ' ':
			end++
		}
	}
	return unquoted(text, start, end)
}

// unquoted leaves the punctuation of the surrounding text out of a value.
func unquoted(text string, start, end int) span {
	if strings.HasSuffix(text[start:end], hidden) {
		return span{start, end}
	}
	return span{start, start + len(strings.TrimRight(text[start:end], ",)]}"))}
}

// credentials finds what follows the scheme in an Authorization header, or the whole of a Cookie header.
func credentials(text string, i int) span {
	i += quoteLength(text[i:])
	end := wordBytes.skip(text, i)
	for _, name := range [...]string{"bearer", "basic", "token", "digest", "negotiate", "apikey"} {
		if strings.EqualFold(text[i:end], name) && blanks.skip(text, end) > end {
			if value := valueAt(text, blanks.skip(text, end)); !isPlaceholder(text[value.start:value.end]) && !isProse(text[value.start:value.end]) {
				return value
			}
			return span{}
		}
	}
	if value := valueAt(text, i); looksRandom(text[value.start:value.end]) && !isCode(text, value) {
		return span{i, until(text, i, "\"'\\\r\n")}
	}
	return span{}
}

// userPassword finds the password in curl's -u name:password. A pair of numbers is docker's user and group.
func userPassword(text string, i int) span {
	found := valueAt(text, blanks.skip(text, i))
	user, password, ok := strings.Cut(text[found.start:found.end], ":")
	if !ok || isPlaceholder(password) || password == user || password[0] == '/' || digits.count(password) == len(password) {
		return span{}
	}
	return span{found.start + len(user) + 1, found.end}
}

// passwordFlags are the commands that take a password after a one-letter flag.
var passwordFlags = []struct{ flag, command string }{
	{"-p", "security unlock-keychain "}, {"-p", "security create-keychain "}, {"-P", "security import "},
	{"-k", "security set-key-partition-list "}, {"-p", "altool "}, {"-p", "docker login "},
}

func shortFlagPassword(text string, flag span) span {
	const longestCommand = 400
	for _, known := range passwordFlags {
		if text[flag.start:flag.end] != known.flag {
			continue
		}
		before := text[max(0, flag.start-longestCommand):flag.start]
		if at := strings.LastIndex(before, known.command); at >= 0 && !strings.ContainsAny(before[at:], "\n;&|") {
			if found := valueAt(text, blanks.skip(text, flag.end)); !isPlaceholder(text[found.start:found.end]) {
				return found
			}
		}
	}
	return span{}
}

// isPlaceholder tells a value that hides nothing: empty, a switch, a reference to a variable, or masked already.
func isPlaceholder(value string) bool {
	if strings.Trim(value, "*.?") == "" || strings.HasPrefix(value, hidden) || strings.IndexByte("<{(", value[0]) >= 0 {
		return true
	}
	if (value[0] == '$' || value[0] == '%') && (len(value) <= 2 || value[1] == '{' || value[1] == '(' || isVariable(value[1:])) {
		return true
	}
	return isOneOf(value, "true false yes no 0 1 none null nil undefined redacted string str")
}

// isProse tells the next word of a sentence, as in "--password is required", from a value.
func isProse(value string) bool {
	return isOneOf(strings.TrimRight(value, ".:"), "is was to or and for in must flag option argument requires required not with via when "+
		"cannot can instead token auth authentication header")
}

func isOneOf(value, list string) bool {
	for word := range strings.FieldsSeq(list) {
		if strings.EqualFold(value, word) {
			return true
		}
	}
	return false
}

// isVariable tells an environment variable's name by its capitals.
func isVariable(name string) bool {
	return lowers.count(name) == 0 && wordBytes.skip(name, 0) == len(name)
}

func inQuery(text string, name int) bool {
	return name > 0 && (text[name-1] == '?' || text[name-1] == '&')
}

// isCode tells an unquoted value that is an expression: a call, an index, or a field such as cfg.password.
func isCode(text string, at span) bool {
	value := text[at.start:at.end]
	if strings.ContainsAny(value, "([<") || strings.Contains(value, "::") {
		return true
	}
	head, _, dotted := strings.Cut(value, ".")
	return dotted && dottedBytes.skip(value, 0) == len(value) && !looksRandom(head)
}

// isLiteral tells whether the value of a surely secret name is the secret itself. It is not in
// `login(password=password)`, `password: "is too short"` or `secret:12:5`.
func isLiteral(text string, name, at span) bool {
	value := text[at.start:at.end]
	if quoted := text[at.start-1] == '"' || text[at.start-1] == '\''; quoted {
		return !strings.Contains(value, " ") || digits.count(value) > 0 || isVariable(text[name.start:name.end])
	}
	if text[at.start-1] == ':' && digits.has(value[0]) {
		return false
	}
	isArgument := at.end < len(text) && (text[at.end] == ',' || text[at.end] == ')')
	return digits.count(value) > 0 || !isArgument && classify(value) == ordinary
}
