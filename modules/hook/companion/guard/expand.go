package guard

import (
	"os"
	"slices"
	"strings"
	"unicode"

	"github.com/buildtrim/buildtrim/modules/shell"
)

// maxValue and maxAlternatives limit what one word grows to.
const maxValue, maxAlternatives = 4096, 64

// expandAll returns a command's words with braces and known variables expanded.
func (c *checker) expandAll(command shell.Command, dir string) []string {
	var argv []string
	for i, word := range command.Argv {
		if !command.Dynamic[i] {
			argv = append(argv, word)
			continue
		}
		word = c.expand(word, dir)
		switch _, substituted := substitution(word); {
		case substituted:
			argv = append(argv, word)
		case i == 0: // as in CMD="rm -r x"; $CMD
			argv = append(argv, strings.Fields(word)...)
		default:
			argv = append(argv, braces(word)...)
		}
	}
	return argv
}

// expand replaces the variables whose values are known. The others stay.
func (c *checker) expand(word, dir string) string {
	if !strings.ContainsAny(word, "$`") || len(word) > maxValue {
		return word
	}
	word = strings.ReplaceAll(strings.ReplaceAll(word, "$(pwd)", dir), "`pwd`", dir)
	return os.Expand(word, func(reference string) string {
		modifier := strings.TrimLeftFunc(reference, func(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) })
		name := strings.TrimSuffix(reference, modifier)
		value, known := c.vars[name]
		switch {
		case name == "PWD":
			value, known = dir, true
		case !known:
			value, known = os.LookupEnv(name)
		}
		fallback, hasFallback := strings.CutPrefix(strings.TrimPrefix(modifier, ":"), "-")
		keepsValue := modifier == "" || modifier == "%/" || hasFallback || strings.HasPrefix(strings.TrimPrefix(modifier, ":"), "?")
		switch {
		case hasFallback && value == "":
			return c.expand(fallback, dir)
		case known && keepsValue:
			return value
		}
		return "${" + reference + "}"
	})
}

// assign takes note of the NAME=value among words.
func (c *checker) assign(words []string, dir string) {
	for _, word := range words {
		if name, value, ok := strings.Cut(word, "="); ok {
			value = c.expand(value, dir)
			c.vars[name] = value[:min(len(value), maxValue)]
		}
	}
}

// braces expands a{b,c} to ab and ac.
func braces(word string) []string {
	words := []string{word}
	for i := 0; i < len(words) && len(words) < maxAlternatives; {
		before, choices, after := innermostChoice(words[i])
		if choices == nil {
			i++
			continue
		}
		for j, choice := range choices {
			choices[j] = before + choice + after
		}
		words = slices.Replace(words, i, i+1, choices...)
	}
	return words
}

func innermostChoice(word string) (before string, choices []string, after string) {
	open := -1
	for i, r := range word {
		switch {
		case r == '{':
			open = i
		case r == '}' && open >= 0 && strings.Contains(word[open:i], ","):
			return word[:open], strings.SplitN(word[open+1:i], ",", maxAlternatives), word[i+1:]
		case r == '}':
			open = -1
		}
	}
	return word, nil, ""
}

// substitution returns the commands of a word that is all one $(...), `...`, <(...) or =(...).
func substitution(word string) (string, bool) {
	if len(word) < 3 {
		return "", false
	}
	switch last := word[len(word)-1]; {
	case word[0] == '`' && last == '`':
		return word[1 : len(word)-1], true
	case among(word[:2], "$( <( =(") && last == ')':
		return word[2 : len(word)-1], true
	}
	return "", false
}
