package service_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/service/servicetest"
)

func (l launch) delete(path string) {
	l.T.Helper()
	servicetest.Call(l.Workspace, l.ann, api.RemoveNode, api.RemoveRequest{Path: path})
}

func TestDeletingAMemberCallsAnApprovedReleaseOff(t *testing.T) {
	for name, c := range map[string]struct {
		pages    int
		deleted  string
		restored bool
	}{
		"a page":                 {pages: 2, deleted: "/content/r/p001"},
		"a folder":               {pages: 2, deleted: "/content/r"},
		"in a staged release":    {pages: 45, deleted: "/content/r/p001"},
		"a page that comes back": {pages: 45, deleted: "/content/r/p001", restored: true},
	} {
		t.Run(name, func(t *testing.T) {
			l, told := newWatchedLaunch(t)
			l.draft("r", c.pages)
			l.submit(api.SubmitReleaseRequest{Name: "r", At: "1h"})
			l.Complete(l.rita, "Approve")
			l.Advance(time.Hour - time.Second)
			told()

			l.delete(c.deleted)
			wantText(t, told(), "Conflict in the release r")
			wantText(t, fmt.Sprint(l.expect("r", api.ReleaseScheduled, 0).Conflicts), "/content/r/p001 has been deleted")
			if c.restored {
				servicetest.Call(l.Workspace, l.ann, api.RestoreContent, api.RestoreContentRequest{Path: c.deleted})
			}
			l.Advance(time.Second)
			if c.restored {
				l.expect("r", api.ReleaseLive, c.pages)
			} else {
				wantText(t, l.expect("r", api.ReleaseDraft, 0).Problem, "has been deleted")
			}
		})
	}
}

func TestWhatGoesAlongStopsAReleaseOnlyOnceItIsErased(t *testing.T) {
	l := newLaunch(t, servicetest.Options{})
	logo := l.asset("/content/dam/logo")
	l.Edit(l.ann, l.draft("r", 1)[0], "image", logo)
	l.submit(api.SubmitReleaseRequest{Name: "r", At: "1h"})
	l.Complete(l.rita, "Approve")
	l.delete(logo)
	if found := l.expect("r", api.ReleaseScheduled, 0).Conflicts; len(found) > 0 {
		t.Errorf("the conflicts are %+v", found)
	}
	servicetest.Call(l.Workspace, l.Admin, api.EraseContent, api.EraseRequest{Path: logo})
	wantText(t, fmt.Sprint(l.expect("r", api.ReleaseScheduled, 0).Conflicts), logo+" has been erased")
}

func TestTheEndOfAReleaseBringsBackNoPageThatWasDeletedWhileItWasDown(t *testing.T) {
	l := newShop(t)
	l.asset(offers + "/prices")
	l.Start(l.Admin, "publish_example", offers)
	l.campaign("pause", "", "1h")
	l.Advance(time.Minute)
	l.delete(offers)
	l.Advance(time.Hour)
	wantText(t, fmt.Sprint(l.expect("pause", api.ReleaseEnded, 0).LeftAlone), "has been deleted since it came down")
}

func TestARollbackBringsBackADeletedPage(t *testing.T) {
	l := newShop(t)
	l.campaign("pause", "", "1h")
	l.Advance(time.Minute)
	l.delete(offers)
	servicetest.Call(l.Workspace, l.Admin, api.RollBackRelease, api.RollBackReleaseRequest{Name: "pause"})
	l.wantOffers("usual")
}

func TestAMemberThatIsMovedAndThenDeletedStopsAStagedRelease(t *testing.T) {
	l, page := staged(t)
	servicetest.Call(l.Workspace, l.ann, api.MoveNode, api.MoveRequest{Path: page, To: "/content/moved"})
	l.delete("/content/moved")
	l.Advance(time.Second)
	wantText(t, l.expect("spring", api.ReleaseDraft, 0).Problem, "has been deleted")
}
