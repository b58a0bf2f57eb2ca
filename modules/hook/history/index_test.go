package history

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/buildtrim/buildtrim/modules/trim"
)

// answers is everything that the queries say of a store.
func answers(t *testing.T, s *Store) string {
	t.Helper()
	stats, usage := must(s.Stats("", 0))(t), must(s.Usage())(t)
	usage.IndexBytes = 0
	var rankings []string // as sets: the order of ties is not fixed, and Last outlives a deleted build
	for _, f := range stats.Failures {
		rankings = append(rankings, fmt.Sprint(f.Problem, f.Project, f.Builds))
	}
	for _, f := range stats.Flaky {
		rankings = append(rankings, fmt.Sprint(f.Test, f.Project, f.Flips))
	}
	for _, f := range stats.Slowest {
		rankings = append(rankings, fmt.Sprint(f.Test, f.Project, f.Runs, f.Mean))
	}
	for _, c := range stats.Commands {
		rankings = append(rankings, fmt.Sprint(c))
	}
	return fmt.Sprintf("%+v\n%+v\n%+v\n%v\n%v", must(s.List(Filter{Limit: 1000}))(t), stats.Days, usage, sorted(rankings),
		listed(t, s, Filter{Text: "undefined", Limit: 1000}))
}

func TestIndexIsRebuiltFromTheFiles(t *testing.T) {
	overwrite := func(offset int64) func(*testing.T, *Store) {
		return func(t *testing.T, s *Store) {
			data := must(os.ReadFile(s.file(indexFile)))(t)
			copy(data[offset:], bytes.Repeat([]byte("garbage!"), len(data)/8))
			check(t, os.WriteFile(s.file(indexFile), data, 0o600))
		}
	}
	for name, damage := range map[string]func(*testing.T, *Store){
		"deleted":        func(t *testing.T, s *Store) { check(t, os.Remove(s.file(indexFile))) },
		"empty":          func(t *testing.T, s *Store) { check(t, os.Truncate(s.file(indexFile), 0)) },
		"truncated":      func(t *testing.T, s *Store) { check(t, os.Truncate(s.file(indexFile), 5000)) },
		"not a database": overwrite(0),
		"garbled pages":  overwrite(4096),
		"lacks a table":  func(t *testing.T, s *Store) { must(indexDB(t, s).Exec(`DROP TABLE days`))(t) },
		"a link": func(t *testing.T, s *Store) {
			check(t, errors.Join(os.Remove(s.file(indexFile)), os.Symlink(os.DevNull, s.file(indexFile))))
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newStore(t)
			b := run(t, s, Build{Shown: "digest"}, compileError, 1)
			run(t, s, Build{}, goTests("FAIL TestA"), 1)
			check(t, s.Pin(b.ID, true))
			s.NoteRead(b.ID, "twelve chars")
			want := answers(t, s)

			damage(t, s)
			equal(t, "answers", answers(t, s), want)
			equal(t, "pinned", listed(t, s, Filter{Pinned: true}), ids(b))
			equal(t, "read back", must(s.Stats("", 0))(t).Savings.ReadBack, 12)
			var rows int
			check(t, indexDB(t, s).QueryRow(`SELECT sum(builds) FROM days`).Scan(&rows))
			equal(t, "builds in the index on disk", rows, 2)
			check(t, s.Check())
		})
	}
}

func TestHookRebuildsALargeIndexInSteps(t *testing.T) {
	s := newStore(t)
	for range 7 {
		run(t, s, Build{}, passingBuild, 0)
	}
	check(t, s.Sync())
	check(t, os.Remove(s.file(indexFile)))
	run(t, s, Build{}, passingBuild, 0)
	check(t, s.sync(effort{builds: 3}))
	var rows int
	check(t, indexDB(t, s).QueryRow(`SELECT count(*) FROM builds`).Scan(&rows))
	equal(t, "builds after one step", rows, 4)
	equal(t, "builds that a query finds", must(s.Usage())(t).Builds, 8)
}

