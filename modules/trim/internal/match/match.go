// Package match finds which of several hundred literal prefixes and needles a line holds, at a cost that
// does not grow with their number. A Set takes microseconds to build, since every process builds one.
package match

import "encoding/binary"

// minNeedle is the length of the shortest needle.
const minNeedle = 4

const (
	gramBits   = 13
	prefixBits = 10
	caseBits   = 0x20202020 // set in each byte, so that letters hash alike in either case
)

// pattern is a link in a hash chain. Chains are indexes into Set.patterns, from 1.
type pattern struct {
	text   string
	id     int32
	next   uint16
	offset uint8 // of the hashed gram in text
	fold   bool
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
		head = &s.long[prefixHash(binary.LittleEndian.Uint32([]byte(text[:4])))]
	}
	s.link(head, pattern{text: text, id: int32(id)})
}

// AddNeedle adds a text of at least minNeedle bytes that matches anywhere. With fold, text must be in
// lower case and matches either case.
func (s *Set) AddNeedle(text string, id int, fold bool) {
	if len(text) < minNeedle {
		panic("needle " + text + " is shorter than four bytes")
	}
	at := rarest(text)
	word := binary.LittleEndian.Uint32([]byte(text[at : at+4]))
	s.link(&s.grams[gramHash(word)], pattern{text: text, id: int32(id), offset: uint8(at), fold: fold})
	s.link(&s.grams[gramHash(word>>8)], pattern{text: text, id: int32(id), offset: uint8(at + 1), fold: fold})
}

func (s *Set) link(head *uint16, p pattern) {
	if s.patterns == nil {
		s.patterns = make([]pattern, 1, 1024)
	}
	p.next = *head
	*head = uint16(len(s.patterns))
	s.patterns = append(s.patterns, p)
}

// Find appends the id of each pattern that line holds. An id may come more than once.
func (s *Set) Find(ids []int32, line []byte) []int32 {
	if len(line) == 0 {
		return ids
	}
	ids = s.try(ids, s.short[line[0]], line, 0)
	if len(line) < 4 {
		return ids
	}
	ids = s.try(ids, s.long[prefixHash(binary.LittleEndian.Uint32(line))], line, 0)
	at := 0
	for ; at+12 <= len(line); at += 8 {
		block := line[at : at+12]
		a := s.grams[gramHash(binary.LittleEndian.Uint32(block))]
		b := s.grams[gramHash(binary.LittleEndian.Uint32(block[2:]))]
		c := s.grams[gramHash(binary.LittleEndian.Uint32(block[4:]))]
		d := s.grams[gramHash(binary.LittleEndian.Uint32(block[6:]))]
		if a|b|c|d == 0 {
			continue
		}
		for i, chain := range [...]uint16{a, b, c, d} {
			if chain != 0 {
				ids = s.try(ids, chain, line, at+2*i)
			}
		}
	}
	for ; at+3 <= len(line); at += 2 {
		gram := uint32(line[at]) | uint32(line[at+1])<<8 | uint32(line[at+2])<<16
		if chain := s.grams[gramHash(gram)]; chain != 0 {
			ids = s.try(ids, chain, line, at)
		}
	}
	return ids
}

// try compares a chain of patterns with the line, their hashed bytes lying at position at.
func (s *Set) try(ids []int32, chain uint16, line []byte, at int) []int32 {
	for chain != 0 {
		p := &s.patterns[chain]
		chain = p.next
		start := at - int(p.offset)
		if start < 0 || start+len(p.text) > len(line) {
			continue
		}
		text, last := line[start:start+len(p.text)], len(p.text)-1
		if text[last]|0x20 != p.text[last]|0x20 {
			continue
		}
		if p.fold && equalFold(text, p.text) || !p.fold && string(text) == p.text {
			ids = append(ids, p.id)
		}
	}
	return ids
}

func equalFold(text []byte, lower string) bool {
	for i, c := range text {
		if c|0x20 != lower[i]|0x20 {
			return false
		}
	}
	return true
}

func prefixHash(word uint32) uint32 { return word * 0x9e3779b1 >> (32 - prefixBits) }

// gramHash hashes the low three bytes of word: the multiplier's zero byte shifts the fourth out.
func gramHash(word uint32) uint32 { return (word | caseBits) * 0x9e377900 >> (32 - gramBits) }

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
