package archive

import (
	"bufio"
	"fmt"
	"strings"

	"github.com/buildtrim/buildtrim/modules/hook/transcript"
)

// Every line of the conversation gets one of these in front, so that nothing in it, such as a fence that
// is never closed, reaches past its own entry. The agent writes Markdown; all else is shown as it is.
const (
	quoted   = "> "
	verbatim = "    "
)

// markdownSpecial are the characters that could make a title more than text.
const markdownSpecial = "\\`*_[]<>&#~"

func markdownFormat() format {
	return format{
		name: "markdown", extension: ".md", marker: "<!-- buildtrim archive ",
		newPage: func(out *bufio.Writer) page { return &markdownPage{out: out, labels: labels{}} },
		title: func(line string) (string, bool) {
			title, ok := strings.CutPrefix(line, "## ")
			if !ok {
				return "", false
			}
			return unescapeMarkdown(title), true
		},
		text: func(line string, rest bool) (string, bool) {
			if rest {
				return line, true
			}
			if text, ok := strings.CutPrefix(line, quoted); ok {
				return text, true
			}
			return strings.CutPrefix(line, verbatim)
		},
	}
}

type markdownPage struct {
	out    *bufio.Writer
	labels labels
}

func (p *markdownPage) begin(file File) {
	fmt.Fprintf(p.out, " -->\n\n# %s\n\n%s\n", escapeMarkdown(file.Title), escapeMarkdown(facts(file)))
}

func (p *markdownPage) exchange(title string) { fmt.Fprintf(p.out, "\n## %s\n", escapeMarkdown(title)) }

func (p *markdownPage) entry(entry transcript.Entry) {
	fmt.Fprintf(p.out, "\n**%s**\n\n", escapeMarkdown(p.labels.of(entry)))
	for _, field := range entry.Input {
		p.block(verbatim, field.Name+": ", field.Value)
	}
	switch {
	case entry.Kind == transcript.Reply:
		p.block(quoted, "", entry.Text)
	case !entry.Text.Empty():
		p.block(verbatim, "", entry.Text)
	}
}

func (p *markdownPage) block(margin, lead string, text transcript.Text) {
	fmt.Fprint(p.out, margin, lead)
	for piece := range text.Pieces() {
		fmt.Fprint(p.out, strings.ReplaceAll(piece, "\n", "\n"+margin))
	}
	fmt.Fprintln(p.out)
}

func (p *markdownPage) end(torn int) {
	if torn > 0 {
		fmt.Fprintf(p.out, "\n%s\n", tornNote(torn))
	}
}

func escapeMarkdown(s string) string {
	var out strings.Builder
	for _, r := range strings.Join(strings.Fields(s), " ") {
		if strings.ContainsRune(markdownSpecial, r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}

func unescapeMarkdown(s string) string { return strings.NewReplacer(`\\`, `\`, `\`, "").Replace(s) }
