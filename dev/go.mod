module github.com/buildtrim/buildtrim/dev

go 1.26.0

require (
	github.com/creack/pty v1.1.24 // indirect
	golang.org/x/mod v0.44.0
)
