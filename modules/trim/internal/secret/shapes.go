package secret

import "strings"

// shortestToken is the length of the shortest word that can be, or start, a token of a known shape.
const shortestToken = 16

// shapes are the prefixes that services give their tokens, each with the least length of what follows.
var shapes = []struct {
	prefix string
	least  int
}{
	{"ghp_", 20}, {"gho_", 20}, {"ghu_", 20}, {"ghs_", 20}, {"ghr_", 20}, {"github_pat_", 20}, // GitHub
	{"glpat-", 16}, {"glrt-", 16}, {"gldt-", 16}, {"glptt-", 16}, // GitLab
	{"xoxb-", 11}, {"xoxp-", 11}, {"xoxa-", 11}, {"xoxr-", 11}, {"xoxs-", 11}, {"xapp-", 11}, // Slack
	{"sk_live_", 12}, {"sk_test_", 12}, {"rk_live_", 12}, {"rk_test_", 12}, {"whsec_", 20}, // Stripe
	{"sk-ant-", 16}, {"sk-proj-", 16}, {"sk-", 20}, {"hf_", 30}, {"gsk_", 30}, // model providers
	{"AKIA", 16}, {"ASIA", 16}, {"AIza", 30}, {"GOCSPX-", 20}, {"dop_v1_", 40}, // clouds
	{"npm_", 30}, {"pypi-AgE", 30}, {"rubygems_", 40}, {"dckr_pat_", 20}, // registries
	{"shpat_", 30}, {"sntrys_", 30}, {"sntryu_", 30}, {"lin_api_", 30}, {"ATATT3", 30}, {"AGE-SECRET-KEY-", 30},
}

// token returns the span of the word if it has the shape of a credential.
func token(text string, at span) span {
	word := text[at.start:at.end]
	switch before := text[:at.start]; {
	case strings.HasPrefix(word, "eyJ"): // a JSON web token: header, claims and signature
		if strings.HasPrefix(text[at.end:], ".eyJ") {
			return dotted(text, at)
		}
	case strings.HasSuffix(before, "SG.") && len(word) == 22, strings.HasSuffix(before, "ya29."), strings.HasSuffix(before, "hvs."):
		return dotted(text, at)
	}
	for _, shape := range shapes {
		if word[0] != shape.prefix[0] {
			continue
		}
		if rest, ok := strings.CutPrefix(word, shape.prefix); ok && len(rest) >= shape.least && !isPhrase(rest) {
			return at
		}
	}
	return span{}
}

// dotted extends a word over the parts that dots join to it.
func dotted(text string, at span) span {
	return span{at.start, len(strings.TrimRight(text[:dottedBytes.skip(text, at.end)], "."))}
}

// isPhrase tells the tail of a name, as in npm_config_global_prefix or sk-learn-compatible-wrapper, from the
// tail of a token.
func isPhrase(s string) bool {
	const longestWord = 16
	if uppers.count(s) > 0 || digits.count(s) > 4 {
		return false
	}
	for part := range strings.FieldsFuncSeq(s, func(r rune) bool { return r == '_' || r == '-' }) {
		if len(part) > longestWord {
			return false
		}
	}
	return true
}

// inURL finds the password, or the secret path of a webhook, in the URL whose authority starts at i.
func inURL(text string, i int) span {
	const urlEnd = " \t\r\n\"'<>"
	for _, hook := range [...]string{"hooks.slack.com/services/", "discord.com/api/webhooks/"} {
		if strings.HasPrefix(text[i:], hook) {
			return span{i + len(hook), until(text, i, urlEnd)}
		}
	}
	authority := text[i:until(text, i, urlEnd+"/")]
	at := strings.LastIndexByte(authority, '@')
	if at < 0 {
		return span{}
	}
	user, password, ok := strings.Cut(authority[:at], ":")
	switch {
	case ok && !isPlaceholder(password):
		return span{i + len(user) + 1, i + at}
	case !ok && len(user) >= 20 && looksRandom(user): // a token in the user's place
		return span{i, i + at}
	}
	return span{}
}

// privateKey finds the body of a PEM private key, given the end of "-----BEGIN". A key that was cut short
// ends with the last line that could belong to it.
func privateKey(text string, i int) span {
	const longestLabel = 40
	label, _, ok := strings.Cut(text[i:min(i+longestLabel, len(text))], "-----")
	if !ok || !strings.Contains(label, "PRIVATE KEY") {
		return span{}
	}
	start := i + len(label) + len("-----")
	end := start
	for at := start; at < len(text); {
		if text[at] == '\\' && at+1 < len(text) { // \n in a quoted key
			at += 2
			continue
		}
		if strings.IndexByte(" \t\r\n", text[at]) >= 0 {
			at++
			continue
		}
		if strings.HasPrefix(text[at:], "Proc-Type:") || strings.HasPrefix(text[at:], "DEK-Info:") {
			at = until(text, at, "\n\\")
			continue
		}
		run := base64Bytes.skip(text, at)
		last := strings.HasPrefix(strings.TrimLeft(text[run:], " \t\r\n\\nr"), "-----END")
		if run == at || run-at < shortestToken && !last {
			break
		}
		at, end = run, run
	}
	return span{end - len(strings.TrimLeft(text[start:end], " \t\r\n")), end}
}

// keyLine finds a line from the middle of a private key, for callers that mask one line at a time and so do
// not see its header. Such a line is a full row of base64 and nothing else.
func keyLine(text string, i int) span {
	const pemWidth, sshWidth = 64, 70
	if i > 0 && text[i-1] > ' ' && text[i-1] != '/' && text[i-1] != '+' {
		return span{}
	}
	indent := strings.TrimRight(text[:i], "+/")
	if before := strings.TrimRight(indent, " \t"); before != "" && before[len(before)-1] != '\n' {
		return span{}
	}
	at := span{len(indent), base64Bytes.skip(text, i)}
	row := text[at.start:at.end]
	if len(row) != pemWidth && len(row) != sshWidth || at.end < len(text) && text[at.end] >= ' ' {
		return span{}
	}
	if min(uppers.count(row), lowers.count(row)) < len(row)/5 || !looksRandom(row) { // a hash, a path or a name
		return span{}
	}
	return at
}

// looksRandom tells a generated string from a word, a number or a name in code.
func looksRandom(s string) bool {
	if len(s) < 8 || strings.ContainsAny(s, " ()[]{}<>") {
		return false
	}
	changes := 0
	for i := 1; i < len(s); i++ {
		if digits.has(s[i]) != digits.has(s[i-1]) || uppers.has(s[i]) && lowers.has(s[i-1]) {
			changes++
		}
	}
	numerals := digits.count(s)
	if numerals == 0 {
		return len(s) >= 20 && changes*4 >= len(s)
	}
	return numerals < len(s) && (changes >= 3 || len(s) >= 16)
}
