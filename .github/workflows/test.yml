name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, ubuntu-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: 1.26.x
          cache-dependency-path: "**/go.sum"
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - name: Install zsh and the client's sandbox
        if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y zsh bubblewrap socat
      - name: Vet
        run: go vet work
      - name: Test the modules
        run: go test work
      - name: Test in the real client, and every way to install
        working-directory: dev
        env:
          GOWORK: "off"
        run: go test -p 1 -timeout 45m ./e2e ./modules
