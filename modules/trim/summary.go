package trim

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"github.com/buildtrim/buildtrim/modules/trim/format"
	"github.com/buildtrim/buildtrim/modules/trim/internal/engine"
	"github.com/buildtrim/buildtrim/modules/trim/internal/fallback"
	"github.com/buildtrim/buildtrim/modules/trim/internal/lines"
)

const (
	maxRunningTests = 20
	maxGuesses      = 3
)

// summarise makes a Report of what the engine has found.
func (t *Trimmer) summarise(exit Exit, running bool) *Report {
	found := t.engine.Findings()
	r := &Report{
		Verdict: verdict(found, exit, running),
		Command: t.clean(t.detection.Name),
		Exit:    exit,
		Counts: Counts{
			Warnings: found.Warnings.Distinct, Tests: found.Total, TestsFailed: found.TotalFailed, TestsSkipped: found.Skipped,
			Lines: found.Lines, Bytes: found.Bytes,
		},
		Problems:     []Problem{},
		Warnings:     t.warnings(found.Warnings.Entries),
		Remarks:      t.cleanAll(found.Remarks),
		Retried:      t.cleanAll(found.Retried),
		ResultBundle: lines.Printable(found.ResultBundle),
		PassedTests:  packKeys(found.Passed),
	}
	for _, slow := range found.Slowest {
		r.Slowest = append(r.Slowest, TestTime{t.clean(slow.Test), slow.Took})
	}
	if found.MoreRemarks > 0 {
		r.Remarks = append(r.Remarks, fmt.Sprintf("(%s more such lines in the log)", number(found.MoreRemarks)))
	}
	if found.NoTests != "" && (r.succeeded() || !slices.ContainsFunc(found.Problems.Entries, func(e engine.Entry) bool { return !e.Symptom })) {
		r.Remarks = append(r.Remarks, t.clean(found.NoTests))
	}
	if r.succeeded() {
		r.Product, r.Counts.TestsFailed = t.path(found.Product), 0
		if found.Summary != "" {
			r.Remarks = append(r.Remarks, t.clean(found.Summary))
		}
	} else {
		t.addProblems(r, found)
	}
	r.Counts.Tests = max(r.Counts.Tests, r.Counts.TestsFailed+r.Counts.TestsSkipped)
	t.addOutput(r, found)
	for _, fault := range t.Faults() {
		r.Notes = append(r.Notes, "buildtrim: "+t.clean(lines.Clip(fault.Error(), shortMessage)))
	}
	return r
}

func verdict(found engine.Findings, exit Exit, running bool) Verdict {
	switch {
	case running:
		return Running
	case exit.Interrupted:
		return Interrupted
	case exit.Code != 0, found.Failed, found.Problems.Tests > 0, exit.Unknown && looksFailed(found):
		return Failed
	case found.NoTests != "":
		return NoTests
	}
	return Passed
}

// looksFailed judges a log by its text alone.
func looksFailed(found engine.Findings) bool {
	return len(found.Problems.Entries) > 0 || found.TotalFailed > 0 || len(found.Running) > 0 || found.Unknown.EndsBadly()
}

func (r *Report) succeeded() bool { return r.Verdict == Passed || r.Verdict == NoTests }

func (t *Trimmer) addProblems(r *Report, found engine.Findings) {
	entries := withoutExplainedSymptoms(slices.Clone(found.Problems.Entries))
	failedTests := found.Problems.Tests
	for _, started := range found.Running[max(0, len(found.Running)-maxRunningTests):] {
		r.RunningTests = append(r.RunningTests, t.clean(started.Test))
	}
	// One test left running is the one that crashed or hung. Of several, any may be.
	if r.Verdict != Running && len(found.Running) == 1 {
		r.Counts.Tests++
		r.Counts.TestsFailed++
		if started := found.Running[0]; !slices.ContainsFunc(entries, func(e engine.Entry) bool { return e.Test == started.Test && e.Kind == KindCrash }) {
			entries = append(entries, engine.Entry{Count: 1, Problem: format.Problem{
				Kind: KindCrash, Test: started.Test, Message: "started and never finished", Symptom: true, First: started.Line, Last: found.Lines,
			}})
		}
	}
	for _, entry := range entries {
		p := t.problem(entry)
		p.Foreign = p.Kind == KindError && p.Line > 0 && !t.paths.Own(entry.File)
		r.Problems = append(r.Problems, p)
	}
	slices.SortStableFunc(r.Problems, func(a, b Problem) int { return cmp.Compare(a.rank(), b.rank()) })
	r.Retried = slices.DeleteFunc(r.Retried, func(test string) bool {
		return slices.ContainsFunc(r.Problems, func(p Problem) bool { return p.Test == test })
	})
	r.Rerun = t.clean(t.engine.Rerun(entries))
	r.Omitted = found.Problems.Omitted
	r.Counts.Errors = found.Problems.Distinct
	if r.Counts.TestsFailed == 0 {
		r.Counts.TestsFailed = failedTests
	}
}

