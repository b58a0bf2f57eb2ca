module github.com/buildtrim/buildtrim/modules/trim

go 1.26.0
