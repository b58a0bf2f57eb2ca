package history

import (
	"strings"
	"unicode"

	"github.com/buildtrim/buildtrim/modules/hook/internal/shorthash"
	"github.com/buildtrim/buildtrim/modules/trim"
)

const (
	// maxSearchText is the most of one build's text that can be searched.
	maxSearchText = 16 << 10
	// maxQuery is the most of a search that is used.
	maxQuery = 500
)

func isWordChar(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }

// searchText returns what a search looks through: the command, and the problems, their context last.
func searchText(b *Build) string {
	lines := []string{b.ID, trim.Mask(b.Command)}
	for _, p := range b.Report.Problems {
		lines = append(lines, p.Test, Place(p), p.Message, humps(p.Test+" "+p.File))
	}
	for _, p := range b.Report.Problems {
		lines = append(lines, p.Context...)
	}
	if len(b.Report.Problems) > 0 {
		for _, line := range b.Report.Output { // where the cause is, if no format knew it
			lines = append(lines, line.Text)
		}
	}
	return cut(strings.Join(lines, "\n"), maxSearchText)
}

// humps splits names in camel case, so that "total" finds testTotal.
func humps(names string) string {
	var out strings.Builder
	var last rune
	for _, r := range names {
		if unicode.IsUpper(r) && unicode.IsLower(last) {
			out.WriteByte(' ')
		}
		out.WriteRune(r)
		last = r
	}
	if out.Len() == len(names) {
		return ""
	}
	return out.String()
}

// searchWords splits what a user typed into the words that can match anything.
func searchWords(text string) []string {
	var words []string
	apart := func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }
	for word := range strings.FieldsFuncSeq(cut(text, maxQuery), apart) {
		if strings.ContainsFunc(word, isWordChar) {
			words = append(words, word)
		}
	}
	return words
}

// matchWords turns what a user typed into an FTS5 query for all of its words. Each is quoted, so none is
// syntax. It returns "" if there is no word.
func matchWords(text string) string {
	words := searchWords(text)
	for i, word := range words {
		words[i] = `"` + strings.ReplaceAll(word, `"`, `""`) + `"`
	}
	return strings.Join(words, " ")
}

// tags returns the tokens by which a filter finds a build. With them any mix of filters and words is one
// full-text query, which walks no further than a page needs.
func tags(b *Build) string {
	return Filter{
		Project: b.Project, Branch: b.Branch, Tool: b.Tool, Session: b.Session, Key: b.Key,
		Verdict: b.Report.Verdict, Pinned: b.Pinned,
	}.tags()
}

func (f Filter) tags() string {
	var pinned string
	if f.Pinned {
		pinned = "pinned"
	}
	var tokens []string
	for i, value := range []string{f.Project, f.Branch, f.Tool, f.Session, f.Key, string(f.Verdict), pinned} {
		if value != "" {
			// The digit names the field, and keeps the stemmer off the token's end.
			tokens = append(tokens, "0"+shorthash.Of(value)+string(rune('0'+i)))
		}
	}
	return strings.Join(tokens, " ")
}

// match returns a filter as an FTS5 query, or "" if it admits every build.
func (x *index) match(f Filter) (string, error) {
	var parts []string
	if words := searchWords(f.Text); len(words) > 0 {
		// Matching the start of words reads every occurrence, so it is kept for a last word that no build has.
		last := words[len(words)-1]
		whole, err := collect(x, column[int64], `SELECT rowid FROM words(?) LIMIT 1`, "text: "+matchWords(last))
		if err != nil {
			return "", err
		}
		query := matchWords(f.Text)
		if len(whole) == 0 && len(last) >= minPrefix {
			query += "*"
		}
		parts = append(parts, "text: ("+query+")")
	}
	if tags := f.tags(); tags != "" {
		parts = append(parts, "("+tags+")")
	}
	return strings.Join(parts, " AND "), nil
}

// minPrefix is the length from which a word can stand for the start of longer ones.
const minPrefix = 4
