package service_test

import (
	"strings"
	"testing"
	"time"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/core/site/content"
)

// These tests are about what counts as a part of a page that comes down.

func (w newsroom) retype(path, to string) {
	w.T.Helper()
	servicetest.Call(w.Workspace, w.author, api.SetProperties, api.SetRequest{Path: path, Properties: data.Map{content.PrimaryTypeProp: data.Text(to)}})
}

func TestNoTakeDownReachesALiveChildPageWhoseDraftIsNoPage(t *testing.T) {
	// Each decides on a take-down of the page, which then takes effect within an hour.
	for name, decide := range map[string]func(newsroom) (finish func()){
		"a schedule": func(w newsroom) func() {
			w.schedule("scheduled_deactivation", page, time.Hour)
			return func() {}
		},
		"an offTime": func(w newsroom) func() {
			w.Edit(w.author, page, "offTime", w.timeIn(time.Hour))
			w.runToEnd("publish_example", page)
			return func() {}
		},
		"two reviews": func(w newsroom) func() {
			w.request(` [{participant: first}, {participant: second}, {process: deactivate}]`)
			w.Complete(w.first, "")
			return func() {
				for _, reviewer := range []api.Client{w.second, w.first, w.second} { // the page has changed meanwhile
					if len(w.Inbox(reviewer)) > 0 {
						wantEqual(t, listed(w.show(reviewer).Manifest), "withdraw "+page+" requested")
						w.Complete(reviewer, "")
					}
				}
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newNewsroom(t)
			child := w.Page(page+"/child", "Child")
			file := w.addPart("child/file")
			w.runToEnd("publish_example", page)
			w.runToEnd("publish_example", child)
			finish := decide(w)
			w.retype(child, "nt:unstructured")
			finish()
			w.Advance(time.Hour)
			w.wantLive(page, "")
			w.wantLive(child, "Child")
			w.wantLive(file, "First")
		})
	}
}

func TestAPartThatHasGoneLiveAsAPageNoLongerSharesItsParentsFate(t *testing.T) {
	for name, change := range map[string]func(newsroom){
		"withdrawn":   func(w newsroom) { w.runToEnd("unpublish_example", page) },
		"published":   func(w newsroom) { w.publishAs(page, "Third") },
		"rolled back": newsroom.rollBack,
	} {
		t.Run(name, func(t *testing.T) {
			w := newNewsroom(t)
			child := w.addPart("child")
			w.publishAs(page, "First")
			w.publishAs(page, "Second")
			w.retype(child, content.PageType)
			w.publishAs(child, "A page now")
			change(w)
			w.wantLive(child, "A page now")
		})
	}
}

func TestWithdrawingWhatIsNotLiveLeavesItsFilesAlone(t *testing.T) {
	w := newNewsroom(t)
	file := w.addPart("file")
	w.runToEnd("publish_example", file)
	w.runToEnd("unpublish_example", page)
	w.wantLive(file, "First")
}

func TestNoDraftWidensOrNarrowsAScheduledTakeDown(t *testing.T) {
	w := newNewsroom(t)
	w.runToEnd("publish_example", page)
	child := w.Page(page+"/child", "Never live")
	own, childs := w.addPart("own"), w.addPart("child/file")
	w.runToEnd("publish_example", own)
	w.runToEnd("publish_example", childs)
	w.schedule("scheduled_deactivation", page, time.Hour)
	w.retype(child, "nt:unstructured")
	w.remove(own)
	w.Advance(time.Hour)
	w.wantLive(own, "")
	w.wantLive(childs, "First")
}

func TestAFileKeepsItsPagesRefusalWhereItIsThatPagesPartNoMore(t *testing.T) {
	for name, leave := range map[string]func(w newsroom, file string) (newPage string){
		"moved to a child page": func(w newsroom, file string) string {
			child := w.Page(page+"/child", "Child")
			w.move(file, child+"/file")
			return child
		},
		"its folder made a page": func(w newsroom, file string) string {
			w.retype(content.Parent(file), content.PageType)
			return content.Parent(file)
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newNewsroom(t)
			file := w.addPart("folder/file")
			w.request(reviewThenPublish)
			w.Complete(w.first, "Reject")
			newPage := leave(w, file)
			w.tryToPublish(newPage)
			w.wantLive(newPage+"/file", "")
		})
	}
}

func TestAFileThatMovesWithinARefusedPageGoesLiveOnceThatIsApproved(t *testing.T) {
	w := newNewsroom(t)
	file := w.addPart("folder/file")
	w.request(reviewThenPublish)
	w.Complete(w.first, "Reject")
	moved := w.move(file, page+"/file").Path
	w.request(reviewThenPublish)
	w.show(w.first)
	w.Complete(w.first, "Approve")
	w.wantLive(moved, "First")
}

func TestAPageBelowALiveFileIsStillTakenFromTheTargets(t *testing.T) {
	w := newNewsroom(t)
	child := w.Page(page+"/child", "Child")
	w.runToEnd("publish_example", child)
	w.move(page, page+"-old")
	w.tryToPublish(w.addFile(page, "bytes"))
	w.runToEnd("unpublish_example", child)
	if files := w.publicFiles(); strings.Contains(files, "child") {
		t.Errorf("these are public: %s", files)
	}
}

func TestNoPropertyMakesAPublicationTakeItsPageDown(t *testing.T) {
	w := newNewsroom(t)
	w.Edit(w.author, page, content.SiteFileProp, content.SiteFolder)
	w.runToEnd("publish_example", page)
	wantText(t, w.publishedFile(), "Draft")
}

func TestAFileBelongsToTheFolderAroundItOnceThatIsLiveAsAPage(t *testing.T) {
	w := newNewsroom(t)
	w.runToEnd("publish_example", page)
	file := w.addPart("docs/file")
	w.runToEnd("publish_example", file)
	w.retype(page+"/docs", content.PageType)
	w.runToEnd("publish_example", page+"/docs")
	w.runToEnd("unpublish_example", page)
	w.wantLive(file, "First")
}

func TestAFolderComesDownWithFilesThatWerePublishedOnTheirOwn(t *testing.T) {
	w := newNewsroom(t)
	w.addPart("docs/first")
	w.runToEnd("publish_example", page+"/docs")
	live, draft := w.Page(page+"/docs/live", "Live"), w.Page(page+"/docs/draft", "Draft")
	later, ofLive, ofDraft := w.addPart("docs/later"), w.addPart("docs/live/file"), w.addPart("docs/draft/file")
	for _, path := range []string{later, live, ofDraft} {
		w.runToEnd("publish_example", path)
	}
	w.runToEnd("unpublish_example", page+"/docs")
	for path, title := range map[string]string{later: "", draft: "", live: "Live", ofLive: "First", ofDraft: "First"} {
		w.wantLive(path, title)
	}
}

func TestAMovedPageLeavesNoFileAtItsOldAddress(t *testing.T) {
	w := newNewsroom(t)
	w.runToEnd("publish_example", page)
	file := w.addPart("file")
	w.runToEnd("publish_example", file)
	w.move(page, page+"-2")
	w.remove(page + "-2/file")
	w.runToEnd("publish_example", page+"-2")
	w.wantLive(file, "")
}
