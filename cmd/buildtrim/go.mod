module github.com/buildtrim/buildtrim/cmd/buildtrim

go 1.26.0

require (
	github.com/buildtrim/buildtrim/modules/hook v0.0.0-00010101000000-000000000000
	github.com/buildtrim/buildtrim/modules/shell v0.0.0-00010101000000-000000000000
	github.com/buildtrim/buildtrim/modules/trim v0.0.0-00010101000000-000000000000
	github.com/buildtrim/buildtrim/modules/web v0.0.0-00010101000000-000000000000
	github.com/rogpeppe/go-internal v1.16.0
	github.com/spf13/cobra v1.10.2
	golang.org/x/term v0.48.0
)

require (
	github.com/a-h/templ v0.3.1118 // indirect
	github.com/buildtrim/buildtrim/web-assets v0.0.0-00010101000000-000000000000 // indirect
	github.com/dustin/go-humanize v1.1.0 // indirect
	github.com/go-chi/chi/v5 v5.5.0 // indirect
	github.com/google/uuid v1.6.0 // indirect
	github.com/inconshreveable/mousetrap v1.1.0 // indirect
	github.com/mattn/go-isatty v0.0.24 // indirect
	github.com/ncruces/go-strftime v1.1.0 // indirect
	github.com/oklog/run v1.2.0 // indirect
	github.com/pelletier/go-toml/v2 v2.4.3 // indirect
	github.com/remyoudompheng/bigfft v0.0.0-20230129092748-24d4a6f8daec // indirect
	github.com/spf13/pflag v1.0.9 // indirect
	github.com/tailscale/hujson v0.0.0-20260727124030-b80ff77dac4f // indirect
	golang.org/x/sys v0.50.0 // indirect
	golang.org/x/tools v0.52.0 // indirect
	modernc.org/libc v1.80.1 // indirect
	modernc.org/mathutil v1.7.1 // indirect
	modernc.org/memory v1.12.1 // indirect
	modernc.org/sqlite v1.63.0 // indirect
	mvdan.cc/sh/v3 v3.14.1 // indirect
)

replace (
	github.com/buildtrim/buildtrim/modules/hook => ../../modules/hook
	github.com/buildtrim/buildtrim/modules/shell => ../../modules/shell
	github.com/buildtrim/buildtrim/modules/trim => ../../modules/trim
	github.com/buildtrim/buildtrim/modules/web => ../../modules/web
	github.com/buildtrim/buildtrim/web-assets => ../../web-assets
)
