package undo_test

import (
	"testing"
	"time"

	"github.com/wftui/wftui/core/api"
)

func TestARepeatedUndoTriesOnlyWhatIsLeft(t *testing.T) {
	s := newSite(t, "a", "b", "c")
	run := s.run("parallel", "{process: set, args: {text: new}}")
	s.Edit(s.Admin, root+"/c", "text", "mine")
	first := s.undo(run, 2, 1)
	s.Edit(s.Admin, root+"/a", "text", "new") // this page is meant to have it
	s.Edit(s.Admin, root+"/b", "text", "later")

	if idle := s.undo(run, 0, 1); idle.ID != "" || call(s, api.ShowRun, api.RunRequest{ID: run}).UndoneBy != first.ID {
		t.Errorf("a repeat that changed nothing is recorded as run %q", idle.ID)
	}
	s.Edit(s.Admin, root+"/c", "text", "new")
	rest := s.undo(run, 1, 0)
	if items := call(s, api.ListItems, api.ListItemsRequest{ID: rest.ID}).Items; len(items) != 1 {
		t.Errorf("the repeat has the payloads %+v, want only c", items)
	}
	if idle := s.undo(run, 0, 0); idle.ID != "" {
		t.Errorf("with nothing left, a repeat is recorded as run %s", idle.ID)
	}
	s.expect("a", "new", "")
	s.expect("b", "later", "")
	s.expect("c", "right", "")
	s.checkIsClean()
}

func TestARepeatedUndoLeavesALaterDeletion(t *testing.T) {
	s := newSite(t, "a")
	run := s.run("parallel", "{process: delete}")
	undo := s.undo(run, 1, 0)
	s.Clock.Advance(time.Second)
	s.Edit(s.Admin, root+"/a", "text", "later")
	s.undo(undo.ID, 0, 1)
	call(s, api.RemoveNode, api.RemoveRequest{Path: root + "/a"})
	s.undo(run, 0, 0)
}
