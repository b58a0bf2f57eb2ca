package history

import (
	"database/sql"
	"encoding/json"
	"errors"
	"iter"
	"strings"
)

// documentsSchema has no migrations: an index is only a copy of its sources, and can be made again.
const documentsSchema = `
CREATE TABLE IF NOT EXISTS sources (path TEXT PRIMARY KEY, stamp TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS passages (id INTEGER PRIMARY KEY, source TEXT NOT NULL, line INTEGER NOT NULL);
CREATE INDEX IF NOT EXISTS passages_by_source ON passages (source);
CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5 (title, body, tokenize = 'porter unicode61 remove_diacritics 2');
CREATE TRIGGER IF NOT EXISTS drop_words AFTER DELETE ON passages BEGIN DELETE FROM words WHERE rowid = old.id; END;`

// Passage is a part of a file that a search can find, such as the text under a heading.
type Passage struct {
	Title, Body string
	// Line is where it starts. Passages of one file that have the same Line make one match.
	Line int
}

// PassageMatch is a passage that a search found.
type PassageMatch struct {
	Source, Title, Snippet string
	Line                   int
	// Rank is lower for a better match.
	Rank float64
}

// Documents is a stemmed full-text index of files, apart from that of builds. It takes no lock of its own,
// so its user keeps writers apart.
type Documents struct {
	db *sql.DB
}

// OpenDocuments opens the index at path, which is made unless readOnly. With an empty path it is temporary.
func OpenDocuments(path string, readOnly bool) (*Documents, error) {
	params := "mode=ro"
	if !readOnly {
		// No write-ahead log, because a reader of one has to write to its folder.
		params = "_pragma=auto_vacuum(full)&_pragma=synchronous(off)"
	}
	if !readOnly && path != "" {
		if err := createPrivate(path); err != nil {
			return nil, err
		}
	}
	db, err := openSQLite(path, params)
	if err != nil {
		return nil, err
	}
	if !readOnly {
		if _, err := db.Exec(documentsSchema); err != nil {
			return nil, errors.Join(err, db.Close())
		}
	}
	return &Documents{db}, nil
}

// Close releases the index.
func (d *Documents) Close() error { return d.db.Close() }

// Stamps returns the stamp that each source was last put in with.
func (d *Documents) Stamps() (map[string]string, error) {
	rows, err := d.db.Query(`SELECT path, stamp FROM sources`)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	stamps := map[string]string{}
	for rows.Next() {
		var path, stamp string
		if err := rows.Scan(&path, &stamp); err != nil {
			return nil, err
		}
		stamps[path] = stamp
	}
	return stamps, rows.Err()
}

// Put replaces all that the index holds of a source. With nil passages it drops the source.
func (d *Documents) Put(source, stamp string, passages iter.Seq[Passage]) error {
	tx, err := d.db.Begin()
	if err != nil {
		return err
	}
	exec := func(query string, args ...any) {
		if err == nil {
			_, err = tx.Exec(query, args...)
		}
	}
	exec(`DELETE FROM passages WHERE source = ?`, source)
	exec(`DELETE FROM sources WHERE path = ?`, source)
	if passages != nil {
		exec(`INSERT INTO sources VALUES (?, ?)`, source, stamp)
		for p := range passages {
			exec(`INSERT INTO passages (source, line) VALUES (?, ?)`, source, p.Line)
			exec(`INSERT INTO words (rowid, title, body) VALUES (last_insert_rowid(), ?, ?)`, p.Title, p.Body)
			if err != nil {
				break
			}
		}
	}
	if err != nil {
		_ = tx.Rollback()
		return err
	}
	return tx.Commit()
}

// Search returns the best passages of the given sources that hold all the words. A title counts fourfold.
func (d *Documents) Search(words string, sources []string, limit int) ([]PassageMatch, error) {
	query := matchWords(words)
	if query == "" || len(sources) == 0 {
		return nil, nil
	}
	list, err := json.Marshal(sources)
	if err != nil {
		return nil, err
	}
	rows, err := d.db.Query(`
		SELECT source, line, title, highlight(words, 1, ?, ''), rank
		FROM words CROSS JOIN passages ON passages.id = words.rowid
		WHERE words MATCH ? AND rank MATCH 'bm25(4, 1)' AND +source IN (SELECT value FROM json_each(?))
		ORDER BY rank`, hitMark, query, string(list))
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var matches []PassageMatch
	seen := map[PassageMatch]bool{}
	for len(matches) < limit && rows.Next() {
		var m PassageMatch
		if err := rows.Scan(&m.Source, &m.Line, &m.Title, &m.Snippet, &m.Rank); err != nil {
			return nil, err
		}
		if place := (PassageMatch{Source: m.Source, Line: m.Line}); !seen[place] {
			seen[place] = true
			m.Snippet = snippet(m.Snippet)
			matches = append(matches, m)
		}
	}
	return matches, rows.Err()
}

// hitMark stands before each word that a search matched.
const hitMark = "\x02"

// snippet returns, as one line, the text from near the line that has the most different hits. SQLite's own
// takes time by the square of the hits, which is many seconds for a log.
func snippet(marked string) string {
	const before, length = 60, 200
	start, most, offset := 0, 0, 0
	for line := range strings.Lines(marked) {
		lead, hits, _ := strings.Cut(line, hitMark)
		different := map[string]bool{}
		for hit := range strings.SplitSeq(hits, hitMark) {
			if hit != "" {
				different[strings.ToLower(hit[:min(len(hit), 3)])] = true
			}
		}
		if len(different) > most {
			start, most = offset, len(different)
			if len(lead) > before {
				start += len(lead) - before + strings.IndexByte(lead[len(lead)-before:], ' ') + 1
			}
		}
		offset += len(line)
	}
	text := marked[start:min(len(marked), start+length)]
	if start+length < len(marked) {
		text += "…"
	}
	if start > 0 && marked[start-1] != '\n' {
		text = "…" + text
	}
	return strings.Join(strings.Fields(strings.ToValidUTF8(strings.ReplaceAll(text, hitMark, ""), "")), " ")
}