func TestNewerIndexIsLeftAlone(t *testing.T) {
	s := newStore(t)
	old := run(t, s, Build{}, compileError, 1)
	check(t, s.Sync())
	db := indexDB(t, s)
	must(db.Exec(`DROP TABLE builds; PRAGMA user_version = 99`))(t)
	check(t, db.Close())
	before := must(os.ReadFile(s.file(indexFile)))(t)

	b := run(t, s, Build{}, passingBuild, 0)
	equal(t, "Sync says why", errors.Is(s.Sync(), errNewerIndex), true)
	equal(t, "Check says why", errors.Is(s.Check(), errNewerIndex), true)
	equal(t, "builds", listed(t, s, Filter{}), ids(b, old))
	equal(t, "search", listed(t, s, Filter{Text: "undefined"}), ids(old))
	equal(t, "latest", must(s.Latest(b.Dir))(t), b.ID)
	equal(t, "index unchanged", bytes.Equal(must(os.ReadFile(s.file(indexFile)))(t), before), true)
}

func TestLockedIndexLosesNothing(t *testing.T) {
	for name, lock := range map[string]string{
		"for writing": `BEGIN IMMEDIATE`,
		"altogether":  `PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE`,
	} {
		t.Run(name, func(t *testing.T) {
			s := newStore(t)
			old := run(t, s, Build{}, compileError, 1)
			check(t, s.Sync())
			db := indexDB(t, s)
			must(db.Exec(lock))(t)

			b := run(t, s, Build{}, passingBuild, 0)
			check(t, s.Sync())
			equal(t, "change", b.Change.String(), "1 fixed")
			equal(t, "builds while locked", listed(t, s, Filter{}), ids(b, old))
			equal(t, "waiting while locked", s.Waiting(), true)
			check(t, db.Close())
			equal(t, "builds afterwards", listed(t, s, Filter{}), ids(b, old))
			equal(t, "waiting afterwards", s.Waiting(), false)
		})
	}
}

func TestFilesDeletedOrDamagedByHand(t *testing.T) {
	s := newStore(t)
	kept, deleted := run(t, s, Build{}, passingBuild, 0), run(t, s, Build{}, passingBuild, 0)
	check(t, s.Sync())
	check(t, os.Remove(s.file(deleted.ID+recordExt)))
	equal(t, "builds", listed(t, s, Filter{}), ids(kept))

	check(t, os.WriteFile(s.file(kept.ID+recordExt), []byte(`{"id":`), 0o600))
	check(t, os.Remove(s.file(indexFile)))
	equal(t, "builds", listed(t, s, Filter{}), nil)

	check(t, os.RemoveAll(s.root.Logs()))
	equal(t, "builds", listed(t, s, Filter{}), nil)
	equal(t, "reading made a store", exists(s.root.Logs()), false)
}

// The sums are kept by adding and subtracting, so they must end up as if counted afresh.
func TestSumsEqualThoseOfARebuild(t *testing.T) {
	s, random := newStore(t), rand.New(rand.NewPCG(1, 1))
	outputs := []string{compileError, goTests("FAIL TestA", "PASS TestB"), goTests("PASS TestA", "FAIL TestB"), goTests("PASS TestA")}
	var all []string
	for i := range 150 {
		if op := random.IntN(6); op < 3 || len(all) == 0 {
			started := time.Now().Add(-time.Duration(random.IntN(100)) * time.Hour)
			b := Build{
				Dir: fmt.Sprint("/no/such/", random.IntN(2)), Source: "x", Shown: "digest",
				Started: started, Ended: started.Add(time.Duration(random.IntN(9000)) * time.Millisecond),
			}
			which := random.IntN(len(outputs))
			all = append(all, run(t, s, b, outputs[which], min(len(outputs)-1-which, 1)).ID)
		} else if at := random.IntN(len(all)); op == 3 {
			check(t, s.Delete(all[at]))
			all = slices.Delete(all, at, at+1)
		} else if op == 4 {
			check(t, s.Pin(all[at], random.IntN(2) == 0))
		} else {
			s.NoteRead(all[at], "text")
		}
		if i%3 == 0 {
			check(t, s.Sync())
		}
	}
	kept := answers(t, s)
	check(t, os.Remove(s.file(indexFile)))
	equal(t, "answers", kept, answers(t, s))
	equal(t, "verdicts", len(listed(t, s, Filter{Verdict: trim.Failed, Limit: 1000})), must(s.Stats("", 0))(t).Total.Failed)
}
