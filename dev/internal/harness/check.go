package harness

import (
	"strings"
	"testing"
	"time"
)

// patience is how long anything is waited for. It is generous, because only a failing test uses it up.
const patience = 2 * time.Minute

// Check stops the test at an error.
func Check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// Contains fails the test for each part that text lacks.
func Contains(tb testing.TB, text string, parts ...string) {
	tb.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			tb.Errorf("want %q in:\n%s", part, Excerpt(text))
		}
	}
}

// Lacks fails the test for each part that text holds.
func Lacks(tb testing.TB, text string, parts ...string) {
	tb.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			tb.Errorf("want no %q in:\n%s", part, Excerpt(text))
		}
	}
}

// Eventually waits until done is true, and stops the test if that never happens.
func Eventually(tb testing.TB, what string, done func() bool) {
	tb.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			tb.Fatalf("gave up waiting until %s", what)
		}
	}
}

// Excerpt shortens text for a failure message.
func Excerpt(text string) string {
	const end = 800
	if len(text) <= 2*end {
		return text
	}
	return text[:end] + "\n[...]\n" + text[len(text)-end:]
}
