// Package shorthash names things by their content.
package shorthash

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"
)

// Of returns 16 hexadecimal digits that are the same for the same parts, in every process and release.
func Of(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:8])
}
