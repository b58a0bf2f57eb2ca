package lines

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

func hashWords(text string, loose bool) uint64 {
	var h, word uint64
	var quote byte
	numeric, named := false, false // the word has a digit; it has a letter that no number has
	for i := 0; i <= len(text); i++ {
		c := byte(' ')
		if i < len(text) {
			c = text[i]
		}
		switch lower := c | 0x20; {
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case 'a' <= lower && lower <= 'z' || c >= 0x80:
			word = word*31 + uint64(c)
			named = named || lower > 'f' && lower != 'x' && lower != 's' && lower != 'm'
		case isDigit(c):
			word, numeric = word*31+uint64(c), true
		default:
			if word != 0 && (!numeric || named && !loose) {
				h = h*mixer + word
			}
			if loose && word == 0 && (c == '\'' || c == '"' || c == '`') {
				quote = c
			}
			word, numeric, named = 0, false, false
		}
	}
	return mix(h, 0)
}
