package shell

import (
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// source is the text that a syntax tree was read from.
type source string

// word is a shell word without its quotes.
type word struct {
	text       string
	expansions int  // how many expansions it holds
	home       bool // it starts with an unquoted ~ or with $HOME
}

func texts(words []word) []string {
	all := make([]string, len(words))
	for i, w := range words {
		all[i] = w.text
	}
	return all
}

func (src source) text(node syntax.Node) string {
	end := min(node.End().Offset(), uint(len(src)))
	return string(src[min(node.Pos().Offset(), end):end])
}

func (src source) word(w *syntax.Word) word {
	if w == nil || len(w.Parts) == 0 {
		return word{}
	}
	if lit, ok := w.Parts[0].(*syntax.Lit); ok && len(w.Parts) == 1 && !strings.ContainsAny(lit.Value, `\*?[{~`) {
		return word{text: lit.Value}
	}
	b := wordBuilder{src: src}
	b.parts(w.Parts, false)
	if isPattern(string(b.bare)) {
		b.expansions++
	}
	b.text = string(b.all)
	return b.word
}

type wordBuilder struct {
	word
	src  source
	all  []byte
	bare []byte // the characters that are not quoted
}

func (b *wordBuilder) parts(parts []syntax.WordPart, quoted bool) {
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			b.literal(part.Value, quoted)
		case *syntax.SglQuoted:
			if part.Dollar {
				b.all = appendUnescaped(b.all, part.Value)
			} else {
				b.all = append(b.all, part.Value...)
			}
		case *syntax.DblQuoted:
			b.parts(part.Parts, true)
		default:
			text := b.src.text(part)
			b.home = b.home || len(b.all) == 0 && (text == "$HOME" || text == "${HOME}")
			b.all = append(b.all, text...)
			b.expansions++
		}
	}
}

func (b *wordBuilder) literal(text string, quoted bool) {
	b.home = b.home || !quoted && len(b.all) == 0 && strings.HasPrefix(text, "~")
	for i := 0; i < len(text); i++ {
		switch {
		case text[i] == '\\' && i+1 < len(text) && (!quoted || strings.IndexByte("$`\"\\", text[i+1]) >= 0):
			i++
		case !quoted:
			b.bare = append(b.bare, text[i])
		}
		b.all = append(b.all, text[i])
	}
}

// isPattern reports whether a word's unquoted characters make it a glob or a brace expansion.
func isPattern(bare string) bool {
	_, class, _ := strings.Cut(bare, "[")
	_, braces, _ := strings.Cut(bare, "{")
	braces = braces[:strings.LastIndexByte(braces, '}')+1]
	return strings.ContainsAny(bare, "*?") || strings.Contains(class, "]") ||
		strings.Contains(braces, ",") || strings.Contains(braces, "..")
}

// appendUnescaped decodes the text of $'...'. An escape that it does not know stays as written.
func appendUnescaped(out []byte, text string) []byte {
	for {
		plain, escape, found := strings.Cut(text, `\`)
		out = append(out, plain...)
		if !found {
			return out
		}
		r, multibyte, rest, err := strconv.UnquoteChar(text[len(plain):], '\'')
		switch {
		case err == nil && multibyte:
			out, text = append(out, string(r)...), rest
		case err == nil:
			out, text = append(out, byte(r&0xff)), rest
		case strings.HasPrefix(escape, "e"), strings.HasPrefix(escape, "E"):
			out, text = append(out, '\x1b'), escape[1:]
		case strings.HasPrefix(escape, `"`), strings.HasPrefix(escape, "?"):
			text = escape
		default:
			out, text = append(out, '\\'), escape
		}
	}
}

// assignment returns NAME=value, or an argument of export or declare.
func (src source) assignment(a *syntax.Assign) word {
	switch {
	case a.Name == nil:
		return src.word(a.Value)
	case a.Array != nil || a.Index != nil:
		return word{text: src.text(a), expansions: 1}
	case a.Naked:
		return word{text: a.Name.Value}
	}
	operator := "="
	if a.Append {
		operator = "+="
	}
	value := src.word(a.Value)
	return word{text: a.Name.Value + operator + value.text, expansions: value.expansions}
}

func (src source) redirect(r *syntax.Redirect) Redirect {
	out := Redirect{Fd: 1, Op: r.Op.String(), Target: src.word(r.Word).text}
	if out.Op[0] == '<' {
		out.Fd = 0
	}
	if r.N != nil {
		var err error
		if out.Fd, err = strconv.Atoi(r.N.Value); err != nil {
			out.Fd = -1
		}
	}
	if r.Hdoc != nil {
		out.Body = src.heredoc(r.Hdoc)
	}
	return out
}

// heredoc returns the body of a here-document as written.
func (src source) heredoc(body *syntax.Word) string {
	var text strings.Builder
	for _, part := range body.Parts {
		if lit, ok := part.(*syntax.Lit); ok {
			text.WriteString(lit.Value)
		} else {
			text.WriteString(src.text(part))
		}
	}
	return text.String()
}
