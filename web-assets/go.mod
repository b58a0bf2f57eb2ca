module github.com/buildtrim/buildtrim/web-assets

go 1.26.0
