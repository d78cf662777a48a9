package service_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/core/site/content"
)

// publishAs gives a page a title, publishes it, and returns that revision.
func (w newsroom) publishAs(path, title string) string {
	w.T.Helper()
	w.Edit(w.Admin, path, content.TitleProp, title)
	w.runToEnd("publish_example", path)
	for _, row := range servicetest.Call(w.Workspace, w.Admin, api.ListPublications, api.PublicationsRequest{Path: path}).Items {
		if row.Path == path {
			return row.Revision
		}
	}
	return ""
}

func (w newsroom) tryRollback(path, to string) string {
	return errorOf(w.Workspace, w.Admin, api.Rollback, api.RollbackRequest{Path: path, To: to})
}

func TestARollbackBringsBackWhatWasWithdrawnButSkipsNoWithdrawal(t *testing.T) {
	w := newNewsroom(t)
	first := w.publishAs(page, "First")
	w.runToEnd("unpublish_example", page)
	w.runToEnd("unpublish_example", page)
	wantEqual(t, w.tryRollback(page, ""), "<nil>")
	w.wantLive(page, "First")
	wantEqual(t, w.tryRollback(page, first), "<nil>")
	wantText(t, w.tryRollback(page, "0123456789"), "was never live")

	w.runToEnd("unpublish_example", page)
	w.publishAs(page, "Second")
	wantText(t, w.tryRollback(page, ""), "was not live before")
	wantText(t, w.tryRollback(w.move(page, page+"-2").Path, ""), "was not live before")
	servicetest.Call(w.Workspace, w.Admin, api.Rollback, api.RollbackRequest{Path: page, To: first, DryRun: true})
	w.wantLive(page, "Second")
}

func TestARollbackFollowsAMoveUnlessTheOldAddressIsTaken(t *testing.T) {
	const moved = page + "-2"
	for _, taken := range []bool{false, true} {
		w := newNewsroom(t)
		w.publishAs(page, "First")
		w.move(page, moved)
		w.publishAs(moved, "Second")
		if taken {
			w.publishAs(w.Page(page, "Successor"), "Successor")
			wantText(t, w.tryRollback(moved, ""), "another page is live now")
			continue
		}
		wantEqual(t, w.tryRollback(moved, ""), "<nil>")
		w.wantLive(page, "First")
		w.wantLive(moved, "")
	}
}

func TestARollbackHonoursTheOffTimeOfWhatComesBack(t *testing.T) {
	w := newNewsroom(t)
	file := w.addFile(page+"/price.txt", "10")
	w.Edit(w.author, page, "offTime", w.timeIn(time.Hour))
	first := w.publishAs(page, "First")
	w.Edit(w.author, page, "offTime", "")
	w.remove(file)
	second := w.publishAs(page, "Second")
	wantEqual(t, w.tryRollback(page, ""), "<nil>")
	if !w.isPublished(file) {
		t.Error("its file has not come back")
	}
	w.Advance(time.Hour)
	wantEqual(t, w.publicFiles(), "")
	wantEqual(t, w.tryRollback(page, second), "<nil>")
	wantText(t, w.tryRollback(page, first), "past its offTime")
}

func TestARollbackBringsBackFilesAsTheyWereWithThatPublication(t *testing.T) {
	w := newNewsroom(t)
	kept, pulled := page+"/kept.txt", w.addFile(page+"/pulled.txt", "Pulled")
	price := func(text string) {
		w.remove(kept)
		w.addFile(kept, text)
	}
	w.addFile(kept, "10")
	first := w.publishAs(page, "First")
	price("20")
	w.runToEnd("publish_example", kept) // on its own, and so no part of the page's publication
	w.remove(pulled)
	price("30")
	w.publishAs(page, "Second")
	wantEqual(t, w.tryRollback(page, first), "<nil>")
	published, _ := os.ReadFile(filepath.Join(w.PublishDir, kept))
	if string(published) != "10" || !w.isPublished(pulled) {
		t.Errorf("the price is %q, and the other file is live: %t", published, w.isPublished(pulled))
	}
}

// publishInBulk returns a function that undoes the run.
func (w newsroom) publishInBulk(model string) (undo func() api.Undo) {
	run := servicetest.Call(w.Workspace, w.Admin, api.StartRun, api.StartRunRequest{RunPlan: api.RunPlan{Model: model}, Paths: []string{page}})
	return func() api.Undo {
		return servicetest.Call(w.Workspace, w.Admin, api.UndoRun, api.UndoRequest{ID: run.ID})
	}
}

func TestAnUndoCountsARollbackOnlyIfThatRestoredTheRunsWork(t *testing.T) {
	for title, want := range map[string]string{"Run": "Before", "Oldest": "Oldest"} {
		w := newNewsroom(t)
		revisions := map[string]string{"Oldest": w.publishAs(page, "Oldest")}
		w.publishAs(page, "Before")
		w.Edit(w.author, page, content.TitleProp, "Run")
		undo := w.publishInBulk("publish_example")
		revisions["Run"] = servicetest.Call(w.Workspace, w.Admin, api.ListPublications, api.PublicationsRequest{}).Items[0].Revision
		w.publishAs(page, "Mistake")
		wantEqual(t, w.tryRollback(page, revisions[title]), "<nil>")
		undo()
		w.wantLive(page, want)
	}
}

