module github.com/buildtrim/buildtrim/modules/hook

go 1.26.0

require (
	github.com/buildtrim/buildtrim/modules/shell v0.0.0-00010101000000-000000000000
	github.com/buildtrim/buildtrim/modules/trim v0.0.0-00010101000000-000000000000
	github.com/dustin/go-humanize v1.1.0
	github.com/pelletier/go-toml/v2 v2.4.3
	github.com/tailscale/hujson v0.0.0-20260727124030-b80ff77dac4f
	golang.org/x/sys v0.50.0
	golang.org/x/term v0.48.0
	modernc.org/sqlite v1.63.0
)

require (
	github.com/google/uuid v1.6.0 // indirect
	github.com/mattn/go-isatty v0.0.24 // indirect
	github.com/ncruces/go-strftime v1.1.0 // indirect
	github.com/remyoudompheng/bigfft v0.0.0-20230129092748-24d4a6f8daec // indirect
	modernc.org/libc v1.80.1 // indirect
	modernc.org/mathutil v1.7.1 // indirect
	modernc.org/memory v1.12.1 // indirect
	mvdan.cc/sh/v3 v3.14.1 // indirect
)

replace (
	github.com/buildtrim/buildtrim/modules/shell => ../shell
	github.com/buildtrim/buildtrim/modules/trim => ../trim
)
