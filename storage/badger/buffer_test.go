package badger

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/wftui/wftui/storage"
)

// busySpace is that of the short-lived table which package storetest declares.
func busySpace() storage.Space {
	all := storage.Spaces()
	return all[slices.IndexFunc(all, func(s storage.Space) bool { return s.Name == "test note" })]
}

func busyKey(n int) string { return fmt.Sprintf("%s%04d", busySpace().Prefix, n) }

// crash closes the store without writing its buffer back.
func crash(t *testing.T, store *Store) {
	t.Helper()
	store.writing.Lock()
	store.buffer = buffer{}
	store.writing.Unlock()
	must(t, store.Close())
}

// randomCommit changes the model too. Its keys come from a window that moves on, as a bulk run's do.
func randomCommit(random *rand.Rand, model map[string]string, round int) (writes []storage.Write) {
	count := []int{1, 5, 300, 300, 300, 300, 900}[random.IntN(7)]
	prefix := busyKey(0)[:storage.SpaceBytes]
	for range count {
		key := fmt.Sprintf("%s%04d", prefix, 4*round+random.IntN(600))
		if random.IntN(20) == 0 {
			key = fmt.Sprint("plain ", random.IntN(10))
		}
		if random.IntN(3) == 0 {
			writes = append(writes, storage.Write{Key: []byte(key), Delete: true})
			delete(model, key)
			continue
		}
		write := set(key, fmt.Sprint(random.Int()))
		if random.IntN(20_000) == 0 {
			write = set(key, strings.Repeat("x", largestBundle))
		}
		_, exists := model[key]
		write.IsNew, model[key] = !exists, string(write.Value)
		writes = append(writes, write)
	}
	return writes
}

func checkSnapshot(t *testing.T, random *rand.Rand, snapshot storage.Snapshot, model map[string]string) {
	t.Helper()
	start := random.IntN(1500)
	from := busyKey(start)
	prefix, most := from[:storage.SpaceBytes+random.IntN(4)], 1+random.IntN(400)
	var got, want []string
	for _, key := range slices.Sorted(maps.Keys(model)) {
		if strings.HasPrefix(key, prefix) && key >= from && len(want) < most {
			want = append(want, key+"="+model[key])
		}
	}
	must(t, snapshot.Scan([]byte(prefix), []byte(from), func(key, value []byte) bool {
		got = append(got, string(key)+"="+string(value))
		return len(got) < most
	}))
	if !slices.Equal(got, want) {
		t.Fatalf("a scan of %q from %q gives %.40q, want %.40q", prefix, from, got, want)
	}
	for n := start; n < start+30; n++ {
		key, value := busyKey(n), ""
		must(t, snapshot.Get([]byte(key), func(stored []byte) error {
			value = string(stored)
			return nil
		}))
		if value != model[key] {
			t.Fatalf("%q is %.40q, want %.40q", key, value, model[key])
		}
	}
}

func TestBufferedWritesAreSeenInOrderAndSurviveACrash(t *testing.T) {
	random, dir, model := rand.New(rand.NewPCG(1, 2)), t.TempDir(), map[string]string{}
	store := open(t, dir)
	earlier, modelThen := store.Snapshot(), map[string]string{}
	rounds := 300
	if testing.Short() {
		rounds = 100
	}
	for round := range rounds {
		must(t, store.Commit(randomCommit(random, model, round)))
		checkSnapshot(t, random, earlier, modelThen)
		if round%10 == 9 {
			earlier.Close()
			if round%100 == 99 {
				crash(t, store)
				store = open(t, dir)
			}
			earlier, modelThen = store.Snapshot(), maps.Clone(model)
		}
	}
	earlier.Close()
	must(t, store.Close())
	store = open(t, dir)
	defer store.Close()
	if got := contents(t, store); !maps.Equal(got, model) {
		t.Errorf("the closed store holds %d keys, want the model's %d and no bundle", len(got), len(model))
	}
}

func TestWritesThatAreSoonReplacedNeverReachTheirKeys(t *testing.T) {
	var b buffer
	var created, replaced []storage.Write
	for n := range 2 * worthBundling {
		created = append(created, storage.Write{Key: []byte(busyKey(n)), Value: []byte("first"), IsNew: true})
		replaced = append(replaced, storage.Write{Key: []byte(busyKey(n)), Value: []byte("second"), Delete: n > 0})
	}
	var reached []string
	for _, writes := range [][]storage.Write{created, replaced, nil} {
		for _, w := range b.absorb(writes) {
			if storage.IsShortLived(w.Key) {
				reached = append(reached, string(w.Key)+"="+string(w.Value))
			}
		}
	}
	if want := []string{busyKey(0) + "=second"}; !slices.Equal(reached, want) || len(b.bundles) > 0 {
		t.Errorf("Badger got %q with %d bundles left, want only %q", reached, len(b.bundles), want)
	}
}

func TestDroppingASpaceTakesItsBufferedWrites(t *testing.T) {
	store := open(t, t.TempDir())
	defer store.Close()
	var writes []storage.Write
	for n := range worthBundling {
		writes = append(writes, set(busyKey(n), "value"))
	}
	must(t, store.Commit(writes))
	must(t, store.Drop([]storage.Space{busySpace()}))
	if left := contents(t, store); len(left) > 0 {
		t.Errorf("%d keys are left", len(left))
	}
}
