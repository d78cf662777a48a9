package task_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/core/workflow/task"
	"github.com/wftui/wftui/storage"
	"github.com/wftui/wftui/storage/memory/memtest"
)

func TestEachUserHasTheirOwnDecisionsUntilTheInstanceGoes(t *testing.T) {
	db := memtest.Open(t)
	db.Write(func(tx *storage.Tx) {
		for i, user := range []string{"ann", "anna", "ann", "ann"} {
			task.RecordDecision(tx, task.Decision{User: user, Instance: uint64(i + 1)})
		}
	})
	expect := func(want ...uint64) {
		t.Helper()
		db.Read(func(r storage.Reader) {
			var got []uint64
			for _, decision := range task.Decisions(r, "ann", "") {
				got = append(got, decision.Instance)
			}
			if count := task.CountDecisions(r, "ann"); !slices.Equal(got, want) || count != len(want) {
				t.Errorf("ann has %d decisions, in %v; want %v", count, got, want)
			}
		})
	}
	expect(4, 3, 1)
	db.Write(func(tx *storage.Tx) { task.DecisionsIn(tx, []uint64{1, 4}).Delete(tx) })
	expect(3)
}

func TestADraftLastsUntilItIsEmptiedOrItsTaskCloses(t *testing.T) {
	db := memtest.Open(t)
	save := func(draft task.FormDraft) error {
		return db.Update(t.Context(), func(tx *storage.Tx) error { return task.SaveDraft(tx, draft) })
	}
	for _, draft := range []task.FormDraft{
		{Task: "1.1", User: "ann", Comment: "closes"}, {Task: "1.1", User: "bob", Route: "closes"},
		{Task: "1.10", User: "ann", Comment: "stays"}, {Task: "1.10", User: "bob", Comment: "emptied"}, {Task: "1.10", User: "bob"},
	} {
		db.Must(save(draft))
	}
	if err := save(task.FormDraft{Task: "1.10", User: "ann", Comment: strings.Repeat("x", flow.MaxVariableBytes)}); fault.CodeOf(err) != fault.Invalid {
		t.Errorf("a huge draft gave %v", err)
	}
	closing, staying := flow.Token{ID: 1, Task: new(flow.Task)}, flow.Token{ID: 10, Task: new(flow.Task)}
	db.Must(db.Update(t.Context(), func(tx *storage.Tx) error {
		return task.DropClosedDrafts(&engine.Change{Tx: tx}, &flow.Instance{ID: 1, Tokens: []flow.Token{closing, staying}}, &flow.Instance{ID: 1, Tokens: []flow.Token{staying}})
	}))
	db.Read(func(r storage.Reader) {
		if task.Draft(r, "1.1", "ann") != nil || task.Draft(r, "1.1", "bob") != nil || task.Draft(r, "1.10", "bob") != nil {
			t.Error("a closed or emptied draft is still kept")
		}
		if kept := task.Draft(r, "1.10", "ann"); kept == nil || kept.Comment != "stays" {
			t.Errorf("the open task's draft is %.40v", kept)
		}
	})
}
