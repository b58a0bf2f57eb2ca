package history

import (
	"bufio"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/buildtrim/buildtrim/modules/hook/config"
	"github.com/buildtrim/buildtrim/modules/trim"
)

// recorderRoot, in the environment, turns the test binary into a recorder that waits to be killed.
const recorderRoot = "HISTORY_TEST_RECORDER"

func TestMain(m *testing.M) {
	root := os.Getenv(recorderRoot)
	if root == "" {
		os.Exit(m.Run())
	}
	b := &Build{Argv: []string{"go", "test"}, Dir: "/no/such/app", Session: "s", Call: &Call{ID: "1"}}
	r, err := Open(config.Root(root), config.Default()).Begin(b)
	if err != nil {
		panic(err)
	}
	_, _ = r.Write([]byte("=== RUN   TestA\n    a_test.go:9: got 1, want 2\n--- FAIL: TestA (0.00s)\n=== RUN   TestHangs\n"))
	fmt.Println(b.ID)
	_, _ = os.Stdin.Read(make([]byte, 1))
	r.die()
}

func TestKilledBuildBecomesInterruptedWithItsErrors(t *testing.T) {
	s := newStore(t)
	recorder := exec.Command(must(os.Executable())(t))
	recorder.Env = append(os.Environ(), recorderRoot+"="+string(s.root))
	stdin := must(recorder.StdinPipe())(t)
	defer stdin.Close()
	stdout := must(recorder.StdoutPipe())(t)
	check(t, recorder.Start())
	id := strings.TrimSpace(must(bufio.NewReader(stdout).ReadString('\n'))(t))

	running := must(s.Get(id))(t)
	equal(t, "verdict", running.Report.Verdict, trim.Running)
	equal(t, "running tests", running.Report.RunningTests, []string{"TestHangs"})
	equal(t, "running builds", listed(t, s, Filter{Verdict: trim.Running}), []string{id})
	equal(t, "deleting it", s.Delete(id), ErrRunning)
	version := s.Version()

	check(t, recorder.Process.Kill())
	_ = recorder.Wait()
	untold := must(s.Untold("s"))(t)
	equal(t, "untold", ids(untold...), []string{id})
	equal(t, "verdict", untold[0].Report.Verdict, trim.Interrupted)
	if digest := untold[0].Report.Digest(trim.DigestOptions{}); !strings.Contains(digest, "got 1, want 2") {
		t.Errorf("the digest lacks the failure:\n%s", digest)
	}
	equal(t, "version changed", s.Version() != version, true)
	equal(t, "running builds", listed(t, s, Filter{Verdict: trim.Running}), nil)
	equal(t, "interrupted builds", listed(t, s, Filter{Verdict: trim.Interrupted}), []string{id})
}

func TestRecordSurvivesAndFilesAreOwnerOnly(t *testing.T) {
	s := newStore(t)
	b := run(t, s, Build{Session: "s", Call: &Call{ID: "1"}, Shown: "digest"}, compileError, 1)
	check(t, s.Pin(b.ID, true))
	s.Fault(errors.New("a fault"))
	check(t, s.Sync())
	must(indexDB(t, s).Exec(`SELECT * FROM builds`))(t) // keeps the WAL's files in being

	got := must(s.Get(b.ID))(t)
	equal(t, "problem", describe(got.Report.Problems[0]), "cart.go:12: undefined: total")
	equal(t, "log", string(must(os.ReadFile(s.LogPath(b.ID)))(t)), compileError)
	equal(t, "log bytes", got.LogBytes, int64(len(compileError)))
	equal(t, "shown", got.Shown, "digest")
	check(t, filepath.WalkDir(filepath.Dir(string(s.root)), func(path string, d fs.DirEntry, err error) error {
		if mode := must(d.Info())(t).Mode(); mode.Perm()&0o077 != 0 {
			t.Errorf("%s has mode %v", path, mode)
		}
		return err
	}))
}

