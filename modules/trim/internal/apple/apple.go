// Package apple holds the formats of Xcode, SwiftPM and their test frameworks, and of the compilers and
// linkers that they share with other platforms.
package apple

import "github.com/buildtrim/buildtrim/modules/trim/format"

// All returns a fresh value of each format, the most specific first.
func All() []format.Format {
	return []format.Format{}
}
