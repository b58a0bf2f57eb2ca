package match

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestSetAgreesWithAPlainSearch(t *testing.T) {
	chance := rand.New(rand.NewPCG(1, 2))
	text := func(least, most int) string {
		const alphabet = "abAB -\xe2"
		b := make([]byte, least+chance.IntN(most-least+1))
		for i := range b {
			b[i] = alphabet[chance.IntN(len(alphabet))]
		}
		return string(b)
	}
	lower := strings.NewReplacer("A", "a", "B", "b").Replace
	for range 200 {
		var set Set
		var prefixes, needles []string
		for id := range 12 {
			prefixes, needles = append(prefixes, text(1, 11)), append(needles, text(4, 4+id*id/3))
			if id%2 == 1 {
				needles[id] = lower(needles[id])
			}
			set.AddPrefix(prefixes[id], id)
			set.AddNeedle(needles[id], id, id%2 == 1)
		}
		for range 100 {
			line := []string{"", prefixes[chance.IntN(12)]}[chance.IntN(2)] + text(0, 12) + needles[chance.IntN(12)][chance.IntN(2):] + text(0, 12)
			wantPrefixes, wantNeedles := []int32{99}, []int32{99} // what is there already must stay
			for id := range int32(12) {
				if strings.HasPrefix(line, prefixes[id]) {
					wantPrefixes = append(wantPrefixes, id)
				}
				if strings.Contains(line, needles[id]) || id%2 == 1 && strings.Contains(lower(line), needles[id]) {
					wantNeedles = append(wantNeedles, id)
				}
			}
			if got := set.Prefixes([]int32{99}, line); !slices.Equal(got, wantPrefixes) {
				t.Fatalf("prefixes %q of %q: got %v, want %v", prefixes, line, got, wantPrefixes)
			}
			if got := set.Needles([]int32{99}, line); !slices.Equal(got, wantNeedles) {
				t.Fatalf("needles %q in %q: got %v, want %v", needles, line, got, wantNeedles)
			}
		}
	}
}
