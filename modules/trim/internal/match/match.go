// Package match finds which of several hundred literal prefixes and needles a line holds, at a cost that
// does not grow with their number. A Set takes microseconds to build, since every process builds one.
package match

import (
	"math/bits"
	"slices"
)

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
	single   [256]uint16             // prefixes of one byte
	short    [1 << prefixBits]uint16 // of two or three, by the first two
	long     [1 << prefixBits]uint16 // by the first four
	grams    [1 << gramBits]uint16
}

// AddPrefix adds a text that matches at the start of a line. It must not be empty.
func (s *Set) AddPrefix(text string, id int) {
	head := &s.single[text[0]]
	if start := load(text, 0); len(text) >= 4 {
		head = &s.long[prefixHash(start)]
	} else if len(text) >= 2 {
		head = &s.short[prefixHash(start&0xffff)]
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

// Prefixes appends the ids of the prefixes of a line that is not empty, in order and each once.
func (s *Set) Prefixes(ids []int32, line string) []int32 {
	start := load(line, 0)
	chains := uint64(s.single[line[0]]) | uint64(s.short[prefixHash(start&0xffff)])<<16 | uint64(s.long[prefixHash(start)])<<32
	if chains == 0 {
		return ids
	}
	return ordered(s.try(ids, chains, line, 0, 0), len(ids))
}

// Needles appends the ids of the needles in a line, in order and each once.
func (s *Set) Needles(ids []int32, line string) []int32 {
	return ordered(s.search(ids, line), len(ids))
}

func (s *Set) search(ids []int32, line string) []int32 {
	if len(line) < stride {
		var chains uint64
		for at := 0; at+3 <= len(line); at += 2 {
			chains |= uint64(s.grams[gramHash(load(line, at)|caseBits)]) << (8 * at)
		}
		return s.try(ids, chains, line, 0, 2)
	}
	last := len(line) - stride
	for at := 0; ; at += 8 {
		var chains uint64
		if at, chains = s.scan(line, min(at, last)); chains == 0 {
			return ids
		}
		if ids = s.try(ids, chains, line, at, 2); at == last {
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

// try compares up to four chains of patterns, packed in a word, with the line. The hashed bytes of the first chain
// lie at position from, and those of each next one step bytes later.
func (s *Set) try(ids []int32, chains uint64, line string, from, step int) []int32 {
	for chains != 0 {
		shift := bits.TrailingZeros64(chains) & 48
		chain, at := uint16(chains>>shift), from+shift/16*step
		chains &^= 0xffff << shift
		for here := load(line, at) | caseBits; chain != 0; {
			p := &s.patterns[chain]
			chain = p.next
			if here&p.mask == p.head && p.matches(line, at-int(p.offset)) {
				ids = append(ids, p.id)
			}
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

// ordered sorts the ids from an index on, and removes their repeats.
func ordered(ids []int32, from int) []int32 {
	if len(ids)-from < 2 {
		return ids
	}
	slices.Sort(ids[from:])
	return ids[:from+len(slices.Compact(ids[from:]))]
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
		if text[at+1] == text[at+2] && !isLetter(text[at+1]) { // logs are full of rules and padding
			score += 20
		}
		if score < least {
			best, least = at, score
		}
	}
	return best
}

// commonness rates a byte's frequency in build logs, from 0 to 9.
func commonness(c byte) int {
	const letters = "73669434712657751789533231" // a to z
	switch {
	case isLetter(c):
		return int(letters[c|0x20-'a'] - '0')
	case c == ' ' || c == '/' || c == '.' || c == '-' || c == '=':
		return 6
	}
	return 1
}

func isLetter(c byte) bool { return c|0x20-'a' <= 'z'-'a' }