func TestAnUndoBringsNoPageBackThatIsLiveElsewhere(t *testing.T) {
	w := newNewsroom(t)
	w.publishAs(page, "First")
	undo := w.publishInBulk("unpublish_example")
	w.publishAs(w.move(page, page+"-2").Path, "Moved")
	undo()
	w.wantLive(page, "")
}

func TestAnUndoRevivesNothingThatWasWithdrawnAgain(t *testing.T) {
	w := newNewsroom(t)
	w.publishAs(page, "First")
	undo := w.publishInBulk("unpublish_example")
	w.runToEnd("unpublish_example", page)
	undo()
	w.wantLive(page, "")
}

func TestARollbackLeavesDownAFileThatWasWithdrawnOnItsOwn(t *testing.T) {
	w := newNewsroom(t)
	file := w.addFile(page+"/libel.txt", "Libel")
	w.publishAs(page, "First")
	w.runToEnd("unpublish_example", file)
	w.remove(file)
	w.publishAs(page, "Second")
	done := servicetest.Call(w.Workspace, w.Admin, api.Rollback, api.RollbackRequest{Path: page})
	w.wantLive(page, "First")
	if w.isPublished(file) || len(done.LeftOut) != 1 {
		t.Errorf("the file is live: %t; left out: %v", w.isPublished(file), done.LeftOut)
	}
}

func TestAWithdrawnPageComesBackWithItsFilesAsTheyWereThen(t *testing.T) {
	w := newNewsroom(t)
	file := w.addFile(page+"/price.txt", "10")
	w.publishAs(page, "First")
	w.remove(file)
	w.runToEnd("publish_example", w.addFile(file, "20"))
	later := w.addFile(page+"/later.txt", "Later")
	w.runToEnd("publish_example", later)
	w.runToEnd("unpublish_example", page)
	w.runToEnd("unpublish_example", page)
	wantEqual(t, w.tryRollback(page, ""), "<nil>")
	published, _ := os.ReadFile(filepath.Join(w.PublishDir, file))
	wantEqual(t, fmt.Sprint(string(published), " ", w.isPublished(later)), "20 true")
}

func TestARollbackLeavesDownAFileThatWasWithdrawnFromAnotherPage(t *testing.T) {
	w := newNewsroom(t)
	file, other := w.addFile(page+"/libel.txt", "Libel"), w.Page(page+"-2", "Other")
	w.publishAs(page, "First")
	w.runToEnd("unpublish_example", page)
	moved := w.move(file, other+"/libel.txt").Path
	w.publishAs(other, "Other")
	w.runToEnd("unpublish_example", moved)
	wantEqual(t, w.tryRollback(page, ""), "<nil>")
	if w.isPublished(file) {
		t.Error("the file is live again")
	}
}

func TestARollbackLeavesDownTheFilesOfAFolderThatWasWithdrawnOnItsOwn(t *testing.T) {
	for _, path := range []string{page, page + "-2"} {
		w := newNewsroom(t)
		w.publishAs(page, "First")
		file := w.addFile(page+"/documents/libel.txt", "Libel")
		w.runToEnd("publish_example", page+"/documents")
		w.runToEnd("unpublish_example", page)
		if path != page {
			w.move(page, path)
		}
		w.runToEnd("unpublish_example", path+"/documents")
		wantEqual(t, w.tryRollback(path, ""), "<nil>")
		if w.isPublished(file) {
			t.Errorf("with the page at %s, the file is live again", path)
		}
	}
}

func TestAParentsWithdrawalKeepsNoFileOfItsChildPageDown(t *testing.T) {
	w := newNewsroom(t)
	child := w.Page(page+"/child", "Child")
	w.publishAs(page, "First")
	w.publishAs(child, "Child")
	file := w.addFile(child+"/later.txt", "Later")
	w.runToEnd("publish_example", file)
	w.runToEnd("unpublish_example", child)
	w.runToEnd("unpublish_example", page)
	wantEqual(t, fmt.Sprint(w.tryRollback(child, ""), " ", w.isPublished(file)), "<nil> true")
}

func TestARefusedMoveIsNoRefusalOfWhatWasLiveAtTheOldAddress(t *testing.T) {
	w := newNewsroom(t)
	w.publishAs(page, "First")
	moved := w.move(page, page+"-2").Path
	w.Sync("id: m\nstarters: [everyone]\nsteps:" + reviewThenPublish)
	w.Start(w.author, "m", moved)
	w.Complete(w.first, "Reject")
	w.Edit(w.author, moved, "jcr:title", "Mended")
	w.Start(w.author, "m", moved)
	w.Complete(w.first, "Approve")
	wantEqual(t, w.tryRollback(moved, ""), "<nil>")
	w.wantLive(page, "First")
}

func TestARefusedMoveLeavesAnEarlierRefusalOfItsRevisionStanding(t *testing.T) {
	w := newNewsroom(t)
	w.publishAs(page, "First")
	w.request(reviewThenPublish)
	w.Complete(w.first, "Reject")
	moved := w.move(page, page+"-2").Path
	w.Start(w.author, "m", moved)
	w.Complete(w.first, "Reject")
	w.Edit(w.author, moved, "jcr:title", "Mended")
	w.Start(w.author, "m", moved)
	w.Complete(w.first, "Approve")
	wantText(t, w.tryRollback(moved, ""), "refused by first")
}
