package companion

import (
	"strings"
	"unicode"

	"github.com/buildtrim/buildtrim/modules/trim"
)

// Brief makes text fit to show or store: secrets masked, no control characters, one line of at most 200 characters.
func Brief(text string) string {
	const longest, masked = 200, 4096 // masking sees past the cut, so that it knows a secret that straddles it
	text = trim.Mask(text[:min(len(text), masked)])
	words := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	runes := []rune(strings.Join(words, " "))
	if len(runes) > longest {
		return string(runes[:longest-1]) + "…"
	}
	return string(runes)
}
