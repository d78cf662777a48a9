package service_test

import (
	"fmt"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/service/servicetest"
)

const offers = "/content/offers"

// newShop is a launch in which the page of offers is live.
func newShop(t *testing.T) launch {
	l := newLaunch(t, servicetest.Options{})
	l.Start(l.Admin, "publish_example", l.Page(offers, "usual"))
	return l
}

// campaign has a release of the offers go live for some time. It withdraws them if it has no title for them.
func (l launch) campaign(name, title, until string) {
	l.T.Helper()
	if title != "" {
		l.Edit(l.ann, offers, "jcr:title", title)
	}
	servicetest.Call(l.Workspace, l.ann, api.CreateRelease, api.ReleaseMembers{Name: name, Paths: []string{offers}, Withdraw: title == ""})
	l.submit(api.SubmitReleaseRequest{Name: name, Until: until})
	l.Complete(l.rita, "Approve")
}

// wantOffers takes the title that is live, or "" if the page is down.
func (l launch) wantOffers(want string) {
	l.T.Helper()
	var got string
	if _, err := os.Stat(l.PublishDir + offers + ".json"); err == nil {
		got = l.liveTitle(offers)
	}
	if got != want {
		l.T.Fatalf("the offers are live as %q, want %q", got, want)
	}
}

func TestOverlappingCampaignsLeaveNothingBehindInWhateverOrderTheyEnd(t *testing.T) {
	l, begun := newShop(t), 0
	for _, titles := range [][]string{{"a", "b", "c"}, {"", "", ""}, {"a", "", "c"}, {"", "b", ""}, {"a", "a", "a"}, {"", "", "c"}, {"a", "", ""}} {
		for _, ends := range [][]int{{1, 2, 3}, {1, 3, 2}, {2, 1, 3}, {2, 3, 1}, {3, 1, 2}, {3, 2, 1}} {
			t.Logf("the titles %q end after %v hours", titles, ends)
			for i, title := range titles {
				begun++
				l.campaign(fmt.Sprint("r", begun), title, fmt.Sprint(ends[i], "h"))
			}
			for hour := 1; hour <= len(ends); hour++ {
				l.Advance(time.Hour)
				want := "usual"
				for i, title := range titles { // the newest that is still on
					if ends[i] > hour {
						want = title
					}
				}
				l.wantOffers(want)
			}
		}
	}
}

func TestAPageKeepsItsFilesForAsLongAsItStaysLive(t *testing.T) {
	l := newShop(t)
	prices := l.asset(offers + "/prices")
	l.campaign("sale", "sale", "1h")
	l.campaign("extension", "extended", "2h")
	l.Advance(time.Hour)
	if _, err := os.Stat(l.PublishDir + prices + ".json"); err != nil {
		t.Errorf("the page is live without its file: %v", err)
	}
	l.Advance(time.Hour)
	l.wantOffers("usual")
	l.expect("extension", api.ReleaseEnded, 1)
}

func TestTakingAWithdrawalBackUndoesNoLaterOne(t *testing.T) {
	for _, address := range []string{offers, "/content/moved"} {
		l := newShop(t)
		l.asset(offers + "/prices")
		l.Start(l.Admin, "publish_example", offers)
		l.campaign("pause", "", "1h")
		if address != offers {
			servicetest.Call(l.Workspace, l.Admin, api.MoveNode, api.MoveRequest{Path: offers, To: address})
		}
		l.Start(l.Admin, "unpublish_example", address)
		l.Advance(time.Hour)
		ended := l.expect("pause", api.ReleaseEnded, 0)
		if !slices.ContainsFunc(ended.LeftAlone, func(o api.Omission) bool { return o.Path == offers }) {
			t.Errorf("it has left alone %v", ended.LeftAlone)
		}
	}
}

func TestAReleaseEndsWithoutWhatHasBeenErased(t *testing.T) {
	l := newShop(t)
	l.draft("sale", 1)
	servicetest.Call(l.Workspace, l.ann, api.AddToRelease, api.ReleaseMembers{Name: "sale", Paths: []string{offers}, Withdraw: true})
	l.submit(api.SubmitReleaseRequest{Name: "sale", Until: "1h"})
	l.Complete(l.rita, "Approve")
	servicetest.Call(l.Workspace, l.Admin, api.RemoveNode, api.RemoveRequest{Path: offers})
	servicetest.Call(l.Workspace, l.Admin, api.EraseContent, api.EraseRequest{Path: offers})
	l.Advance(time.Hour)
	wantText(t, fmt.Sprint(l.expect("sale", api.ReleaseEnded, 0).LeftAlone), "no longer kept")
}

func TestTheLogTellsAReleasesEndFromARollback(t *testing.T) {
	l := newShop(t)
	lastNote := func() string {
		return servicetest.Call(l.Workspace, l.Admin, api.ListPublications, api.PublicationsRequest{Path: offers}).Items[0].Note()
	}
	l.campaign("sale", "Sale", "1h")
	l.Advance(time.Hour)
	wantText(t, lastNote(), "its time was over; release sale")

	l.campaign("fair", "Fair", "1h")
	servicetest.Call(l.Workspace, l.Admin, api.RollBackRelease, api.RollBackReleaseRequest{Name: "fair"})
	wantText(t, lastNote(), "rolled back by admin; release fair")
}
