package storetest

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/wftui/wftui/storage"
)

// RunShared checks what a storage.Shared adds. Each call of newPlace gives a way to join one empty store.
func RunShared(t *testing.T, newPlace func(t *testing.T) (join func() (*storage.DB, error))) {
	for name, check := range map[string]func(t *testing.T, one, other *storage.DB){
		"changes run one at a time":         changesAreSerial,
		"observers hear of others' commits": observersHear,
		"a lease has one holder":            leasesExclude,
		"a departure is noticed":            departureIsNoticed,
		"absence is exact":                  absenceIsExact,
	} {
		t.Run(name, func(t *testing.T) {
			join := newPlace(t)
			var dbs [2]*storage.DB
			for i := range dbs {
				db, err := join()
				must(t, err)
				t.Cleanup(func() { db.Close() })
				dbs[i] = db
			}
			check(t, dbs[0], dbs[1])
		})
	}
}

func changesAreSerial(t *testing.T, one, other *storage.DB) {
	const each, sequence = 60, storage.Sequence("test")
	var writers sync.WaitGroup
	for _, db := range []*storage.DB{one, other, one, other} {
		writers.Go(func() {
			for range each {
				err := db.Update(t.Context(), func(tx *storage.Tx) error {
					notes.Insert(tx, &note{Key: storage.Ascending(sequence.Next(tx)), Tags: tags[:1]})
					return nil
				})
				if err != nil {
					t.Error(err)
				}
			}
		})
	}
	writers.Wait()
	must(t, other.View(func(r storage.Reader) error {
		if got := notesPerTag.Sum(r); got != 4*each || notes.Get(r, storage.Ascending(4*each)) == nil {
			t.Errorf("counted %d notes, want %d numbered without gaps", got, 4*each)
		}
		return nil
	}))
}

func observersHear(t *testing.T, one, other *storage.DB) {
	heard := make(chan string, 8)
	notes.Observe(other, func(changes []storage.Change[note]) {
		if len(changes) == 0 {
			heard <- "missed"
		}
		for _, change := range changes {
			heard <- fmt.Sprint(change.Old, change.New, change.Foreign)
		}
	})
	expect := func(want ...any) {
		t.Helper()
		if got := <-heard; got != fmt.Sprint(want...) {
			t.Fatalf("heard %.100s, want %v", got, want)
		}
	}
	first, second := &note{Key: "k", Body: "first"}, &note{Key: "k", Body: "second"}
	put(t, one, first)
	expect((*note)(nil), first, true)
	put(t, other, second)
	expect(first, second, false)

	huge := strings.Repeat("x", 5<<20)
	put(t, one, &note{Key: "k", Body: huge})
	expect("missed")
	must(t, other.Update(t.Context(), func(tx *storage.Tx) error {
		if notes.Get(tx, "k").Body != huge {
			t.Error("a change read what its process remembered from before a missed commit")
		}
		return nil
	}))
}

func leasesExclude(t *testing.T, one, other *storage.DB) {
	const rounds = 20
	put(t, one, &note{Key: "k"})
	body := func(db *storage.DB) (body string) {
		must(t, db.View(func(r storage.Reader) error {
			body = notes.Get(r, "k").Body
			return nil
		}))
		return body
	}
	var holders sync.WaitGroup
	for _, db := range []*storage.DB{one, other} {
		holders.Go(func() {
			for range rounds {
				lease, err := db.Lease(t.Context(), "the note")
				must(t, err)
				put(t, db, &note{Key: "k", Body: body(db) + "x"})
				lease.Release()
			}
		})
	}
	holders.Wait()
	if got := len(body(one)); got != 2*rounds {
		t.Errorf("%d of %d edits under the lease are left", got, 2*rounds)
	}
}

func departureIsNoticed(t *testing.T, one, other *storage.DB) {
	_, err := other.Lease(t.Context(), "never released")
	must(t, err)
	departed := make(chan struct{}, 1)
	one.ObserveDepartures(func() { departed <- struct{}{} })
	if put(t, one, &note{Key: "k"}); !one.Present(other.Self()) || one.Self() == other.Self() {
		t.Fatal("the two processes do not know each other")
	}
	must(t, other.Close())
	if <-departed; one.Present(other.Self()) {
		t.Error("a process that has left is present")
	}
	lease, err := one.Lease(t.Context(), "never released")
	must(t, err)
	lease.Release()
}
