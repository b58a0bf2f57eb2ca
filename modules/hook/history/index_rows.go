package history

import (
	"encoding/binary"
	"hash/fnv"
	"slices"
	"time"

	"github.com/buildtrim/buildtrim/modules/trim"
)

// sequence orders builds by their start. The random part of the id settles ties.
func sequence(b *Build) int64 { return sequenceAt(b.Started) | idRandom(b.ID) }

// sequenceAt is the first sequence number of builds that start at t.
func sequenceAt(t time.Time) int64 {
	// Unlike UnixNano, Sub saturates.
	return int64(t.Sub(time.Unix(0, 0))) &^ (1<<idRandomBits - 1)
}

func localDate(t time.Time) string { return t.Local().Format(time.DateOnly) }

// put adds a build to the index, in place of any that has its id.
func (x *index) put(r record) error {
	if err := x.drop(r.ID); err != nil {
		return err
	}
	seq, report, counts := sequence(r.Build), r.Report, r.Report.Counts
	taken, err := collect(x, column[int64], `SELECT seq FROM builds WHERE seq = ?`, seq)
	if err != nil || len(taken) > 0 {
		return err // a copy of another build's record, under an id made to match
	}
	ranked, err := x.addRanks(r.Build, seq)
	if err != nil {
		return err
	}
	var problem string
	if len(report.Problems) > 0 {
		problem = describe(report.Problems[0])
	}
	digest, baseline, shown := savings(r.Build)
	err = x.exec(`INSERT INTO builds VALUES (?,?, ?,?,?,?,?,?,?, ?,?,?,?, ?,?,?,?,?,?,?, ?,?,?,?, ?,?,?,?,?,?,?, ?)`,
		seq, r.ID,
		trim.Mask(r.Command), r.Tool, r.Dir, r.Project, r.Branch, r.Commit, r.Session,
		r.Started.UnixNano(), r.Duration(), report.Exit.Code, report.Verdict,
		counts.Errors, counts.Warnings, counts.Tests, counts.TestsFailed, counts.TestsSkipped, counts.Lines, counts.Bytes,
		r.LogBytes, r.Pinned, problem, r.Change.String(),
		localDate(r.Started), r.folder.diskBytes(r.ID), digest, baseline, shown, r.ReadChars, r.Reruns,
		ranked)
	if err != nil {
		return err
	}
	if err := x.exec(`INSERT INTO words (rowid, text, tags) VALUES (?, ?, ?)`, seq, searchText(r.Build), tags(r.Build)); err != nil {
		return err
	}
	return x.addToDay(seq, +1)
}

// drop takes a build out of the index, if it is there.
func (x *index) drop(id string) error {
	type row struct {
		seq    int64
		ranked []byte
	}
	rows, err := collect(x, func(r *row) []any { return []any{&r.seq, &r.ranked} }, `SELECT seq, ranked FROM builds WHERE id = ?`, id)
	if err != nil || len(rows) == 0 {
		return err
	}
	seq := rows[0].seq
	if err := x.subtractRanks(rows[0].ranked); err != nil {
		return err
	}
	if err := x.addToDay(seq, -1); err != nil {
		return err
	}
	for _, query := range []string{
		`DELETE FROM days WHERE builds = 0 AND (day, project) = (SELECT day, project FROM builds WHERE seq = ?)`,
		`DELETE FROM words WHERE rowid = ?`,
		`DELETE FROM builds WHERE seq = ?`,
	} {
		if err := x.exec(query, seq); err != nil {
			return err
		}
	}
	return nil
}

// addToDay adds a build to the sums of its day, or with a sign of -1 takes it out.
func (x *index) addToDay(seq int64, sign int) error {
	return x.exec(`
		INSERT INTO days SELECT day, project, verdict, pinned,
			?2, ?2 * (duration_ns / 1000000), ?2 * disk_bytes, ?2 * digest, ?2 * baseline, ?2 * shown, ?2 * read_back,
			?2 * (digest AND read_back), ?2 * (digest AND reruns)
		FROM builds WHERE seq = ?1
		ON CONFLICT DO UPDATE SET
			builds = builds + excluded.builds, duration_ms = duration_ms + excluded.duration_ms,
			disk_bytes = disk_bytes + excluded.disk_bytes, digests = digests + excluded.digests,
			baseline = baseline + excluded.baseline, shown = shown + excluded.shown,
			read_back = read_back + excluded.read_back, followed_by_show = followed_by_show + excluded.followed_by_show,
			followed_by_rerun = followed_by_rerun + excluded.followed_by_rerun`, seq, sign)
}