func TestIDsNameNothingButBuilds(t *testing.T) {
	s := newStore(t)
	b := run(t, s, Build{}, passingBuild, 0)
	for _, id := range []string{"", ".", "index.db", "../../ab", b.ID + "/", "./" + b.ID, b.ID[:7] + "\x00", "00000000"} {
		_, getErr := s.Get(id)
		_, logErr := s.OpenLog(id)
		for _, err := range []error{getErr, logErr, s.Pin(id, true), s.Delete(id)} {
			if !errors.Is(err, ErrNotFound) {
				t.Errorf("id %q: got %v, want ErrNotFound", id, err)
			}
		}
	}
}

func TestManyBuildsAtOnceAreAllKept(t *testing.T) {
	s := newStore(t)
	recorded := make([]string, 64)
	var wg sync.WaitGroup
	for i := range recorded {
		wg.Go(func() {
			session := fmt.Sprint("session ", i)
			b := run(t, s, Build{Session: session, Call: &Call{ID: session}}, compileError, 1)
			recorded[i] = b.ID
			untold, err := s.Untold(session)
			equal(t, "untold", ids(untold...), []string{b.ID})
			if err := errors.Join(err, s.Told(b, "more"), s.Sync()); err != nil {
				t.Error(err)
			}
		})
	}
	wg.Wait()
	equal(t, "builds", sorted(listed(t, s, Filter{Limit: 100})), sorted(recorded))
	equal(t, "characters that the hooks added", must(s.Get(recorded[0]))(t).Shown, "more")
	equal(t, "waiting", s.Waiting(), false)
	equal(t, "faults", s.Faults(), nil)
}

func TestOneOfRacingHooksWins(t *testing.T) {
	s := newStore(t)
	equal(t, "waiting in a new store", s.Waiting(), false)
	b := run(t, s, Build{Session: "s", Call: &Call{ID: "1"}, Shown: "digest"}, compileError, 1)
	run(t, s, Build{Session: "other", Call: &Call{ID: "2"}}, compileError, 1)
	run(t, s, Build{Session: "s"}, compileError, 1)
	equal(t, "untold", ids(must(s.Untold("s"))(t)...), ids(b))
	equal(t, "of the call", ids(s.OfCall("1")...), ids(b))

	var winners atomic.Int32
	var wg sync.WaitGroup
	for range 8 {
		wg.Go(func() {
			own := *b
			if err := s.Told(&own, "added"); err == nil {
				winners.Add(1)
			} else if !errors.Is(err, ErrTold) {
				t.Error(err)
			}
		})
	}
	wg.Wait()
	equal(t, "winners", winners.Load(), 1)
	equal(t, "shown", must(s.Get(b.ID))(t).Shown, "digest\nadded")

	check(t, s.Sync())
	equal(t, "waiting for the other session", s.Waiting(), true)
	check(t, s.at(2*untoldFor).Sync())
	equal(t, "waiting once no hook can come", s.Waiting(), false)
}

func TestWhatIsToldOfARunningBuildOutlastsItsEnd(t *testing.T) {
	s := newStore(t)
	b := &Build{Session: "s", Call: &Call{ID: "1"}}
	r := begin(t, s, b, compileError)
	b.Shown = "still running"
	check(t, r.Checkpoint(b))
	check(t, s.at(2*untoldFor).Sync())
	seen := must(s.Untold("s"))(t)[0]
	equal(t, "checkpoint", seen.Shown, "still running")
	check(t, s.Told(seen, "so far"))

	b.Report, b.Shown = &trim.Report{Verdict: trim.Failed}, "digest"
	check(t, r.Finish(b))
	equal(t, "shown", must(s.Get(b.ID))(t).Shown, "digest\nso far")
}

