package history

import (
	"math/rand/v2"
	"strings"
	"time"
)

// An id is eight digits of base 32: five count minutes and three are random. The minutes keep an id from
// coming back after its build is deleted; creating the log exclusively settles ties within a minute.
const (
	idDigits     = "0123456789abcdefghjkmnpqrstvwxyz"
	idLength     = 8
	idRandomBits = 15
)

// newID makes an id. Spooled builds take the odd numbers, since the store cannot reserve an id for them.
func newID(started time.Time, spooled bool) string {
	n := uint64(started.Unix()/60)<<idRandomBits | rand.Uint64N(1<<idRandomBits)&^1
	if spooled {
		n |= 1
	}
	var id [idLength]byte
	for i := range id {
		id[idLength-1-i] = idDigits[n%32]
		n /= 32
	}
	return string(id[:])
}

// validID reports whether id has the form of an id, which makes it safe in a file name.
func validID(id string) bool {
	return len(id) == idLength && strings.Trim(id, idDigits) == ""
}

// idRandom returns the random part of a valid id.
func idRandom(id string) int64 {
	var n int64
	for i := range idLength {
		n = n*32 + int64(strings.IndexByte(idDigits, id[i]))
	}
	return n & (1<<idRandomBits - 1)
}