// The kinds of thing that are counted over builds.
const (
	rankCommand = "command"
	rankFailure = "failure"
	rankFlaky   = "flaky"
	rankSlow    = "slow"
	rankProject = "project"
	rankBranch  = "branch"
	rankTool    = "tool"
)

// rankedPerKind is the most failures, flaky tests or slow tests that one build adds.
const rankedPerKind = 20

// A rank is one thing that a build counts towards.
type rank struct {
	kind, project, key, label string
	duration                  time.Duration
}

func ranks(b *Build) []rank {
	var all []rank
	perKind := map[string]int{}
	add := func(r rank) {
		seen := slices.ContainsFunc(all, func(o rank) bool { return o.kind == r.kind && o.key == r.key })
		if r.key != "" && !seen && perKind[r.kind] < rankedPerKind {
			perKind[r.kind]++
			all = append(all, r)
		}
	}
	add(rank{kind: rankProject, key: b.Project})
	add(rank{kind: rankBranch, key: b.Branch})
	add(rank{kind: rankTool, key: b.Tool})
	if b.Report.Verdict != trim.Interrupted {
		add(rank{rankCommand, b.Project, b.Key, oneLine(trim.Mask(b.Command), maxLabel), b.Duration()})
	}
	flaky := slices.Clone(b.Report.Retried)
	if b.Change != nil {
		flaky = append(flaky, b.Change.Flaky...)
	}
	for _, p := range b.Report.Problems {
		add(rank{rankFailure, b.Project, p.Fingerprint, describe(p), 0})
		if p.Flaky {
			flaky = append(flaky, p.Test)
		}
	}
	for _, test := range flaky {
		add(rank{kind: rankFlaky, project: b.Project, key: test})
	}
	for _, t := range b.Report.Slowest {
		add(rank{kind: rankSlow, project: b.Project, key: t.Test, duration: t.Duration})
	}
	return all
}

// rankEntrySize is the size of a rank's hash and microseconds in builds.ranked.
const rankEntrySize = 16

// addRanks counts a build, and returns what subtractRanks needs to undo that.
func (x *index) addRanks(b *Build, seq int64) (ranked []byte, err error) {
	for _, r := range ranks(b) {
		sum := fnv.New64a()
		sum.Write([]byte(r.kind + "\x00" + r.project + "\x00" + r.key))
		micros := r.duration.Microseconds()
		err := x.exec(`
			INSERT INTO ranks VALUES (?, ?, ?, ?, ?, ?, ?, 1, ?)
			ON CONFLICT DO UPDATE SET count = count + 1, total_us = total_us + excluded.total_us,
				label = iif(excluded.last_seq > last_seq, excluded.label, label),
				last_id = iif(excluded.last_seq > last_seq, excluded.last_id, last_id),
				last_seq = max(excluded.last_seq, last_seq)`,
			int64(sum.Sum64()), r.kind, r.project, r.key, r.label, b.ID, seq, micros)
		if err != nil {
			return nil, err
		}
		ranked = binary.BigEndian.AppendUint64(sum.Sum(ranked), uint64(micros))
	}
	return ranked, nil
}

func (x *index) subtractRanks(ranked []byte) error {
	for ; len(ranked) >= rankEntrySize; ranked = ranked[rankEntrySize:] {
		key, micros := int64(binary.BigEndian.Uint64(ranked)), int64(binary.BigEndian.Uint64(ranked[8:]))
		if err := x.exec(`DELETE FROM ranks WHERE hash = ? AND count = 1`, key); err != nil {
			return err
		}
		if err := x.exec(`UPDATE ranks SET count = count - 1, total_us = total_us - ? WHERE hash = ?`, micros, key); err != nil {
			return err
		}
	}
	return nil
}

// diskBytes is the size of a build's files.
func (f *folder) diskBytes(id string) int64 {
	return f.size(id+logExt) + f.size(id+recordExt) + f.size(id+linesExt) + f.size(id+eventsExt)
}
