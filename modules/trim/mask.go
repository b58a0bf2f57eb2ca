package trim

import "github.com/buildtrim/buildtrim/modules/trim/internal/secret"

// Mask hides the secrets in text: well-known token shapes, private keys, passwords in URLs, authorization
// headers, and the values of flags, variables and fields that are named like a secret. It keeps the number of
// lines, and returns text that holds no secret without allocating.
func Mask(text string) string {
	return secret.Mask(text)
}
