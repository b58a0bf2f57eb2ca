// Package assets embeds the dashboard's style sheets, scripts and icons. They are served as written: there is no
// build step.
package assets

import "embed"

// Files holds the folder "static".
//
//go:embed static
var Files embed.FS

// Sprite is an SVG element to put into a page, with a symbol "icon-NAME" for each icon.
//
//go:embed sprite.svg
var Sprite string
