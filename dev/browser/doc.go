// Package browser tests the dashboard of the built binary in Chromium, which must be on PATH or named by
// BUILDTRIM_CHROMIUM.
package browser
