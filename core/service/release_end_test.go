package service_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/service/servicetest"
)

func TestAnEndSeesPastAReleaseThatCameAndWent(t *testing.T) {
	l := newShop(t)
	l.campaign("season", "season", "2h")
	l.campaign("flash", "flash", "1h")
	l.Advance(time.Hour)
	l.campaign("finale", "finale", "2h")
	l.Advance(time.Hour)
	l.wantOffers("finale")
	l.Advance(time.Hour)
	l.wantOffers("usual")
}

func TestAnEndTakesDownTheFilesOfALapsedRelease(t *testing.T) {
	l := newShop(t)
	l.asset(offers + "/prices")
	l.campaign("sale", "sale", "1h")
	l.campaign("extension", "extended", "2h")
	l.Advance(time.Hour)
	l.Advance(time.Hour)
	l.expect("extension", api.ReleaseEnded, 1)
}

func TestAnOldWithdrawalKeepsNoPageDownAfterAPause(t *testing.T) {
	l := newLaunch(t, servicetest.Options{})
	l.Start(l.Admin, "unpublish_example", l.Page(offers, "usual"))
	l.Start(l.Admin, "publish_example", offers)
	l.campaign("pause", "", "1h")
	l.Advance(time.Hour)
	l.wantOffers("usual")
	wantEqual(t, fmt.Sprint(l.rows(offers)[0].Authors), "[admin]")
}

func TestAPageThatWasDeletedBeforeAPauseComesBackAfterIt(t *testing.T) {
	l := newShop(t)
	servicetest.Call(l.Workspace, l.ann, api.CreateRelease, api.ReleaseMembers{Name: "pause", Paths: []string{offers}, Withdraw: true})
	l.delete(offers)
	l.Advance(time.Minute)
	l.approve(api.SubmitReleaseRequest{Name: "pause", Until: "1h"})
	l.Advance(time.Hour)
	l.wantOffers("usual")
}

func TestAnEndPutsBackAnAssetThatOthersUse(t *testing.T) {
	l := newLaunch(t, servicetest.Options{})
	logo, other := l.asset("/content/dam/logo"), l.Page("/content/other", "Other")
	l.Edit(l.ann, logo, "jcr:title", "usual")
	l.Edit(l.ann, l.Page(offers, "usual"), "image", logo)
	l.Edit(l.ann, other, "image", logo)
	l.campaign("first", "first", "1h")
	l.Start(l.Admin, "publish_example", other)
	l.Advance(time.Hour)
	l.expect("first", api.ReleaseEnded, 2) // the logo has stayed for the other page

	l.Edit(l.ann, logo, "jcr:title", "festive")
	l.campaign("second", "second", "1h")
	wantEqual(t, l.liveTitle(logo), "festive")
	l.Advance(time.Hour)
	wantEqual(t, l.liveTitle(logo), "usual")
}

func TestAParentsOwnFileDoesNotKeepItLiveAfterTheEnd(t *testing.T) {
	l := newLaunch(t, servicetest.Options{})
	l.asset(l.Page(offers, "parent") + "/prices")
	l.create("sale", l.Page(offers+"/sale", "member"))
	l.approve(api.SubmitReleaseRequest{Name: "sale", Until: "1h"})
	l.Advance(time.Hour)
	l.expect("sale", api.ReleaseEnded, 0)
}
