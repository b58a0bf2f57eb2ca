package history

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/buildtrim/buildtrim/modules/hook/history/queue"
)

// The files of a build are its id and one of these endings.
const (
	logExt    = ".log"
	recordExt = ".json"
	linesExt  = ".lines"  // where lines start, for a large log
	eventsExt = ".events" // what happened after recording
	pinExt    = ".pin"
)

// isBuildFile reports whether a name is that of one of a build's files.
func isBuildFile(name string) bool {
	ext := filepath.Ext(name)
	return validID(strings.TrimSuffix(name, ext)) && slices.Contains([]string{logExt, recordExt, linesExt, eventsExt, pinExt}, ext)
}

// The queue holds a file for each piece of unfinished business, so that nobody has to list the builds.
const (
	queueDir  = queue.Dir
	newExt    = ".new"    // the index lacks the build's latest state; while it runs, this is its record
	untoldExt = ".untold" // the post-command hook has not seen the build
)

// maxRecord is the most that is read of any file but a log.
const maxRecord = 8 * megabyte

// A folder holds builds: it is the logs folder, or a spool with the same layout. A spool can be written from
// inside the sandbox, so a folder gives access only to the user's own regular files beneath it.
type folder struct {
	root  *os.Root
	spool bool
}

// openFolder opens an existing folder. The user may have moved the logs and left a link; a spool, which lies
// in a shared place, must be a real folder that nobody else can enter.
func openFolder(path string, spool bool) (*folder, error) {
	// The final slash makes a FIFO an error instead of a wait.
	root, err := os.OpenRoot(path + "/")
	if err != nil {
		return nil, err
	}
	if spool {
		opened, err := root.Stat(".")
		named, _ := os.Lstat(path)
		if err != nil || !os.SameFile(opened, named) || !ownedByUser(opened) || opened.Mode().Perm()&0o077 != 0 {
			_ = root.Close()
			return nil, fmt.Errorf("%s is not a private folder of this user", path)
		}
	}
	return &folder{root: root, spool: spool}, nil
}

// makeFolder opens a folder, and creates it first if need be.
func makeFolder(path string, spool bool) (*folder, error) {
	if err := os.MkdirAll(path, 0o700); err != nil {
		return nil, err
	}
	return openFolder(path, spool)
}

func ownedByUser(info fs.FileInfo) bool {
	return int(info.Sys().(*syscall.Stat_t).Uid) == os.Geteuid()
}

func (f *folder) close() { _ = f.root.Close() }

func (f *folder) path(name string) string { return filepath.Join(f.root.Name(), name) }

// writable reports whether files can be made in the folder.
func (f *folder) writable() bool {
	const writeAccess = 2
	return syscall.Access(f.root.Name(), writeAccess) == nil
}

// open opens a regular file. With os.O_CREATE it makes the file's subfolder too.
func (f *folder) open(name string, flag int) (*os.File, error) {
	// Root would follow a link that stays inside the folder.
	if flag&os.O_EXCL == 0 {
		if info, err := f.root.Lstat(name); err == nil && !info.Mode().IsRegular() {
			return nil, f.notPlain(name)
		}
	}
	flag |= syscall.O_NONBLOCK
	file, err := f.root.OpenFile(name, flag, 0o600)
	if errors.Is(err, fs.ErrNotExist) && flag&os.O_CREATE != 0 {
		_ = f.root.Mkdir(filepath.Dir(name), 0o700)
		file, err = f.root.OpenFile(name, flag, 0o600)
	}
	if err != nil || !f.spool {
		return file, err
	}
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() || !ownedByUser(info) || info.Sys().(*syscall.Stat_t).Nlink > 1 {
		_ = file.Close()
		return nil, f.notPlain(name)
	}
	return file, nil
}

// notPlain says that a name holds something that a folder treats as absent.
func (f *folder) notPlain(name string) error {
	return fmt.Errorf("%s is not a plain file: %w", f.path(name), fs.ErrNotExist)
}

// read returns the last limit bytes of a file, or all of a shorter one.
func (f *folder) read(name string, limit int64) ([]byte, error) {
	file, err := f.open(name, os.O_RDONLY)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	data := make([]byte, min(info.Size(), limit))
	n, err := file.ReadAt(data, info.Size()-int64(len(data)))
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return data[:n], err
}

// add appends to a file in one write, creating it if need be.
func (f *folder) add(name string, data []byte) error {
	file, err := f.open(name, os.O_WRONLY|os.O_CREATE|os.O_APPEND)
	if err != nil {
		return err
	}
	if len(data) > 0 {
		_, err = file.Write(data)
	}
	return errors.Join(err, file.Close())
}

const tempPrefix = ".tmp-"

// replace writes a file so that a reader sees the old content or the new.
func (f *folder) replace(name string, data []byte) error {
	temp := tempPrefix + strconv.FormatUint(rand.Uint64(), 36)
	err := f.add(temp, data)
	if err == nil {
		err = f.root.Rename(temp, name)
	}
	if err != nil {
		_ = f.root.Remove(temp)
	}
	return err
}

// size returns a file's size, or 0 if there is none.
func (f *folder) size(name string) int64 {
	info, err := f.root.Lstat(name)
	if err != nil {
		return 0
	}
	return info.Size()
}

func (f *folder) has(name string) bool {
	_, err := f.root.Lstat(name)
	return err == nil
}

// names lists a subfolder in order. One that cannot be read is empty.
func (f *folder) names(dir string) []string {
	file, err := f.root.OpenFile(dir, os.O_RDONLY|syscall.O_DIRECTORY, 0)
	if err != nil {
		return nil
	}
	defer file.Close()
	names, _ := file.Readdirnames(-1)
	slices.Sort(names)
	return names
}

// ids lists the builds that have a file with the given ending in a subfolder.
func (f *folder) ids(dir, ext string) []string { return idsIn(f.names(dir), ext) }

func idsIn(names []string, ext string) []string {
	var ids []string
	for _, name := range names {
		if id, ok := strings.CutSuffix(name, ext); ok && validID(id) {
			ids = append(ids, id)
		}
	}
	return ids
}

func queued(id, ext string) string { return queueDir + "/" + id + ext }

// remove deletes a build's files. The record goes first, so that nobody finds half a build.
func (f *folder) remove(id string) error {
	var errs []error
	for _, name := range []string{
		id + recordExt, queued(id, newExt), queued(id, untoldExt), id + logExt, id + linesExt, id + eventsExt, id + pinExt,
	} {
		if err := f.root.Remove(name); !errors.Is(err, fs.ErrNotExist) {
			errs = append(errs, err)
		}
	}
	return errors.Join(errs...)
}

// folders are the places where builds lie: the logs folder first, if it exists, then any spools.
type folders []*folder

func (s *Store) folders() folders {
	var all folders
	if f, err := openFolder(s.root.Logs(), false); err == nil {
		all = append(all, f)
	}
	for _, path := range s.spoolPaths() {
		if f, err := openFolder(path, true); err == nil {
			all = append(all, f)
		}
	}
	return all
}

func (all folders) close() {
	for _, f := range all {
		f.close()
	}
}

// write runs do in the logs folder or, if it fails there, in the spool. It returns the folder, still open.
func (s *Store) write(do func(*folder) error) (*folder, error) {
	var errs []error
	for _, spool := range []bool{false, true} {
		path := s.root.Logs()
		if spool {
			path = s.spoolPaths()[0]
		}
		f, err := makeFolder(path, spool)
		if err == nil {
			if err = do(f); err == nil {
				return f, nil
			}
			f.close()
		}
		errs = append(errs, err)
	}
	return nil, errors.Join(errs...)
}
