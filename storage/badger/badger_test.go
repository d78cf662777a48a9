package badger

import (
	"crypto/rand"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"testing"

	"github.com/wftui/wftui/storage"
	"github.com/wftui/wftui/storage/storetest"
)

func open(t *testing.T, dir string) *Store {
	t.Helper()
	store, err := Open(dir, slog.New(slog.DiscardHandler))
	must(t, err)
	return store
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func set(key, value string) storage.Write {
	return storage.Write{Key: []byte(key), Value: []byte(value)}
}

func contents(t *testing.T, store *Store) map[string]string {
	snapshot, all := store.Snapshot(), map[string]string{}
	defer snapshot.Close()
	must(t, snapshot.Scan(nil, nil, func(key, value []byte) bool {
		all[string(key)] = string(value)
		return true
	}))
	return all
}

func TestConformance(t *testing.T) {
	storetest.Run(t, func(t *testing.T) func() (*storage.DB, error) {
		dir := t.TempDir()
		return func() (*storage.DB, error) { return storage.Open(open(t, dir)) }
	})
}

func TestCommitCutShortIsUndone(t *testing.T) {
	dir := t.TempDir()
	store := open(t, dir)
	must(t, store.Commit([]storage.Write{set("changed", "old"), set("deleted", "old")}))
	want := contents(t, store)

	must(t, store.commitWhole(store.visible+1, []storage.Write{{Key: stagingKey}}))
	must(t, store.commitWhole(store.visible+2, []storage.Write{set("changed", "new"), set("added", "new"), {Key: []byte("deleted"), Delete: true}}))
	for _, when := range []string{"while it is being written", "after the crash", "after another start"} {
		if got := contents(t, store); !maps.Equal(got, want) {
			t.Errorf("%s the store holds %v, want %v", when, got, want)
		}
		must(t, store.Close())
		store = open(t, dir)
	}
	must(t, store.Close())
}

func TestEmptyLogsThatACrashLeftAreNoObstacle(t *testing.T) {
	dir := t.TempDir()
	store := open(t, dir)
	must(t, store.Commit([]storage.Write{set("key", "value")}))
	must(t, store.Close())
	for _, name := range []string{"00007.mem", "00008.mem", "000009.vlog"} {
		must(t, os.WriteFile(filepath.Join(dir, name), nil, 0o600))
	}
	store = open(t, dir)
	defer store.Close()
	if got := contents(t, store); got["key"] != "value" {
		t.Errorf("the store holds %v", got)
	}
}

func TestShortCommandsDoNotPileUpTables(t *testing.T) {
	const commands = 20
	dir := t.TempDir()
	for i := range commands {
		store := open(t, dir)
		must(t, store.Commit([]storage.Write{set(fmt.Sprint(i), "value")}))
		must(t, store.Close())
	}
	store := open(t, dir)
	defer store.Close()
	if tables, keys := store.db.Levels()[0].NumTables, len(contents(t, store)); tables > 13 || keys != commands {
		t.Errorf("%d commands left %d tables on level 0 and %d keys", commands, tables, keys)
	}
}

func TestReclaimGivesSpaceBackAndKeepsTheRest(t *testing.T) {
	store := open(t, t.TempDir())
	defer store.Close()
	must(t, store.Commit([]storage.Write{set("kept", "value")}))
	var fill, purge []storage.Write
	for i := range 20_000 {
		write := set(fmt.Sprint("key", i), rand.Text()+rand.Text()+rand.Text())
		fill, purge = append(fill, write), append(purge, storage.Write{Key: write.Key, Delete: true})
	}
	for range 3 {
		must(t, store.Commit(fill))
		full, err := store.Usage()
		must(t, err)
		must(t, store.Commit(purge))
		must(t, store.Reclaim())
		after, err := store.Usage()
		must(t, err)
		got := contents(t, store)
		delete(got, string(logSizeKey))
		if after.OnDisk > full.OnDisk/5 || len(got) != 1 || got["kept"] != "value" {
			t.Fatalf("%d of %d bytes and %d keys are left", after.OnDisk, full.OnDisk, len(got))
		}
	}
}

func TestLargeValuesThatWereReplacedGiveTheirSpaceBack(t *testing.T) {
	const valueBytes, edits = 2 << 20, 60
	dir, value := t.TempDir(), make([]byte, valueBytes)
	store := open(t, dir)
	for range edits {
		_, _ = rand.Read(value)
		must(t, store.Commit([]storage.Write{{Key: []byte("large"), Value: value}}))
	}
	must(t, store.Close())
	store = open(t, dir)
	defer store.Close()
	usage, err := store.Usage()
	must(t, err)
	if kept := contents(t, store)["large"] == string(value); !kept || usage.OnDisk > edits*valueBytes/3 {
		t.Errorf("%d bytes are left; the last value is kept: %t", usage.OnDisk, kept)
	}
}

func TestScansPastDeletedKeysMissNothing(t *testing.T) {
	store := open(t, t.TempDir())
	defer store.Close()
	var fill, purge []storage.Write
	for i := range 3 * worthNoting {
		write := set(fmt.Sprintf("key%05d", i), "value")
		fill, purge = append(fill, write), append(purge, storage.Write{Key: write.Key, Delete: true})
	}
	want := map[string]string{"a": "first", "z": "last"}
	must(t, store.Commit(append(fill, set("a", "first"))))
	before := store.Snapshot()
	defer before.Close()
	must(t, store.Commit(purge))
	for range 2 * worthSeeking {
		must(t, store.Commit([]storage.Write{set("z", "last")}))
	}
	for range 2 {
		if got := contents(t, store); !maps.Equal(got, want) || len(*store.gaps.Load()) != 1 {
			t.Fatalf("found %v and %d gaps", got, len(*store.gaps.Load()))
		}
	}

	earlier := 0
	must(t, before.Scan([]byte("key"), []byte("key"), func(_, _ []byte) bool {
		earlier++
		return true
	}))
	want["key02000"] = "back"
	must(t, store.Commit([]storage.Write{set("key02000", "back")}))
	if got := contents(t, store); !maps.Equal(got, want) || earlier != len(fill) {
		t.Errorf("found %v now, and %d keys in the earlier snapshot", got, earlier)
	}
}
