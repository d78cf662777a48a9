package storage_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tinylib/msgp/msgp"

	"github.com/wftui/wftui/storage"
	"github.com/wftui/wftui/storage/memory"
)

// line is a record of the form KEY=TEXT.
type line string

func (l *line) key() string                         { return strings.Split(string(*l), "=")[0] }
func (l *line) Msgsize() int                        { return msgp.StringPrefixSize + len(*l) }
func (l *line) MarshalMsg(b []byte) ([]byte, error) { return msgp.AppendString(b, string(*l)), nil }

func (l *line) UnmarshalMsg(b []byte) ([]byte, error) {
	text, rest, err := msgp.ReadStringBytes(b)
	*l = line(text)
	return rest, err
}

func lastDigit(l *line, keys *storage.Keys) { keys.Add(l.key()[len(l.key())-1:]) }

var (
	oldLines  = storage.NewTable("old line", (*line).key).Retired(2)
	keptLines = storage.NewTable("kept line", (*line).key)
	newLines  = storage.NewTable("new line", (*line).key)
	_         = keptLines.Index("digit", lastDigit)
	keptCount = keptLines.Counter("digit", lastDigit)
	newCount  = newLines.Counter("digit", lastDigit)

	plan = storage.UpgradePlan{
		Derived: []string{"kept line by digit", "kept line by colour"},
		Migrations: []storage.Migration{{Format: 2, Name: "lines", Run: func(u *storage.Upgrade) error {
			err := oldLines.Migrate(u, func(tx *storage.Tx, l *line) error {
				newLines.Put(tx, l)
				return nil
			})
			if err != nil {
				return err
			}
			return keptLines.Migrate(u, func(tx *storage.Tx, l *line) error {
				keptLines.Put(tx, new(*l+"!")) // a second visit would show
				return nil
			})
		}}},
	}
)

const keptRecords, oldRecords, oldRecordBytes = 2500, 30, 200 << 10

