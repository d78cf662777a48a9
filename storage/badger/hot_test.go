package badger

import (
	"strings"
	"testing"

	"github.com/wftui/wftui/storage"
)

func TestAKeyThatIsReadOftenFollowsItsSnapshot(t *testing.T) {
	store := open(t, t.TempDir())
	defer store.Close()
	wantOften := func(snapshot storage.Snapshot, want string) {
		t.Helper()
		defer snapshot.Close()
		for range 3 {
			got := ""
			must(t, snapshot.Get([]byte("hotkey"), func(value []byte) error { got = string(value); return nil }))
			if got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		}
	}
	must(t, store.Commit([]storage.Write{set("hotkey", "old")}))
	earlier := store.Snapshot()
	wantOften(store.Snapshot(), "old")
	must(t, store.Commit([]storage.Write{set("hotkey", "new")}))
	wantOften(store.Snapshot(), "new")
	wantOften(earlier, "old")
	wantOften(store.Snapshot(), "new")
	must(t, store.Commit([]storage.Write{{Key: []byte("hotkey"), Delete: true}}))
	wantOften(store.Snapshot(), "")
	long := strings.Repeat("x", hotValueBytes+1)
	must(t, store.Commit([]storage.Write{set("hotkey", "replaced at once"), set("hotkey", long)}))
	wantOften(store.Snapshot(), long)
	must(t, store.Commit([]storage.Write{set("hotkey", "last")}))
	wantOften(store.Snapshot(), "last")
	must(t, store.Drop([]storage.Space{{Prefix: [storage.SpaceBytes]byte{'h', 'o', 't'}}}))
	wantOften(store.Snapshot(), "")
}
