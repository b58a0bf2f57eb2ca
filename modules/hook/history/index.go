package history

import (
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"time"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

const indexFile = "index.db"

// migrations are applied in the order of their names. The index's user_version counts those that it has had.
//
//go:embed migrations/*.sql
var migrations embed.FS

var (
	errNewerIndex   = errors.New("the index was made by a newer buildtrim; upgrade, or delete it")
	errStaleIndex   = errors.New("the index does not match the files")
	errDamagedIndex = errors.New("the index is damaged")
	errBusy         = errors.New("the index is in use by another process; try again")
)

// index is one connection to the SQLite index. It is not safe for concurrent use.
type index struct {
	db         *sql.DB
	statements map[string]*sql.Stmt
}

// openSQLite opens a database over a single connection.
func openSQLite(path, params string) (*sql.DB, error) {
	db, err := sql.Open("sqlite", "file:"+(&url.URL{Path: path}).EscapedPath()+"?"+params)
	if err == nil {
		db.SetMaxOpenConns(1)
	}
	return db, err
}

// createPrivate makes an empty owner-only file if there is none, since SQLite's own would be readable by all.
// It never opens an existing one: closing that would drop the locks of this process's connections.
func createPrivate(path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return file.Close()
}

func connect(path, params string, patience time.Duration) (*index, error) {
	// Nothing is flushed to disk: an index that a power cut damages is made again from the files.
	db, err := openSQLite(path, fmt.Sprintf("%s&_pragma=busy_timeout(%d)&_pragma=synchronous(off)", params, patience.Milliseconds()))
	if err != nil {
		return nil, err
	}
	return &index{db: db, statements: map[string]*sql.Stmt{}}, nil
}

func (x *index) close() { _ = x.db.Close() }

func sqliteCode(err error) int {
	if e, ok := errors.AsType[*sqlite.Error](err); ok {
		return e.Code() & 0xff
	}
	return sqlite3.SQLITE_OK
}

// damaged reports whether err means that a database is corrupt, or is not the one that it should be.
func damaged(err error) bool {
	code := sqliteCode(err)
	return errors.Is(err, errDamagedIndex) || code == sqlite3.SQLITE_CORRUPT || code == sqlite3.SQLITE_NOTADB || code == sqlite3.SQLITE_ERROR
}

func busy(err error) bool {
	return errors.Is(err, errBusy) || sqliteCode(err) == sqlite3.SQLITE_BUSY
}

// lacking returns the migrations that the index has not had.
func (x *index) lacking() (version int, steps []fs.DirEntry, err error) {
	steps, err = migrations.ReadDir("migrations")
	if err == nil {
		err = x.db.QueryRow(`PRAGMA user_version`).Scan(&version)
	}
	if err != nil {
		return 0, nil, err
	}
	if version > len(steps) {
		return version, nil, errNewerIndex
	}
	return version, steps[max(version, 0):], nil
}

func (x *index) migrate() error {
	version, steps, err := x.lacking()
	if err != nil || len(steps) == 0 {
		return err
	}
	if _, err := x.db.Exec(`PRAGMA journal_mode = WAL`); err != nil {
		return err
	}
	return x.transact(func() error {
		for _, step := range steps {
			script, err := migrations.ReadFile("migrations/" + step.Name())
			if err != nil {
				return err
			}
			version++
			if _, err := x.db.Exec(fmt.Sprintf("%s; PRAGMA user_version = %d", script, version)); err != nil {
				return err
			}
		}
		return nil
	})
}

// complete reports whether the index has been filled since it was made.
func (x *index) complete() (complete bool, err error) {
	err = x.db.QueryRow(`SELECT coalesce(max(complete), 0) FROM state`).Scan(&complete)
	return complete, err
}

func (x *index) transact(do func() error) error {
	if _, err := x.db.Exec(`BEGIN IMMEDIATE`); err != nil {
		return err
	}
	if err := do(); err != nil {
		_, _ = x.db.Exec(`ROLLBACK`)
		return err
	}
	_, err := x.db.Exec(`COMMIT`)
	return err
}

func (x *index) prepare(query string) (*sql.Stmt, error) {
	if stmt, ok := x.statements[query]; ok {
		return stmt, nil
	}
	stmt, err := x.db.Prepare(query)
	if err == nil {
		x.statements[query] = stmt
	}
	return stmt, err
}

func (x *index) exec(query string, args ...any) error {
	stmt, err := x.prepare(query)
	if err == nil {
		_, err = stmt.Exec(args...)
	}
	return err
}

// collect runs a query and returns its rows, never nil. fields gives the places in a T that the columns go to.
func collect[T any](x *index, fields func(*T) []any, query string, args ...any) ([]T, error) {
	stmt, err := x.prepare(query)
	if err != nil {
		return nil, err
	}
	rows, err := stmt.Query(args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	all := []T{}
	for rows.Next() {
		var row T
		if err := rows.Scan(fields(&row)...); err != nil {
			return nil, err
		}
		all = append(all, row)
	}
	return all, rows.Err()
}

// column is the fields argument for a query with one column.
func column[T any](value *T) []any { return []any{value} }