// withoutExplainedSymptoms drops each symptom whose cause is known.
func withoutExplainedSymptoms(entries []engine.Entry) []engine.Entry {
	explained := map[string]bool{} // by test; "" for the build
	for _, e := range entries {
		if !e.Symptom || e.Test != "" {
			explained[""] = true
		}
		if !e.Symptom {
			explained[e.Test] = true
		}
	}
	best := map[string]engine.Entry{} // of a test's symptoms, the one that says most
	says := func(e engine.Entry) int { return len(e.Message) + 100*len(e.Context) }
	for _, e := range entries {
		if e.Symptom && says(e) > says(best[e.Test]) {
			best[e.Test] = e
		}
	}
	return slices.DeleteFunc(entries, func(e engine.Entry) bool {
		return e.Symptom && (explained[e.Test] || e.Test != "" && e.First != best[e.Test].First && e.Kind != KindCrash)
	})
}

// rank puts root causes first: a broken machine or build explains failing tests, and not the reverse.
func (p Problem) rank() int {
	switch {
	case p.Kind == KindEnvironment:
		return 0
	case p.Test == "" && p.Vague:
		return 5
	case p.Kind == KindError && p.File != "":
		return 1
	case p.Kind == KindCrash:
		return 2
	case p.Kind == KindError:
		return 3
	}
	return 4
}

func (t *Trimmer) warnings(entries []engine.Entry) []Problem {
	var own, foreign []Problem
	for _, entry := range entries {
		p := t.problem(entry)
		if p.Foreign = !t.paths.Own(entry.File); p.Foreign {
			foreign = append(foreign, p)
		} else {
			own = append(own, p)
		}
	}
	return append(own, foreign...)
}

func (t *Trimmer) problem(e engine.Entry) Problem {
	p := Problem{
		Kind: e.Kind, Message: t.clean(e.Message), Test: t.clean(e.Test), File: t.path(e.File), Line: e.Line, Column: e.Column,
		Context: t.cleanAll(e.Context), Count: e.Count, Alike: e.Alike, Vague: e.Symptom,
		Log: Span{max(1, e.First), max(1, e.First, e.Last)},
	}
	p.Fingerprint = fingerprint(p, t.paths.InBuild(e.File))
	return p
}

// fingerprint leaves out a test's message, whose values change while the test stays broken.
func fingerprint(p Problem, file string) string {
	if p.Test != "" {
		return fmt.Sprintf("%016x", lines.Hash(p.Test))
	}
	return fmt.Sprintf("%016x", lines.Hash(string(p.Kind)+file)*31+lines.Steady(p.Message))
}

// addOutput adds the unrecognised lines that are worth reading. A failure gets at least one problem.
func (t *Trimmer) addOutput(r *Report, found engine.Findings) {
	need := r.need(t.detection.WantsOutput)
	inProblems := r.problemText()
	shown := func(number int, text string) bool {
		_, unlabelled, labelled := strings.Cut(text, "] ") // a problem may quote a log record without its label
		return inProblems[t.paths.Shorten(text)] || labelled && inProblems[t.paths.Shorten(unlabelled)] || need != fallback.Cause && slices.ContainsFunc(r.Problems, func(p Problem) bool {
			return p.File != "" && p.Test == "" && p.Log.First <= number && number <= min(p.Log.Last, p.Log.First+len(p.Context)+3)
		})
	}
	picked := found.Unknown.Pick(need, failureMarks(found.Problems.Entries), shown)
	if need == fallback.Cause && r.Verdict == Failed {
		t.addGuesses(r, picked)
	}
	if last := found.Last; need == fallback.Cause && last.Text != "" && len(found.Problems.Entries) == 0 && !shown(last.Number, last.Text) &&
		!slices.ContainsFunc(picked, func(l fallback.Line) bool { return l.Cause }) {
		last.Weight = fallback.MaxWeight / 2 // with nothing better, say what the build was doing
		picked = append(picked, last)
	}
	if t.detection.WantsOutput && need != fallback.Asked && need != fallback.Cause {
		picked = append(picked, found.Unknown.Pick(fallback.Asked, nil, shown)...)
	}
	picked = slices.Concat(found.Kept, picked)
	slices.SortStableFunc(picked, func(a, b fallback.Line) int { return cmp.Compare(a.Number, b.Number) })
	picked = slices.CompactFunc(picked, func(a, b fallback.Line) bool { return a.Number == b.Number })
	texts := make([]string, len(picked))
	for i, line := range picked {
		texts[i] = line.Text
	}
	for i, text := range t.cleanAll(texts) {
		r.Output = append(r.Output, OutputLine{Line: picked[i].Number, Text: text, Weight: picked[i].Weight})
	}
}