// olderStore has format 1's records, an index with wrong entries, and one that no longer exists.
func olderStore(t *testing.T) *memory.Store {
	store := memory.New()
	db, err := storage.Open(store)
	check(t, err)
	check(t, db.Update(t.Context(), func(tx *storage.Tx) error {
		storage.SetFormat(tx, 1)
		for i := range keptRecords {
			keptLines.Put(tx, new(line(fmt.Sprint(i, "="))))
		}
		for i := range oldRecords {
			oldLines.Put(tx, new(line(fmt.Sprint(i, "=", strings.Repeat("x", oldRecordBytes)))))
		}
		return nil
	}))
	check(t, db.Close())
	check(t, store.Drop([]storage.Space{{Prefix: [storage.SpaceBytes]byte(storage.PrefixOf("kept line count by digit"))}}))
	for _, name := range plan.Derived {
		check(t, store.Commit([]storage.Write{{Key: append(storage.PrefixOf(name), "red\x001"...), Value: []byte{1}}}))
	}
	return store
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

var errPowerOff = errors.New("the power is off")

// failingStore fails every commit after some, and notes the size of the largest.
type failingStore struct {
	storage.Store
	left, largest int
}

func (s *failingStore) Commit(writes []storage.Write) error {
	size := 0
	for _, w := range writes {
		size += len(w.Value)
	}
	s.left, s.largest = s.left-1, max(s.largest, size)
	if s.left < 0 {
		return errPowerOff
	}
	return s.Store.Commit(writes)
}

func upgrade(t *testing.T, store storage.Store, plan storage.UpgradePlan, report func(storage.UpgradeProgress)) error {
	db, err := storage.Open(store)
	if err != nil {
		return err
	}
	return errors.Join(db.Upgrade(t.Context(), plan, storage.UpgradeOptions{Report: report}), db.Close())
}

func checkUpgraded(t *testing.T, store storage.Store) {
	t.Helper()
	db, err := storage.Open(store)
	check(t, err)
	defer db.Close()
	check(t, db.View(func(r storage.Reader) error {
		storage.Verify(r, func(flaw storage.Flaw) { t.Errorf("%s: %s", flaw.Place, flaw.Problem) })
		if keptCount.Sum(r) != keptRecords || newCount.Sum(r) != oldRecords {
			t.Errorf("%d records were kept and %d moved", keptCount.Sum(r), newCount.Sum(r))
		}
		for key, l := range keptLines.Scan(r, storage.Range{}) {
			if *l != line(key+"=!") {
				t.Fatalf("a record was not visited exactly once: %s", *l)
			}
		}
		return nil
	}))
	for _, gone := range []string{"old line", "kept line by colour"} {
		check(t, store.Snapshot().Scan(storage.PrefixOf(gone), storage.PrefixOf(gone), func(_, _ []byte) bool {
			t.Errorf("%q is still stored", gone)
			return false
		}))
	}
}

func TestAnUpgradeGoesOnAfterAFailureAtAnyCommit(t *testing.T) {
	for commits := 0; ; commits++ {
		store := olderStore(t)
		failing := &failingStore{Store: store, left: commits}
		failure := upgrade(t, failing, plan, nil)
		if failure != nil && !errors.Is(failure, errPowerOff) {
			t.Fatal(failure)
		}
		check(t, upgrade(t, store, plan, nil))
		checkUpgraded(t, store)
		if failure == nil {
			if failing.largest > 2<<20 || commits < 10 {
				t.Errorf("the largest of %d commits had %d bytes", commits, failing.largest)
			}
			return
		}
	}
}

func TestTheFormatIsRaisedBeforeAnythingElseChanges(t *testing.T) {
	db, err := storage.Open(olderStore(t))
	check(t, err)
	defer db.Close()
	check(t, db.View(func(r storage.Reader) error {
		if format, first := storage.StoredFormat(r), keptLines.Get(r, "0"); format != storage.Format || *first != "0=" {
			t.Errorf("on opening, the format is %d and the first record %q", format, *first)
		}
		return nil
	}))
}

func TestAFailedMigrationNamesItsRecordAndCanBeRepeated(t *testing.T) {
	store := olderStore(t)
	faulty := storage.UpgradePlan{Derived: plan.Derived, Migrations: []storage.Migration{{Format: 2, Name: "lines", Run: func(u *storage.Upgrade) error {
		return oldLines.Migrate(u, func(*storage.Tx, *line) error { return errors.New("too odd") })
	}}}}
	if err := upgrade(t, store, faulty, nil); err == nil || !strings.Contains(err.Error(), `the old line "0": too odd`) {
		t.Errorf("the upgrade gave %v", err)
	}
	check(t, upgrade(t, store, plan, nil))
	checkUpgraded(t, store)
}

func TestOnlyAnOlderStoreReportsProgress(t *testing.T) {
	var steps []string
	mostRecords := 0
	report := func(p storage.UpgradeProgress) {
		steps = append(steps, fmt.Sprintf("%d/%d %s", p.Step, p.Steps, p.Name))
		mostRecords = max(mostRecords, p.Records)
	}
	older := olderStore(t)
	for _, store := range []storage.Store{older, older, memory.New()} {
		check(t, upgrade(t, store, plan, report))
	}
	if want := []string{"0/0 ", "1/3 indexes", "2/3 lines", "3/3 old tables"}; !slices.Equal(slices.Compact(steps), want) || mostRecords != keptRecords {
		t.Errorf("the steps were %q, with up to %d records", steps, mostRecords)
	}
}

func TestOnlyOlderBackupsHoldARetiredTable(t *testing.T) {
	holds := func(format int) bool { return slices.Contains(storage.Portable(format), storage.AnyTable(oldLines)) }
	if !holds(1) || holds(2) {
		t.Errorf("format 1 has it: %v; format 2: %v", holds(1), holds(2))
	}
}