func TestRunawayLogStopsGrowing(t *testing.T) {
	s := newStore(t)
	s.cfg.MaxLogMB = 1
	r := begin(t, s, &Build{}, strings.Repeat("1234567\n", megabyte/8))
	defer r.die()
	equal(t, "loss at the limit", r.Loss(), "")
	equal(t, "written past it", must(r.Write([]byte("more\n")))(t), 5)
	equal(t, "loss", r.Loss(), "The log stops after line 131072: it is capped at 1 MB (max_log_mb).")
	equal(t, "size", must(os.Stat(r.Path()))(t).Size(), megabyte)
}

func TestFullDiskCostsOnlyTheLog(t *testing.T) {
	full, err := os.OpenFile("/dev/full", os.O_WRONLY, 0)
	if err != nil {
		t.Skip("no /dev/full here")
	}
	s, b := newStore(t), &Build{}
	r := begin(t, s, b, "first\n")
	check(t, r.file.Close())
	r.file = full
	equal(t, "written", must(r.Write([]byte("second\n")))(t), 7)
	equal(t, "loss", r.Loss(), "The log is cut short: no space left on device.")
	b.Report = &trim.Report{Verdict: trim.Failed}
	check(t, r.Finish(b))
	equal(t, "builds", listed(t, s, Filter{}), ids(b))
}

func TestPeekReadsOnlyTheStartOfALargeRunningLog(t *testing.T) {
	s, b := newStore(t), &Build{}
	r := begin(t, s, b, strings.Repeat(strings.Repeat("x", 1023)+"\n", 9<<10))
	defer r.die()
	peeked := must(s.Peek(b.ID))(t).Report
	equal(t, "bytes peeked at", peeked.Counts.Bytes, 8*megabyte)
	equal(t, "notes", len(peeked.Notes), 1)
	equal(t, "bytes got", must(s.Get(b.ID))(t).Report.Counts.Bytes, 9*megabyte)
}

func TestRecentListsASessionWithoutTheIndex(t *testing.T) {
	s := newStore(t)
	var want []string
	for range 150 { // more than a journal's tail holds
		want = append(want, run(t, s, Build{Session: "s"}, passingBuild, 0).ID)
	}
	run(t, s, Build{Session: "other"}, passingBuild, 0)
	slices.Reverse(want)
	check(t, s.Delete(want[1]))
	equal(t, "recent", ids(must(s.Recent("s", 3))(t)...), []string{want[0], want[2], want[3]})
	equal(t, "an index was made", exists(s.file(indexFile)), false)
}

func TestSyncIfDueKeepsTheQueueShort(t *testing.T) {
	s := newStore(t)
	for range 100 {
		check(t, s.SyncIfDue(run(t, s, Build{}, passingBuild, 0)))
	}
	if queue := must(os.ReadDir(s.file(queueDir)))(t); len(queue) == 0 || len(queue) > 32 {
		t.Errorf("%d builds wait, want a few", len(queue))
	}
}

func TestFaultsAreFoldedBoundedAndForgotten(t *testing.T) {
	s := newStore(t)
	s.Fault(nil)
	equal(t, "a store was made for no fault", exists(string(s.root)), false)
	for i := range 2 * maxFaults {
		s.Fault(fmt.Errorf("fault %d", i))
		s.Fault(errors.New("again\nand again"))
	}
	faults := s.Faults()
	equal(t, "faults", len(faults), maxFaults)
	equal(t, "last", fmt.Sprint(faults[maxFaults-1].Message, faults[maxFaults-1].Count), "again; and again40")
	equal(t, "faults after retention", len(s.at(8*24*time.Hour).Faults()), 0)
}

func TestAnUnfinishedBuildIsNotNamedForItsWrapper(t *testing.T) {
	s, b := newStore(t), &Build{Argv: []string{"timeout", "600", "go", "test", "./..."}}
	r := begin(t, s, b, compileError)
	equal(t, "running", must(s.Get(b.ID))(t).Report.Command, "go test")
	r.die()
	equal(t, "killed", must(s.Get(b.ID))(t).Report.Command, "go test")
}
