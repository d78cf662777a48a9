package scheduler_test

import (
	"context"
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/jonboulle/clockwork"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/internal/scheduler"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/storage"
	"github.com/wftui/wftui/storage/memory"
)

// Any record with a name and a time will do.
var (
	chores    = storage.NewTable("chore", func(e *flow.Entry) string { return e.Step })
	dueChores = scheduler.Declare(chores, "chores", func(e *flow.Entry) time.Time { return e.Time })
)

func TestARecordThatPanicsHoldsUpNoOther(t *testing.T) {
	db, err := storage.Open(memory.New())
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	var log strings.Builder
	env := scheduler.Env{DB: db, Clock: clockwork.NewFakeClock(), Logger: slog.New(slog.NewTextHandler(&log, nil))}
	var handled []string
	processor := dueChores.Run(env, func(ctx context.Context, due []*flow.Entry) error {
		for _, chore := range due {
			if chore.Step == "b" {
				panic("a bug")
			}
			handled = append(handled, chore.Step)
			err := db.Update(ctx, func(tx *storage.Tx) error {
				chores.Delete(tx, chore.Step)
				return nil
			})
			if err != nil {
				return err
			}
		}
		return nil
	})
	defer processor.Close()
	err = db.Update(t.Context(), func(tx *storage.Tx) error {
		for _, name := range []string{"a", "b", "c"} {
			chores.Put(tx, &flow.Entry{Step: name, Time: env.Clock.Now().Add(-time.Second)})
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}

	for range 2 {
		if _, err := processor.CatchUp(t.Context()); !fault.IsPanic(err) {
			t.Errorf("got %v, want the panic", err)
		}
	}
	if got := strings.Join(handled, " "); got != "a c" {
		t.Errorf("handled %q, want each of the others once", got)
	}
	if !strings.Contains(log.String(), "a bug") {
		t.Errorf("the log lacks the panic: %s", log.String())
	}
}
