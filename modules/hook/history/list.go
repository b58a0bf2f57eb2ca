package history

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/buildtrim/buildtrim/modules/trim"
)

// Filter selects builds. A zero field admits all.
type Filter struct {
	// Project is a path as Project gives it.
	Project string
	Branch  string
	Tool    string
	Session string
	Key     string
	Verdict trim.Verdict
	// Text holds words that must all occur in the command or the problems. It has no syntax.
	Text string
	// Since and Until bound the start: the first is included, the second is not.
	Since, Until time.Time
	Pinned       bool
	// Before is the Next of the page before, or the id of a build.
	Before string
	// Limit is the size of the page, 50 by default.
	Limit int
}

// Summary is a build as a list shows it.
type Summary struct {
	ID       string        `json:"id"`
	Command  string        `json:"command"`
	Tool     string        `json:"tool"`
	Dir      string        `json:"dir"`
	Project  string        `json:"project"`
	Branch   string        `json:"branch,omitempty"`
	Commit   string        `json:"commit,omitempty"`
	Session  string        `json:"session,omitempty"`
	Verdict  trim.Verdict  `json:"verdict"`
	Exit     int           `json:"exit"`
	Started  time.Time     `json:"started"`
	Duration time.Duration `json:"duration_ns"`
	Counts   trim.Counts   `json:"counts"`
	// Problem is the first problem on one line or, in a search, the one that matches best.
	Problem  string `json:"problem,omitempty"`
	Change   string `json:"change,omitempty"`
	LogBytes int64  `json:"log_bytes"`
	Pinned   bool   `json:"pinned,omitempty"`

	seq int64
}

// Page is a part of a list.
type Page struct {
	// Builds is newest first, and never nil.
	Builds []Summary `json:"builds"`
	// Next is the Filter's Before for the next page, or "" if this is the last.
	Next string `json:"next,omitempty"`
}

// ErrBadCursor is returned for a Filter whose Before is neither a Page's Next nor a build.
var ErrBadCursor = errors.New("no such place in the list")

// List returns the builds that the filter admits, running ones too.
func (s *Store) List(f Filter) (Page, error) {
	before, err := s.position(f.Before)
	if err != nil {
		return Page{}, err
	}
	if !f.Until.IsZero() {
		before = min(before, sequenceAt(f.Until))
	}
	f.Branch = trim.Mask(f.Branch) // as it is recorded
	if f.Limit <= 0 {
		f.Limit = 50
	}
	f.Limit = min(f.Limit, math.MaxInt32)
	builds, err := s.list(f, before)
	if err != nil {
		return Page{}, err
	}
	page := Page{Builds: builds}
	if len(builds) > f.Limit {
		page = Page{Builds: builds[:f.Limit], Next: strconv.FormatInt(builds[f.Limit-1].seq, 36)}
	}
	if f.Text != "" {
		s.showMatches(page.Builds, searchWords(strings.ToLower(f.Text)))
	}
	return page, nil
}

// position returns the sequence number that a Filter's Before stands for.
func (s *Store) position(before string) (int64, error) {
	if before == "" {
		return math.MaxInt64, nil
	}
	if validID(before) {
		all := s.folders()
		defer all.close()
		if r, err := all.find(before); err == nil {
			return sequence(r.Build), nil
		}
	} else if seq, err := strconv.ParseInt(before, 36, 64); err == nil && len(before) > idLength {
		return seq, nil
	}
	return 0, fmt.Errorf("%w: %q", ErrBadCursor, before)
}

