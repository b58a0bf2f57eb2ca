package archive

import (
	"bufio"
	"fmt"
	"html"
	"strings"

	"github.com/buildtrim/buildtrim/modules/hook/transcript"
)

// htmlHead lets the page run nothing and load nothing.
const htmlHead = `<html lang="en"><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>
:root { color-scheme: light dark }
body { font: 16px/1.5 system-ui, sans-serif; max-width: 56rem; margin: 2rem auto; padding: 0 1rem }
h1, h2, p { overflow-wrap: anywhere }
h2 { font-size: 1.15rem; margin-top: 2.5rem; padding-top: 1rem; border-top: 1px solid #8886 }
details { margin: .75rem 0; padding-left: .75rem; border-left: 3px solid #8884 }
summary { font-size: .85rem; opacity: .75; cursor: pointer }
pre { margin: .25rem 0; font-size: .85rem; white-space: pre-wrap; overflow-wrap: anywhere }
.prompt { border-color: #3b82f6 }
.reply { border-color: #d97757 }
.prompt pre, .reply pre { font: inherit }
</style>
`

func htmlFormat() format {
	return format{
		name: "html", extension: ".html", marker: "<!doctype html><!-- buildtrim archive ",
		newPage: func(out *bufio.Writer) page { return &htmlPage{out: out, labels: labels{}} },
		title: func(line string) (string, bool) {
			title, ok := strings.CutPrefix(line, "<h2>")
			if !ok {
				return "", false
			}
			return html.UnescapeString(strings.TrimSuffix(title, "</h2>")), true
		},
		text: func(line string, _ bool) (string, bool) {
			return html.UnescapeString(line), !strings.HasPrefix(line, "<")
		},
	}
}

type htmlPage struct {
	out    *bufio.Writer
	labels labels
}

func (p *htmlPage) begin(file File) {
	fmt.Fprintf(p.out, " -->\n%s<title>%s</title>\n<h1>%[2]s</h1>\n<p>%s</p>\n",
		htmlHead, html.EscapeString(file.Title), html.EscapeString(facts(file)))
}

func (p *htmlPage) exchange(title string) {
	fmt.Fprintf(p.out, "<h2>%s</h2>\n", html.EscapeString(title))
}

func (p *htmlPage) entry(entry transcript.Entry) {
	open := ""
	if entry.Kind == transcript.Prompt || entry.Kind == transcript.Reply || entry.Kind == transcript.Call {
		open = " open"
	}
	fmt.Fprintf(p.out, "<details class=\"%s\"%s><summary>%s</summary>\n", entry.Kind, open, html.EscapeString(p.labels.of(entry)))
	for _, field := range entry.Input {
		p.block(field.Name+": ", field.Value)
	}
	if !entry.Text.Empty() {
		p.block("", entry.Text)
	}
	fmt.Fprintln(p.out, "</details>")
}

func (p *htmlPage) block(lead string, text transcript.Text) {
	fmt.Fprint(p.out, "<pre>\n", html.EscapeString(lead))
	for piece := range text.Pieces() {
		fmt.Fprint(p.out, html.EscapeString(piece))
	}
	fmt.Fprintln(p.out, "\n</pre>")
}

func (p *htmlPage) end(torn int) {
	if torn > 0 {
		fmt.Fprintf(p.out, "<p>%s</p>\n", tornNote(torn))
	}
	fmt.Fprintln(p.out, "</html>")
}
