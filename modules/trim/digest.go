package trim

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/buildtrim/buildtrim/modules/trim/internal/lines"
)

const maxBudget = 8000

// DigestOptions shape a digest. All are optional.
type DigestOptions struct {
	// Budget is the most characters in the digest. The default and the maximum are 8,000.
	Budget int
	// Change goes at the end of the first line, such as "1 new, 3 fixed".
	Change string
	// More tells how to see the rest, such as "buildtrim show k3f9".
	More string
}

// Digest returns the text for an agent to read: the verdict, the problems, what was left out, and how to
// see it. It ends with a line break.
func (r *Report) Digest(o DigestOptions) string {
	if o.Budget <= 0 || o.Budget > maxBudget {
		o.Budget = maxBudget
	}
	page := newPage(r, o)
	// Costs order the lines from most to least needed, so the digest is the dearest page that fits.
	costs := page.costs()
	tooLong, _ := slices.BinarySearchFunc(costs, o.Budget, func(cost, budget int) int {
		return cmp.Compare(2*len(page.render(cost)), 2*budget+1)
	})
	if tooLong > 0 {
		return page.render(costs[tooLong-1])
	}
	return lines.Clip(strings.TrimSuffix(page.render(0), "\n"), o.Budget-1) + "\n"
}

// Verbatim returns output under [SmallOutput] as it is, but plain and masked. It adds the headline to a
// failure that the output alone does not make clear.
func (r *Report) Verbatim(output []byte) string {
	var text strings.Builder
	for line := range bytes.Lines(output) {
		text.WriteString(Plain(line) + "\n")
	}
	evident := r.Exit.Code != 0 && r.Exit.Code <= 128 && slices.ContainsFunc(r.Problems, func(p Problem) bool { return !p.Vague })
	if !r.succeeded() && !evident {
		text.WriteString(r.Headline() + "\n")
	}
	return Mask(text.String())
}

// Unseen returns the verdict and the problems that are missing from shown, which is what the reader got
// after pipes and cuts. It returns "" if none is missing.
func (r *Report) Unseen(shown string, o DigestOptions) string {
	shown = Mask(Plain([]byte(strings.NewReplacer("\n", " ", "\r", " ").Replace(shown))))
	digest := r.Digest(o)
	rest := Report{Verdict: r.Verdict, Command: r.Command, Exit: r.Exit, Counts: r.Counts}
	for _, p := range r.Problems {
		// A problem that even the digest has no room for is not held against shown.
		if !p.isIn(shown) && p.isIn(digest) {
			rest.Problems = append(rest.Problems, p)
			if p.Guessed || p.Vague {
				rest.Output = r.Output
			}
		}
	}
	if len(rest.Problems) == 0 {
		return ""
	}
	return rest.Digest(o)
}

// isIn reports whether text tells of the problem. It goes by words, since a Report rearranges a tool's lines.
func (p Problem) isIn(text string) bool {
	const enough = 12
	words := strings.Fields(p.Message[:min(len(p.Message), shortMessage/2)])
	words = words[:min(len(words), enough)]
	if p.Vague && p.Test != "" { // the words may be the trimmer's own
		words = nil
	}
	if name := strings.FieldsFunc(p.Test, func(r rune) bool { return strings.ContainsRune(`./:()[]"> `, r) }); len(name) > 0 {
		words = append(words, name[len(name)-1])
	}
	return !slices.ContainsFunc(words, func(word string) bool {
		return !strings.Contains(text, strings.ToValidUTF8(strings.Trim(word, ":,"), ""))
	})
}
