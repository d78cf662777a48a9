package translation_test

import (
	"testing"
	"time"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/service/servicetest"
)

// sharing is a site whose pages a and c show one picture. The translation of c is live.
type sharing struct {
	*servicetest.Workspace
	lea api.Client
}

func newSharing(t *testing.T) sharing {
	w, lea := newBlog(t, "en/a.md", "A ![](x.png)", "en/c.md", "C ![](x.png)", "en/x.png", "x")
	s := sharing{w, lea}
	s.publishCopy("c")
	return s
}

func (s sharing) publishCopy(name string) {
	s.T.Helper()
	startCopy(s.Workspace, "en/"+name)
	translate(s.Workspace, blog+"fr/"+name)
	s.Complete(s.lea, "")
}

func (s sharing) withdrawInBulk(name string) (run string) {
	request := api.StartRunRequest{RunPlan: api.RunPlan{Model: "unpublish_example"}, Paths: []string{blog + "fr/" + name}}
	return servicetest.Call(s.Workspace, s.Admin, api.StartRun, request).ID
}

func (s sharing) undo(run string) string {
	return servicetest.Call(s.Workspace, s.Admin, api.UndoRun, api.UndoRequest{ID: run}).ID
}

func TestAScheduledReleaseLeavesAPictureThatHasComeIntoUse(t *testing.T) {
	s := newSharing(t)
	servicetest.Call(s.Workspace, s.Admin, api.CreateRelease, api.ReleaseMembers{Name: "r", Paths: []string{blog + "fr/c"}, Withdraw: true})
	servicetest.Call(s.Workspace, s.Admin, api.SubmitRelease, api.SubmitReleaseRequest{Name: "r", Model: "unpublish_example", At: "1h"})
	s.publishCopy("a")
	s.Advance(time.Hour)
	wantPublished(s.Workspace, "fr/a.md fr/x.png")
}

func TestAnUndoKeepsAndBringsBackTheSharedPictureThatIsNeeded(t *testing.T) {
	s := newSharing(t)
	undone := s.undo(s.withdrawInBulk("c"))
	s.publishCopy("a")
	redone := s.undo(undone)
	wantPublished(s.Workspace, "fr/a.md fr/x.png")
	s.withdrawInBulk("a")
	undone = s.undo(redone)
	wantPublished(s.Workspace, "fr/c.md fr/x.png")
	s.Start(s.Admin, "publish_example", blog+"en/a")
	s.undo(undone)
	wantPublished(s.Workspace, "en/a.md")
}

func TestAWithdrawalTakesNoPictureDownThatItsReviewerWasNotShown(t *testing.T) {
	s := newSharing(t)
	s.publishCopy("a")
	s.Start(s.Admin, s.Sync(`{id: retire, steps: [{participant: lea}, {wait: 1h}, {process: deactivate}]}`), blog+"fr/c")
	s.Complete(s.lea, "")
	s.withdrawInBulk("a")
	s.Advance(time.Hour)
	wantPublished(s.Workspace, "fr/x.png")
}

func TestAScheduledTranslationBringsBackAPictureThatWasOnlyUnused(t *testing.T) {
	s := newSharing(t)
	startCopy(s.Workspace, "en/a")
	translate(s.Workspace, blog+"fr/a")
	s.Edit(s.Admin, blog+"fr/a", "onTime", s.Clock.Now().Add(time.Hour).Format(time.RFC3339))
	servicetest.Call(s.Workspace, s.lea, api.ShowTask, api.TaskRequest{ID: s.Inbox(s.lea)[0].ID})
	s.Complete(s.lea, "")
	s.withdrawInBulk("c")
	s.Advance(time.Hour)
	wantPublished(s.Workspace, "fr/a.md fr/x.png")
}

func TestAPictureStaysForAPageThatIsNoTranslation(t *testing.T) {
	for _, address := range []string{"x.png", "/fr/x.png"} {
		s := newSharing(t)
		importAs(s.Workspace, api.ImportRequest{}, "fr/d.md", "D ![]("+address+")")
		s.Start(s.Admin, "publish_example", blog+"fr/d")
		s.withdrawInBulk("c")
		wantPublished(s.Workspace, "fr/d.md fr/x.png")
	}
}

func TestAPictureInTheStaticFolderKnowsThePagesThatShowIt(t *testing.T) {
	w, _ := newBlog(t, "content/a.md", "A ![](/img/x.png)", "static/img/x.png", "x")
	w.Start(w.Admin, "publish_example", blog+"content/a")
	found := servicetest.Call(w, w.Admin, api.ListReferences, api.NodeRequest{Path: blog + "static/img/x.png"})
	if want := (api.Reference{Path: blog + "content/a", Live: true, Present: true}); len(found) != 1 || found[0] != want {
		t.Errorf("it is used by %+v", found)
	}
}

func TestAnUndoLeavesAPictureThatWasPublishedOnItsOwnSince(t *testing.T) {
	s := newSharing(t)
	undone := s.undo(s.withdrawInBulk("c"))
	importAs(s.Workspace, api.ImportRequest{}, "fr/x.png", "better")
	s.Start(s.Admin, "publish_example", blog+"fr/x.png")
	s.undo(undone)
	wantPublished(s.Workspace, "fr/x.png")
}

func TestARollbackMendsTheTextAndLeavesAWithdrawnPictureDown(t *testing.T) {
	w, lea := newBlog(t, "en/a.md", "Good ![](img/x.png)", "en/img/x.png", "x")
	s := sharing{w, lea}
	s.publishCopy("a")
	importAs(w, api.ImportRequest{}, "en/a.md", "Bad ![](img/x.png)")
	s.publishCopy("a")
	servicetest.Call(w, w.Admin, api.RemoveNode, api.RemoveRequest{Path: blog + "fr/img"})
	w.Start(w.Admin, "unpublish_example", blog+"fr/img")
	done := servicetest.Call(w, w.Admin, api.Rollback, api.RollbackRequest{Path: blog + "fr/a"})
	wantPublished(w, "fr/a.md")
	if len(done.Manifest) != 1 || done.Manifest[0].Path != blog+"fr/a" {
		t.Errorf("it has changed %+v", done.Manifest)
	}
}
