package guard

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/buildtrim/buildtrim/modules/shell"
)

// compilePatterns reads the user's patterns. One that is no regular expression counts as plain text.
func (c *checker) compilePatterns() error {
	var faults error
	for _, pattern := range c.Config.Guard.DenyCommands {
		if strings.TrimSpace(pattern) == "" {
			continue
		}
		compiled, err := regexp.Compile(pattern)
		if err != nil {
			faults = errors.Join(faults, fmt.Errorf("guard.deny_commands: %w", err))
			compiled = regexp.MustCompile(regexp.QuoteMeta(strings.ToValidUTF8(pattern, "")))
		}
		c.patterns = append(c.patterns, compiled)
	}
	return faults
}

// matchPatterns tries the user's patterns on the last of commands: bare, and as the end of its pipeline with
// wrappers and redirections.
func (c *checker) matchPatterns(commands []shell.Command) {
	if len(c.patterns) == 0 {
		return
	}
	const longestPipeline = 8
	last := commands[len(commands)-1]
	var stages []string
	for _, command := range commands[max(0, len(commands)-longestPipeline):] {
		if command.Pipeline == last.Pipeline && command.Stage < last.Stage {
			stages = append(stages, fullText(command))
		}
	}
	whole := fullText(last)
	texts := []string{bareText(last), whole, strings.Join(append(stages, whole), " | ")}
	for _, pattern := range c.patterns {
		if slices.ContainsFunc(texts, pattern.MatchString) {
			c.deny(rulePattern, "it matches %q in guard.deny_commands", pattern)
		}
	}
}

// bareText is a command without quotes, the program's folder or any prose that it only prints, seeks or records.
func bareText(command shell.Command) string {
	if len(command.Argv) == 0 {
		return ""
	}
	words := slices.Clone(command.Argv)
	words[0] = filepath.Base(words[0])
	_, interpreter := shell.Script(words) // its commands are tried one by one
	if interpreter || among(words[0], "eval echo printf grep egrep rg ag git gh") {
		words = slices.DeleteFunc(words, func(word string) bool { return strings.ContainsFunc(word, unicode.IsSpace) })
	}
	return strings.Join(words, " ")
}

func fullText(command shell.Command) string {
	var words []string
	if len(command.Wrappers) == 0 {
		words = slices.Clone(command.Env)
	}
	for _, wrapper := range command.Wrappers {
		words = append(words, wrapper.Argv...)
	}
	bare := bareText(command)
	if len(command.Argv) > 0 {
		folder, _ := filepath.Split(command.Argv[0])
		words = append(words, folder+bare)
	}
	for _, r := range command.Redirects {
		words = append(words, r.Op, r.Target)
	}
	return strings.Join(words, " ")
}
