// Package match finds which of several hundred literal prefixes and needles a line holds, at a cost that
// does not grow with their number. A Set takes microseconds to build, since every process builds one.
package match

import "slices"

// minNeedle is the length of the shortest needle.
const minNeedle = 4

const (
	gramBits   = 14
	prefixBits = 11
	caseBits   = 0x2020202020202020 // set in each byte, so that letters hash alike in either case
)

// pattern is a link in a hash chain. Chains are indexes into Set.patterns, from 1.
type pattern struct {
	// A line that holds the pattern has these bytes, under mask and with caseBits, where the hash was taken.
	// Comparing them rejects nearly all other lines.
	head, mask uint64
	text       string
	id         int32
	next       uint16
	offset     uint8 // of the hashed gram in text
	fold       bool
}

// Set holds patterns, each with an id. The zero value is empty.
//
// Prefixes are hashed by their first bytes. A needle is hashed by two neighbouring three-byte grams, so a
// search need only try every second position of the line.
type Set struct {
	patterns []pattern
	short    [256]uint16 // prefixes under four bytes, by the first
	long     [1 << prefixBits]uint16
	grams    [1 << gramBits]uint16
}

// AddPrefix adds a text that matches at the start of a line. It must not be empty.
func (s *Set) AddPrefix(text string, id int) {
	head := &s.short[text[0]]
	if len(text) >= 4 {
		head = &s.long[prefixHash(load(text, 0))]
	}
	s.link(head, pattern{text: text, id: int32(id)})
}

// AddNeedle adds a text of at least four bytes that matches anywhere. With fold, text must be in
// lower case and matches either case.
func (s *Set) AddNeedle(text string, id int, fold bool) {
	if len(text) < minNeedle {
		panic("needle " + text + " is shorter than four bytes")
	}
	first := rarest(text)
	for at := first; at <= first+1; at++ {
		s.link(&s.grams[gramHash(load(text, at)|caseBits)], pattern{text: text, id: int32(id), offset: uint8(at), fold: fold})
	}
}

func (s *Set) link(head *uint16, p pattern) {
	if s.patterns == nil {
		s.patterns = make([]pattern, 1, 1024)
	}
	p.mask = 1<<(8*min(8, len(p.text)-int(p.offset))) - 1
	p.head = (load(p.text, int(p.offset)) | caseBits) & p.mask
	p.next = *head
	*head = uint16(len(s.patterns))
	s.patterns = append(s.patterns, p)
}

// Prefixes adds to ids, which is kept in order and without repeats, those of the prefixes of a line that is not empty.
func (s *Set) Prefixes(ids []int32, line string) []int32 {
	if chain := s.short[line[0]]; chain != 0 {
		ids = s.try(ids, chain, line, 0)
	}
	if chain := s.long[prefixHash(load(line, 0))]; chain != 0 {
		ids = s.try(ids, chain, line, 0)
	}
	return ids
}

// Needles adds to ids, which is kept in order and without repeats, those of the needles in line.
func (s *Set) Needles(ids []int32, line string) []int32 {
	if len(line) < stride {
		for at := 0; at+3 <= len(line); at += 2 {
			ids = s.try(ids, s.grams[gramHash(load(line, at)|caseBits)], line, at)
		}
		return ids
	}
	last := len(line) - stride
	for at := 0; ; at += 8 {
		var chains uint64
		if at, chains = s.scan(line, min(at, last)); chains == 0 {
			return ids
		}
		for i := at; chains != 0; i, chains = i+2, chains>>16 {
			if chain := uint16(chains); chain != 0 {
				ids = s.try(ids, chain, line, i)
			}
		}
		if at == last {
			return ids
		}
	}
}

// stride is how many bytes hold four grams.
const stride = 10

// scan finds the next stride bytes, from at, that hold a gram of some needle, and returns the chains of their four
// grams. It calls nothing, so its loop stays in registers. The last step may overlap the one before.
func (s *Set) scan(line string, at int) (found int, chains uint64) {
	grams, last := &s.grams, len(line)-stride
	for {
		b := line[at : at+stride]
		low, high := word(b)|caseBits, word(b[2:])|caseBits
		c0, c1, c2, c3 := grams[gramHash(low)], grams[gramHash(high)], grams[gramHash(low>>32)], grams[gramHash(high>>32)]
		if c0|c1|c2|c3 != 0 {
			return at, uint64(c0) | uint64(c1)<<16 | uint64(c2)<<32 | uint64(c3)<<48
		}
		if at == last {
			return at, 0
		}
		at = min(at+8, last)
	}
}

// try compares a chain of patterns with the line, their hashed bytes lying at position at.
func (s *Set) try(ids []int32, chain uint16, line string, at int) []int32 {
	here := load(line, at) | caseBits
	for chain != 0 {
		p := &s.patterns[chain]
		chain = p.next
		if here&p.mask == p.head && p.matches(line, at-int(p.offset)) {
			ids = insert(ids, p.id)
		}
	}
	return ids
}

func (p *pattern) matches(line string, start int) bool {
	if start < 0 || start+len(p.text) > len(line) {
		return false
	}
	text := line[start : start+len(p.text)]
	if !p.fold {
		return text == p.text
	}
	for i := range len(text) {
		if text[i]|0x20 != p.text[i]|0x20 {
			return false
		}
	}
	return true
}

func insert(ids []int32, id int32) []int32 {
	if slices.Contains(ids, id) {
		return ids
	}
	ids = append(ids, id)
	for i := len(ids) - 1; i > 0 && ids[i-1] > id; i-- {
		ids[i-1], ids[i] = id, ids[i-1]
	}
	return ids
}

// load returns the eight bytes of text at an index, with zeros past its end.
func load(text string, at int) uint64 {
	if len(text) >= 8 {
		from := min(at, len(text)-8)
		return word(text[from:]) >> (8 * uint(at-from))
	}
	var w uint64
	for i := len(text) - 1; i >= at; i-- {
		w = w<<8 | uint64(text[i])
	}
	return w
}

// word compiles to one load.
func word(b string) uint64 {
	_ = b[7]
	return uint64(b[0]) | uint64(b[1])<<8 | uint64(b[2])<<16 | uint64(b[3])<<24 |
		uint64(b[4])<<32 | uint64(b[5])<<40 | uint64(b[6])<<48 | uint64(b[7])<<56
}

// prefixHash hashes the low four bytes of w.
func prefixHash(w uint64) uint32 { return uint32(w) * 0x9e3779b1 >> (32 - prefixBits) }

// gramHash hashes the low three bytes of w: the multiplier's zero byte shifts the fourth out.
func gramHash(w uint64) uint32 { return uint32(w) * 0x9e377900 >> (32 - gramBits) }

// rarest returns where the four bytes of text start that logs are least likely to hold.
func rarest(text string) int {
	best, least := 0, 1<<30
	for at := 0; at+4 <= min(len(text), 32); at++ {
		// The middle bytes are in both grams.
		score := commonness(text[at]) + 2*commonness(text[at+1]) + 2*commonness(text[at+2]) + commonness(text[at+3])
		if score < least {
			best, least = at, score
		}
	}
	return best
}

// commonness rates a byte's frequency in build logs, from 0 to 9.
func commonness(c byte) int {
	const letters = "73669434712657751789533231" // a to z
	switch lower := c | 0x20; {
	case 'a' <= lower && lower <= 'z':
		return int(letters[lower-'a'] - '0')
	case c == ' ' || c == '/' || c == '.' || c == '-' || c == '=':
		return 6
	}
	return 1
}
