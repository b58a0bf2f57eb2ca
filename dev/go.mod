module github.com/buildtrim/buildtrim/dev

go 1.26.0
