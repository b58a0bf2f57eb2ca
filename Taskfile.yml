version: "3"

vars:
  TOOLS: "{{.ROOT_DIR}}/.tools"
  LINT: v2.15.0
  ACTIONLINT: v1.7.12
  TEMPL: v0.3.1118
  TYPESCRIPT: "5"

tasks:
  default:
    silent: true
    cmds: [task --list]

  test:
    desc: Run the tests of every module
    cmds: [go test work]

  e2e:
    desc: Test in real shells, the real Claude Code client and Chromium, installing what is missing
    deps: [system]
    dir: dev
    env: {GOWORK: "off"}
    cmds: ["go test -count=1 -p 1 -timeout 45m ./internal/... ./differential ./e2e ./browser {{.CLI_ARGS}}"]

  modules:
    desc: Test each way to install and import, and the import rules
    dir: dev
    env: {GOWORK: "off"}
    cmds: [go test -count=1 -timeout 30m ./modules]

  bench:
    desc: Time every interface beside grep and the peers (task bench -- -corpus DIR SECTION...)
    dir: dev
    env: {GOWORK: "off"}
    cmds: ["go run ./bench {{.CLI_ARGS}}"]

  lint:
    desc: Run go vet, golangci-lint, tsc and actionlint, and check that go.mod files and generated code are current
    cmds:
      - go vet work
      - GOOS=darwin GOARCH=arm64 go vet work
      - cd dev && GOWORK=off go vet ./...
      - task: golangci-lint
      - for: [cmd/buildtrim, modules/hook, modules/shell, modules/trim, modules/web, web-assets, dev]
        cmd: cd {{.ITEM}} && GOWORK=off go mod tidy -diff && GOWORK=off {{.TOOLS}}/{{.LINT}}/golangci-lint run ./...
      - npx --yes --package typescript@{{.TYPESCRIPT}} tsc --checkJs --project web-assets
      - go run github.com/rhysd/actionlint/cmd/actionlint@{{.ACTIONLINT}}
      - task: generate
      - git diff --exit-code -- '*_templ.go'

  generate:
    desc: Generate the dashboard's templ code
    dir: modules/web
    cmds: ["go run github.com/a-h/templ/cmd/templ@{{.TEMPL}} generate"]

  release:
    desc: Build the archives, checksums and Homebrew formula in dist/ (task release -- -version v0.1.0)
    dir: dev
    env: {GOWORK: "off"}
    cmds: ["go run ./release archives {{.CLI_ARGS}}"]

  tag:
    desc: Tag every module for publishing; see docs/releasing.md
    dir: dev
    env: {GOWORK: "off"}
    cmds: ["go run ./release tag {{.CLI_ARGS}}"]

  golangci-lint:
    internal: true
    env: {GOBIN: "{{.TOOLS}}/{{.LINT}}"}
    status: ["test -x {{.TOOLS}}/{{.LINT}}/golangci-lint"]
    cmds: ["go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@{{.LINT}}"]

  system:
    internal: true
    platforms: [linux]
    status: [command -v zsh, command -v bwrap, command -v socat, command -v chromium, command -v tmux, command -v ps, command -v cc, command -v npm]
    vars:
      SUDO: {sh: '[ "$(id -u)" = 0 ] || echo sudo'}
      NPM: {sh: "command -v npm >/dev/null || echo npm"}
    cmds:
      - "{{.SUDO}} apt-get update"
      - "{{.SUDO}} env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends zsh bubblewrap socat chromium tmux procps gcc libc6-dev git {{.NPM}}"
