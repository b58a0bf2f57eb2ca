package main

import (
	"fmt"
	"strings"
)

const formulaText = `class Buildtrim < Formula
  desc "Gives coding agents a short digest of each build and keeps the whole log"
  homepage "https://%[1]s"
  version "%[2]s"
  license "MIT"
%[3]s
  def install
    bin.install "buildtrim"
    bash_completion.install "completions/buildtrim.bash" => "buildtrim"
    zsh_completion.install "completions/buildtrim.zsh" => "_buildtrim"
    fish_completion.install "completions/buildtrim.fish"
    doc.install "NOTICES"
  end

  def caveats
    "To add its hooks to Claude Code, run: buildtrim install"
  end

  test do
    assert_match version.to_s, shell_output("#{bin}/buildtrim --version")
    assert_match "FAILED", pipe_output("#{bin}/buildtrim trim --exit 1", "a.c:1:1: error: oops\n" * 100)
  end
end
`

// formula returns a Homebrew formula that downloads the archives from the repository's release page.
func formula(version string, archives []archive) []byte {
	homebrew := map[string]string{"darwin": "macos", "linux": "linux", "amd64": "intel", "arm64": "arm"}
	var sources strings.Builder
	for _, system := range []string{"darwin", "linux"} {
		fmt.Fprintf(&sources, "\n  on_%s do\n", homebrew[system])
		for _, a := range archives {
			if a.OS == system {
				url := "https://" + repository + "/releases/download/" + version + "/" + a.Name
				fmt.Fprintf(&sources, "    on_%s do\n      url %q\n      sha256 %q\n    end\n", homebrew[a.Arch], url, a.Sum)
			}
		}
		sources.WriteString("  end\n")
	}
	return fmt.Appendf(nil, formulaText, repository, version[1:], sources.String())
}