// list returns more than f.Limit builds if there are more.
func (s *Store) list(f Filter, before int64) ([]Summary, error) {
	var indexed, unindexed []Summary
	var waiting []record
	var all folders
	defer func() { all.close() }()
	err := s.query(func(x *index) (err error) {
		// The queue is read first: a build that is indexed meanwhile is then seen twice rather than never.
		all.close()
		all = s.folders()
		waiting = all.queued()
		indexed, err = x.list(f, before)
		if err == nil && slices.ContainsFunc(indexed, func(b Summary) bool { return !all.has(b.ID + recordExt) }) {
			return errStaleIndex
		}
		return err
	})
	if err != nil || len(waiting) == 0 {
		return indexed, err
	}
	err = inMemory(func(x *index) error {
		return x.transact(func() error {
			for _, r := range waiting {
				if err := x.put(r); err != nil {
					return err
				}
			}
			return nil
		})
	}, func(x *index) (err error) {
		unindexed, err = x.list(f, before)
		return err
	})
	builds := append(unindexed, indexed...)
	slices.SortStableFunc(builds, func(a, b Summary) int { return cmp.Compare(b.seq, a.seq) })
	return slices.CompactFunc(builds, func(a, b Summary) bool { return a.ID == b.ID }), err
}

// queued returns the builds whose present state the index lacks.
func (all folders) queued() []record {
	var records []record
	for _, f := range all {
		for _, id := range f.ids(queueDir, newExt) {
			if r, err := all.find(id); err == nil {
				records = append(records, r)
			}
		}
	}
	return records
}

func (all folders) has(name string) bool {
	return slices.ContainsFunc(all, func(f *folder) bool { return f.has(name) })
}

func (x *index) list(f Filter, before int64) ([]Summary, error) {
	if strings.TrimSpace(f.Text) != "" && matchWords(f.Text) == "" {
		return []Summary{}, nil
	}
	where, args := `seq >= ?1 AND seq < ?2`, []any{sequenceAt(f.Since), before, f.Limit + 1}
	match, err := x.match(f)
	if err != nil {
		return nil, err
	}
	if match != "" {
		where = `seq IN (SELECT rowid FROM words(?4) WHERE rowid >= ?1 AND rowid < ?2 ORDER BY rowid DESC LIMIT ?3)`
		args = append(args, match)
	}
	return x.summaries(`WHERE `+where+` ORDER BY seq DESC LIMIT ?3`, args...)
}

// summaries selects from builds, given the clauses that follow FROM.
func (x *index) summaries(clauses string, args ...any) ([]Summary, error) {
	return collect(x, func(b *Summary) []any {
		c := &b.Counts
		return []any{
			&b.seq, &b.ID, &b.Command, &b.Tool, &b.Dir, &b.Project, &b.Branch, &b.Commit, &b.Session,
			(*nanoseconds)(&b.Started), &b.Duration, &b.Exit, &b.Verdict,
			&c.Errors, &c.Warnings, &c.Tests, &c.TestsFailed, &c.TestsSkipped, &c.Lines, &c.Bytes,
			&b.LogBytes, &b.Pinned, &b.Problem, &b.Change,
		}
	}, `SELECT seq, id, command, tool, dir, project, branch, git_commit, session,
			started_ns, duration_ns, exit_status, verdict,
			errors, warnings, tests, tests_failed, tests_skipped, lines, output_bytes,
			log_bytes, pinned, problem, change
		FROM builds `+clauses, args...)
}

// nanoseconds is a time that is scanned from Unix nanoseconds.
type nanoseconds time.Time

func (t *nanoseconds) Scan(value any) error {
	n, _ := value.(int64)
	*t = nanoseconds(time.Unix(0, n))
	return nil
}

// showMatches gives each build the problem that has most of the words, which are in lower case.
func (s *Store) showMatches(builds []Summary, words []string) {
	score := func(text string) (n int) {
		text = strings.ToLower(text)
		for _, word := range words {
			if strings.Contains(text, word) {
				n++
			}
		}
		return n
	}
	all := s.folders()
	defer all.close()
	for i := range builds {
		b := &builds[i]
		best := score(b.Command + " " + b.Problem)
		if b.Problem == "" || best == len(words) {
			continue
		}
		r, err := all.find(b.ID)
		if err != nil {
			continue
		}
		for _, p := range r.Report.Problems {
			if n := score(strings.Join(append([]string{b.Command, p.Test, p.File, p.Message}, p.Context...), " ")); n > best {
				b.Problem, best = describe(p), n
			}
		}
	}
}
