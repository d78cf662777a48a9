// Package storetest is the conformance suite that every back end passes.
package storetest

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/wftui/wftui/storage"
)

// Run checks a back end. Each call of newPlace gives a way to open one empty store, again and again.
func Run(t *testing.T, newPlace func(t *testing.T) (open func() (*storage.DB, error))) {
	for name, check := range map[string]func(*testing.T, func() *storage.DB){
		"tables, indexes and counters follow a map": followsAMap,
		"a view does not change":                    viewsAreStable,
		"a huge commit is whole and durable":        hugeCommit,
		"concurrent updates all count":              concurrentUpdates,
		"long keys keep their order":                longKeys,
		"absence is exact": func(t *testing.T, reopen func() *storage.DB) {
			db := reopen()
			absenceIsExact(t, db, db)
		},
	} {
		t.Run(name, func(t *testing.T) {
			open := newPlace(t)
			var db *storage.DB
			closeDB := func() {
				if db != nil {
					must(t, db.Close())
				}
			}
			t.Cleanup(closeDB)
			check(t, func() *storage.DB {
				closeDB()
				var err error
				db, err = open()
				must(t, err)
				return db
			})
		})
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

var tags = []string{"a", "ab", "b"}

func followsAMap(t *testing.T, reopen func() *storage.DB) {
	db, random, want := reopen(), rand.New(rand.NewPCG(1, 2)), map[string]*note{}
	refusal := errors.New("refused")
	for round := range 300 {
		next, refused := maps.Clone(want), random.IntN(4) == 0
		err := db.Update(t.Context(), func(tx *storage.Tx) error {
			notes.Prefetch(tx, slices.Values([]string{"k3", "k7", "absent"}))
			for range random.IntN(6) {
				n := &note{Key: fmt.Sprint("k", random.IntN(15)), Tags: tags[random.IntN(2):][:random.IntN(3)], Body: fmt.Sprint(round)}
				if random.IntN(3) == 0 {
					notes.Delete(tx, n.Key)
					delete(next, n.Key)
				} else {
					notes.Put(tx, n)
					next[n.Key] = n
				}
			}
			if err := compare(tx, next); err != nil || !refused {
				return err
			}
			return refusal
		})
		if !errors.Is(err, refusal) {
			must(t, err)
			want = next
		}
		if round%100 == 99 {
			db = reopen()
		}
		must(t, db.View(func(r storage.Reader) error { return errors.Join(compare(r, want), compareCounts(r, want)) }))
	}
}

func compare(r storage.Reader, want map[string]*note) error {
	var got, expected []string
	for key, n := range notes.Scan(r, storage.Range{Prefix: "k"}.After("k1")) {
		got = append(got, key+"="+n.Body)
	}
	for _, key := range slices.Sorted(maps.Keys(want)) {
		if key > "k1" {
			expected = append(expected, key+"="+want[key].Body)
		}
	}
	for _, tag := range tags {
		for _, n := range notesByTag.Scan(r, storage.Range{Prefix: storage.Fields(tag)}) {
			got = append(got, tag+":"+n.Key)
		}
		for _, key := range tagged(want, tag) {
			expected = append(expected, tag+":"+key)
		}
	}
	if !slices.Equal(got, expected) {
		return fmt.Errorf("scans gave %v, want %v", got, expected)
	}
	return nil
}

func compareCounts(r storage.Reader, want map[string]*note) error {
	for _, tag := range tags {
		if got, expected := notesPerTag.Sum(r, tag), len(tagged(want, tag)); got != expected {
			return fmt.Errorf("counted %d notes under %q, want %d", got, tag, expected)
		}
	}
	return nil
}

func tagged(all map[string]*note, tag string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(all)), func(key string) bool { return !slices.Contains(all[key].Tags, tag) })
}

func put(t *testing.T, db *storage.DB, n *note) {
	t.Helper()
	must(t, db.Update(t.Context(), func(tx *storage.Tx) error {
		notes.Put(tx, n)
		return nil
	}))
}

func viewsAreStable(t *testing.T, reopen func() *storage.DB) {
	db := reopen()
	put(t, db, &note{Key: "k", Body: "first"})
	must(t, db.View(func(r storage.Reader) error {
		before := notes.Get(r, "k").Body
		put(t, db, &note{Key: "k", Body: "second"})
		if after := notes.Get(r, "k").Body; before != "first" || after != before {
			t.Errorf("the view saw %q, then %q", before, after)
		}
		return nil
	}))
}

func hugeCommit(t *testing.T, reopen func() *storage.DB) {
	const count = 8000
	body := strings.Repeat("x", 1000)
	must(t, reopen().Update(t.Context(), func(tx *storage.Tx) error {
		for i := range count {
			notes.Insert(tx, &note{Key: fmt.Sprint(i), Tags: tags[:1], Body: body})
		}
		return nil
	}))
	must(t, reopen().View(func(r storage.Reader) error {
		if got := len(maps.Collect(notesByTag.Scan(r, storage.Range{}))); got != count {
			t.Errorf("found %d notes, want %d", got, count)
		}
		return nil
	}))
}

func longKeys(t *testing.T, reopen func() *storage.DB) {
	db, random := reopen(), rand.New(rand.NewPCG(3, 4))
	letters := func(n int) string {
		text := make([]byte, n)
		for i := range text {
			text[i] = byte(random.IntN(256))
		}
		return string(text)
	}
	shared := letters(5000)
	var keys []string
	for i := range 120 {
		keys = append(keys, shared[:[]int{10, 1995, 2000, 5000}[i%4]]+letters(2+i%7))
		put(t, db, &note{Key: keys[i], Tags: tags[:1]})
	}
	must(t, db.Update(t.Context(), func(tx *storage.Tx) error {
		notes.Delete(tx, keys[3])
		return nil
	}))
	keys = slices.Sorted(slices.Values(slices.Delete(keys, 3, 4)))
	must(t, db.View(func(r storage.Reader) error {
		for i, key := range keys {
			within := storage.Range{Prefix: key[:len(key)-2], From: keys[i/2]}
			var got []string
			for _, n := range notes.Scan(r, within) {
				got = append(got, n.Key)
			}
			want := slices.DeleteFunc(slices.Clone(keys[i/2:]), func(k string) bool { return !strings.HasPrefix(k, within.Prefix) })
			if !slices.Equal(got, want) || notes.Get(r, key) == nil {
				return fmt.Errorf("around key %d, a scan gave %d notes, want %d in order", i, len(got), len(want))
			}
		}
		return nil
	}))
}

func concurrentUpdates(t *testing.T, reopen func() *storage.DB) {
	const count, sequence = 200, storage.Sequence("test")
	db := reopen()
	var writers sync.WaitGroup
	for i := range count {
		writers.Go(func() {
			err := db.Update(t.Context(), func(tx *storage.Tx) error {
				notes.Insert(tx, &note{Key: storage.Ascending(sequence.Next(tx)), Tags: tags[:1]})
				if i%2 == 1 {
					panic("a fault in one change")
				}
				return nil
			})
			if (err != nil) != (i%2 == 1) {
				t.Errorf("update %d: %v", i, err)
			}
		})
	}
	writers.Wait()
	must(t, db.View(func(r storage.Reader) error {
		if got := notesPerTag.Sum(r); got != count/2 || notes.Get(r, storage.Ascending(count/2)) == nil {
			t.Errorf("counted %d notes, want %d numbered without gaps", got, count/2)
		}
		return nil
	}))
}
