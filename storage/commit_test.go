package storage_test

import (
	"errors"
	"testing"

	"github.com/wftui/wftui/storage"
	"github.com/wftui/wftui/storage/memory"
)

// heldStore makes each commit wait for its verdict.
type heldStore struct {
	storage.Store
	committing chan struct{}
	verdicts   chan error
}

func (s *heldStore) Commit(writes []storage.Write) error {
	if s.committing != nil {
		s.committing <- struct{}{}
		if err := <-s.verdicts; err != nil {
			return err
		}
	}
	return s.Store.Commit(writes)
}

func TestNobodyIsAnsweredBeforeTheCommitOrToldOfALostOne(t *testing.T) {
	store := &heldStore{Store: memory.New()}
	db, err := storage.Open(store)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	store.committing, store.verdicts = make(chan struct{}), make(chan error)
	taken, answers := make(chan uint64, 1), make(chan error, 2)
	take := func() uint64 {
		db.Submit(storage.Urgent, func(tx *storage.Tx) error {
			taken <- storage.Sequence("n").Next(tx)
			return nil
		}, func(err error) { answers <- err })
		return <-taken
	}

	take()
	<-store.committing
	if second := take(); second != 2 || len(answers) > 0 {
		t.Fatalf("during the first commit, the second change took %d and %d callers were answered", second, len(answers))
	}
	full := errors.New("the disk is full")
	store.verdicts <- full
	if first, second := <-answers, <-answers; !errors.Is(first, full) || !errors.Is(second, full) {
		t.Fatalf("the failed change got %v, and the one that rested on it %v", first, second)
	}

	if again := take(); again != 1 {
		t.Errorf("after the failure the sequence gave %d", again)
	}
	<-store.committing
	store.verdicts <- nil
	if err := <-answers; err != nil {
		t.Error(err)
	}
}

func TestChangesThatComeDuringACommitShareTheNext(t *testing.T) {
	store := &heldStore{Store: memory.New()}
	db, err := storage.Open(store)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	store.committing, store.verdicts = make(chan struct{}), make(chan error)
	const later = 5
	applied, answers := make(chan uint64), make(chan error, 1+later)
	apply := func(priority storage.Priority) {
		db.Submit(priority, func(tx *storage.Tx) error {
			applied <- storage.Sequence("n").Next(tx)
			return nil
		}, func(err error) { answers <- err })
		<-applied
	}

	apply(storage.Urgent)
	<-store.committing
	for i := range later {
		apply(storage.Priority(i % 2))
	}
	store.verdicts <- nil
	<-store.committing
	store.verdicts <- nil
	for range 1 + later { // a third commit would never get its verdict
		if err := <-answers; err != nil {
			t.Error(err)
		}
	}
}
