package storage_test

import (
	"bytes"
	"log"
	"os"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/wftui/wftui/storage"
	"github.com/wftui/wftui/storage/memory"
)

// logBuffer collects what the default logger writes.
type logBuffer struct {
	mu    sync.Mutex
	lines bytes.Buffer
}

func (b *logBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.lines.Write(p)
}

func (b *logBuffer) has(text string) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return strings.Contains(b.lines.String(), text)
}

func openLogged(t *testing.T) (*storage.DB, *logBuffer) {
	logged := new(logBuffer)
	log.SetOutput(logged)
	db, err := storage.Open(memory.New())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		db.Close()
		log.SetOutput(os.Stderr)
	})
	return db, logged
}

func TestAPanicFailsOnlyItsChange(t *testing.T) {
	db, logged := openLogged(t)
	const counter = storage.Sequence("n")
	err := db.Update(t.Context(), func(tx *storage.Tx) error {
		counter.Next(tx)
		panic("in the change")
	})
	if err == nil || !strings.Contains(err.Error(), "in the change") || strings.Contains(err.Error(), "goroutine") {
		t.Errorf("the caller should learn the cause without the stack, and got %v", err)
	}

	db.Submit(storage.Urgent, func(tx *storage.Tx) error {
		counter.Next(tx)
		tx.After(func() { panic("in the callback") })
		return nil
	}, func(error) { panic("in the answer") })

	var next uint64
	err = db.Update(t.Context(), func(tx *storage.Tx) error {
		next = counter.Next(tx)
		return nil
	})
	if err != nil || next != 2 {
		t.Errorf("only the second change should have counted, and the third got %d, %v", next, err)
	}
	for _, want := range []string{"in the change", "in the callback", "in the answer", "panic_test.go"} {
		if !logged.has(want) {
			t.Errorf("the log lacks %q", want)
		}
	}
}

func TestAStallIsReportedUntilItEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { // the sleeps are on its fake clock
		db, logged := openLogged(t)
		time.Sleep(2 * storage.StallAfter)
		if err := db.Stalled(); err != nil {
			t.Errorf("an idle loop: %v", err)
		}

		release := make(chan struct{})
		db.Submit(storage.Urgent, func(*storage.Tx) error { <-release; return nil }, func(error) {})
		time.Sleep(storage.StallAfter + 2*time.Second)
		if db.Stalled() == nil || !logged.has("the commit loop is stalled") {
			t.Errorf("a held loop should be reported and logged, and gave %v", db.Stalled())
		}

		close(release)
		time.Sleep(2 * time.Second)
		if err := db.Stalled(); err != nil || !logged.has("moving again") {
			t.Errorf("after the release: %v", err)
		}
	})
}
