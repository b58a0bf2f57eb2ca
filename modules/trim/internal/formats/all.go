// Package formats holds the built-in formats other than Apple's, one to a file.
package formats

import "github.com/buildtrim/buildtrim/modules/trim/format"

// All returns a fresh value of each format, in the order in which they are offered a line.
func All() []format.Format {
	return []format.Format{}
}