// failureMarks returns the lines where something failed for a reason that may be in the lines before.
func failureMarks(entries []engine.Entry) []int {
	var marks []int
	for _, e := range entries {
		if e.Test != "" || e.Symptom || e.File == "" {
			marks = append(marks, e.First)
		}
	}
	return marks
}

// need says how much the Report lacks.
func (r *Report) need(wantsOutput bool) fallback.Need {
	if r.succeeded() || r.Verdict == Running && len(r.Problems) == 0 {
		if wantsOutput {
			return fallback.Asked
		}
		return fallback.Closing
	}
	need := fallback.Cause
	for _, p := range r.Problems {
		switch {
		case p.Vague && p.Kind == KindCrash:
			return fallback.Cause
		case p.Vague && (p.Test == "" || r.ResultBundle == ""):
		case p.File != "" || p.Test != "" || p.Kind == KindEnvironment:
			need = fallback.Aside
		case need == fallback.Cause:
			need = fallback.Doubtful
		}
	}
	return need
}

func (r *Report) problemText() map[string]bool {
	text := map[string]bool{}
	for _, p := range r.Problems {
		text[p.Message] = true
		for _, line := range p.Context {
			text[strings.TrimPrefix(strings.TrimSpace(line), "printed: ")] = true
		}
	}
	for _, remark := range r.Remarks {
		text[strings.TrimSpace(remark)] = true
	}
	return text
}

// addGuesses makes problems of the likeliest causes among the picked lines.
func (t *Trimmer) addGuesses(r *Report, picked []fallback.Line) {
	likely := slices.DeleteFunc(slices.Clone(picked), func(l fallback.Line) bool { return !l.Cause })
	limit := maxGuesses
	if len(likely) == 0 {
		likely, limit = slices.Clone(picked), 1
	}
	slices.SortStableFunc(likely, func(a, b fallback.Line) int { return cmp.Compare(b.Weight, a.Weight) })
	likely = likely[:min(limit, len(likely))]
	slices.SortFunc(likely, func(a, b fallback.Line) int { return cmp.Compare(a.Number, b.Number) })
	var guesses []Problem
	for _, line := range likely {
		guess := t.problem(engine.Entry{Count: 1, Problem: format.Problem{
			Kind: KindError, Message: strings.TrimSpace(line.Text), First: line.Number,
		}})
		guess.Guessed, guess.Vague = true, !line.Cause
		guesses = append(guesses, guess)
	}
	r.Problems = slices.Insert(r.Problems, 0, guesses...)
	if len(r.Problems) == 0 {
		last := max(1, r.Counts.Lines)
		r.Problems = append(r.Problems, t.problem(engine.Entry{Count: 1, Problem: format.Problem{
			Kind: KindError, Message: "the output gives no reason", Symptom: true, First: last,
		}}))
	}
}

// clean makes text from the log fit to be shown.
func (t *Trimmer) clean(text string) string {
	if text == "" {
		return ""
	}
	return Mask(t.paths.Shorten(lines.Printable(text)))
}

// cleanAll masks the lines together, since a private key spans several.
func (t *Trimmer) cleanAll(texts []string) []string {
	if len(texts) == 0 {
		return nil
	}
	plain := make([]string, len(texts))
	for i, text := range texts {
		plain[i] = t.paths.Shorten(lines.Printable(text))
	}
	return strings.Split(Mask(strings.Join(plain, "\n")), "\n")
}

func (t *Trimmer) path(file string) string { return t.clean(t.paths.ForReader(file)) }

func packKeys(keys []uint32) []byte {
	var packed []byte
	for _, key := range slices.Compact(slices.Sorted(slices.Values(keys))) {
		packed = binary.BigEndian.AppendUint32(packed, key)
	}
	return packed
}

// SawPass reports whether this run saw the test of p, a problem of another run, pass. It is false if a test
// of that name also failed, and for tests past the first 16,384.
func (r *Report) SawPass(p Problem) bool {
	if p.Test == "" || slices.ContainsFunc(r.Problems, func(own Problem) bool { return own.Test == p.Test }) {
		return false
	}
	want := engine.TestKey(p.Test)
	for key := range slices.Chunk(r.PassedTests, 4) {
		if len(key) == 4 && binary.BigEndian.Uint32(key) == want {
			return true
		}
	}
	return false
}
