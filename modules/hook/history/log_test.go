package history

import (
	"bytes"
	"context"
	"iter"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func openLog(t *testing.T, s *Store, id string) *Log {
	log := must(s.OpenLog(id))(t)
	t.Cleanup(func() { check(t, log.Err()); _ = log.Close() })
	return log
}

func logOf(t *testing.T, output string) *Log {
	s, b := newStore(t), &Build{}
	t.Cleanup(begin(t, s, b, output).die)
	return openLog(t, s, b.ID)
}

func numbers(lines iter.Seq[Line]) (all []int) {
	for line := range lines {
		all = append(all, line.Number)
	}
	return all
}

func TestAnyLineIsFoundWithOrWithoutTheLineIndex(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	var output bytes.Buffer
	var probes []int // the lines around the ends of blocks
	total := 0
	for output.Len() < 6*lineBlock {
		total++
		block, length := output.Len()/lineBlock, random.IntN(300)
		label := strconv.Itoa(total) + " "
		switch left := lineBlock - output.Len()%lineBlock - len(label); {
		case total == 9000:
			length = 2*lineBlock + 17
		case block == 0 && left < 600:
			length = left - 1 // the block ends with a newline
		}
		output.WriteString(label + strings.Repeat("x", length) + "\n")
		if output.Len()/lineBlock != block {
			probes = append(probes, total-1, total, total+1)
		}
	}
	s, b := newStore(t), &Build{}
	r := begin(t, s, b, "")
	defer r.die()
	for data := bytes.TrimSuffix(output.Bytes(), []byte("\n")); len(data) > 0; {
		data = data[must(r.Write(data[:min(len(data), 1+random.IntN(200_000))]))(t):]
	}

	lines := s.file(b.ID + linesExt)
	for _, damage := range []func() error{
		func() error { return nil },
		func() error { return os.Truncate(lines, 2*lineEntrySize+3) },
		func() error { return os.WriteFile(lines, bytes.Repeat([]byte{0xee}, 64), 0o600) },
		func() error { return os.Remove(lines) },
	} {
		check(t, damage())
		log := openLog(t, s, b.ID)
		for _, first := range append(probes, 1, total, total+1) {
			want := first
			for line := range log.Lines(first) {
				if label, _, _ := strings.Cut(line.Text, " "); line.Number != want || label != strconv.Itoa(want) {
					t.Fatalf("from line %d: got line %d, %.20q, want line %d", first, line.Number, line.Text, want)
				}
				if want++; want == first+3 {
					break
				}
			}
			equal(t, "lines read", want, max(min(first+3, total+1), first))
		}
		equal(t, "count", log.Count(), total)
	}
}

func TestCount(t *testing.T) {
	for output, want := range map[string]int{"": 0, "\n": 1, "a": 1, "a\n": 1, "a\r\n\nb": 3} {
		log := logOf(t, output)
		equal(t, strconv.Quote(output), []int{log.Count(), len(numbers(log.Lines(1)))}, []int{want, want})
	}
}

func TestLogIsPlainAndMaskedInEveryView(t *testing.T) {
	log := logOf(t, "\x1b[31mer\x1b[1mror\x1b[0m: bad\xff\r\n10%\r99%\nexport API_TOKEN=s3cr3tvalue\nend")
	var whole strings.Builder
	must(log.WriteTo(&whole))(t)
	var texts []string
	for line := range log.Lines(1) {
		texts = append(texts, line.Text)
	}
	equal(t, "download", whole.String(), strings.Join(texts, "\n"))
	equal(t, "lines", texts[:2], []string{"error: bad", "99%"})
	equal(t, "secret shown", strings.Contains(whole.String(), "s3cr3t"), false)
	equal(t, "search through colour", numbers(log.Search(t.Context(), Text("ERROR: BAD"), 1)), []int{1})
	equal(t, "search for a secret", numbers(log.Search(t.Context(), Text("TOKEN=s3"), 1)), nil)
}

func TestLongLines(t *testing.T) {
	output := strings.Repeat("é ", 5000) + "needle" + strings.Repeat(" ld", longestLine) + "\nneedle\n"
	log := logOf(t, output)
	matches := slices.Collect(log.Search(t.Context(), Text("needle"), 1))
	equal(t, "matches", len(matches), 2)
	if m := matches[0]; !m.Cut || len(m.Text) > defaultWidth || !strings.Contains(m.Text, "needle") || strings.ToValidUTF8(m.Text, "") != m.Text {
		t.Errorf("got %+v, want the part of the line around the match", m)
	}
	var whole strings.Builder
	must(log.WriteTo(&whole))(t)
	equal(t, "the download is whole", whole.String() == output, true)
}

func TestSearchEndsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	equal(t, "matches", numbers(logOf(t, strings.Repeat("hay\n", 5000)+"needle\n").Search(ctx, Text("needle"), 1)), nil)
}

func FuzzMatcherAgreesWithItsPattern(f *testing.F) {
	for _, expression := range []string{"error|warning", "(?i)ERR.*found", "a?b*", "^(x|y+z)$", "no|", `\d+ found`, "(?i)@`", "é|f", "(fail){0,2}d"} {
		for _, line := range []string{"Error: 3 found", "warning", "yyz", "", "@`", "`@", "é"} {
			f.Add(expression, line)
		}
	}
	f.Fuzz(func(t *testing.T, expression, line string) {
		m, err := Pattern(expression)
		if err != nil || strings.ContainsAny(line, "\u212a\u017f") { // the two letters that fold to ASCII
			t.Skip()
		}
		equal(t, expression, m.matches([]byte(line)), regexp.MustCompile(expression).MatchString(line))
	})
}
