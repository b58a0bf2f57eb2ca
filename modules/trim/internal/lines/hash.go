package lines

import "strings"

const mixer = 0x9e3779b97f4a7c15

// Hash is a fast hash of text that is the same in every process, since Reports store it.
func Hash(text string) uint64 {
	h := uint64(len(text))
	for ; len(text) >= 8; text = text[8:] {
		h = mix(h, uint64(text[0])|uint64(text[1])<<8|uint64(text[2])<<16|uint64(text[3])<<24|
			uint64(text[4])<<32|uint64(text[5])<<40|uint64(text[6])<<48|uint64(text[7])<<56)
	}
	var rest uint64
	for i := range len(text) {
		rest = rest<<8 | uint64(text[i])
	}
	return mix(mix(h, rest), 0)
}

func mix(h, word uint64) uint64 {
	h = (h ^ word) * mixer
	return h ^ h>>32
}

// Shape hashes the start of text without its words that hold a digit and without quoted names, so that
// lines from one print statement mostly have one shape.
func Shape(text string) uint64 {
	return hashWords(text[:min(len(text), 160)], true)
}

// Steady hashes text without its numbers, times and addresses, which change from run to run.
func Steady(text string) uint64 { return hashWords(text, false) }

// What a byte is to hashWords.
const (
	letter = 1 << iota
	digit
	nameLetter // one that no number, time or address has
	quoteMark
)

var byteKinds = func() (kinds [256]uint8) {
	for c := range kinds {
		switch lower := c | 0x20; {
		case 'a' <= lower && lower <= 'f', lower == 'x', lower == 's', lower == 'm':
			kinds[c] = letter
		case 'a' <= lower && lower <= 'z', c >= 0x80:
			kinds[c] = letter | nameLetter
		case isDigit(byte(c)):
			kinds[c] = digit
		case c == '\'', c == '"', c == '`':
			kinds[c] = quoteMark
		}
	}
	return kinds
}()

func hashWords(text string, loose bool) uint64 {
	var h uint64
	for i := 0; i < len(text); i++ {
		var word uint64
		var has uint8
		for ; i < len(text) && byteKinds[text[i]]&(letter|digit) != 0; i++ {
			word, has = word*31+uint64(text[i]), has|byteKinds[text[i]]
		}
		switch {
		case has == 0 && loose && byteKinds[text[i]] == quoteMark:
			end := strings.IndexByte(text[i+1:], text[i])
			if end < 0 {
				return mix(h, 0)
			}
			i += end + 1
		case has != 0 && (has&digit == 0 || has&nameLetter != 0 && !loose):
			h = h*mixer + word
		}
	}
	return mix(h, 0)
}
