package service_test

import (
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
