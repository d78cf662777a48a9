package service_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/publishing/gate"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/core/site/repository"
)

func TestAReleaseNeedsAUsableName(t *testing.T) {
	l := newLaunch(t, servicetest.Options{})
	for want, name := range map[string]string{"holds a slash": "a/b", "cannot be used": "..", "ends with a space": "spring "} {
		wantText(t, errorOf(l.Workspace, l.ann, api.CreateRelease, api.ReleaseMembers{Name: name}), want)
	}
}

func TestRemovingWhatIsNoMemberOfAReleaseRemovesNothing(t *testing.T) {
	l := newLaunch(t, servicetest.Options{})
	request := api.ReleaseMembers{Name: "spring", Paths: append(l.draft("spring", 1), l.Page("/content/other", "first"))}
	wantText(t, errorOf(l.Workspace, l.ann, api.RemoveFromRelease, request), "/content/other was not added")
	wantEqual(t, listed(l.expect("spring", api.ReleaseDraft, 0).Entries), "publish /content/spring/p000 requested")
}

func TestCancellingALiveReleasePointsToItsRollback(t *testing.T) {
	l := newShop(t)
	l.campaign("spring", "sale", "")
	wantText(t, errorOf(l.Workspace, l.Admin, api.CancelRelease, api.ReleaseRequest{Name: "spring"}), "release rollback")
	l.wantOffers("sale")
}

func TestAWorkflowPackageWithBadFiltersStartsNothing(t *testing.T) {
	const pack, pages = "/var/workflow/packages/launch", 100
	for name, c := range map[string]struct {
		rules   string
		filters int
		want    string
	}{
		"an unknown kind":   {`["permit:.*"]`, 1, "neither include"},
		"a broken pattern":  {`["include:("]`, 1, "neither include"},
		"an endless search": {`["include:(.|..|...)*(.|..)*\\1\\2!"]`, 1, "take too long"},
		"too many members":  {`[]`, repository.MaxPayloadDocuments/pages + 1, "has more than 10000 members"},
	} {
		t.Run(name, func(t *testing.T) {
			l := newLaunch(t, servicetest.Options{})
			l.Page(pack, "first")
			for i := range min(c.filters, pages) {
				l.Page(fmt.Sprint("/content/a/", strings.Repeat("long", 20), i), "first")
			}
			for i := range c.filters {
				servicetest.Call(l.Workspace, l.Admin, api.AddNode, api.AddRequest{
					Path:       fmt.Sprint(pack, "/jcr:content/vlt:definition/filter/f", i),
					Properties: data.Map{"root": data.Text("/content/a"), "rules": data.Value(c.rules)},
				})
			}
			wantText(t, errorOf(l.Workspace, l.Admin, api.Start, api.StartRequest{Model: "request_for_activation", Payload: pack}), c.want)
		})
	}
}

func TestALiveReleaseShowsWhatItChangedAndNoOtherPublication(t *testing.T) {
	l := newShop(t)
	l.campaign("spring", "sale", "")
	l.Edit(l.Admin, offers, "jcr:title", "corrected")
	l.Start(l.Admin, "publish_example", offers)
	entry := servicetest.Call(l.Workspace, l.Admin, api.ShowReleaseEntry, api.ReleaseEntryRequest{Name: "spring", Path: offers})
	wantText(t, fmt.Sprint(entry.Authors, entry.Changes), "[ann]", "changed usual sale")
}

func TestAWithdrawalInAReleaseDoesNotNeedItsParentLive(t *testing.T) {
	l := newShop(t)
	child := l.Page(offers+"/child", "first")
	l.Start(l.Admin, "publish_example", child)
	servicetest.Call(l.Workspace, l.ann, api.CreateRelease, api.ReleaseMembers{Name: "tidy", Paths: []string{child}, Withdraw: true})
	l.approve(api.SubmitReleaseRequest{Name: "tidy", At: "1h"})
	l.Start(l.Admin, "unpublish_example", offers)
	l.Advance(time.Hour)
	l.expect("tidy", api.ReleaseLive, 0)
}

func TestARollbackReportsNoConflictWhereItsReleaseChangedNothing(t *testing.T) {
	l := newShop(t)
	paths := []string{offers, l.Page("/content/never-live", "first")}
	servicetest.Call(l.Workspace, l.ann, api.CreateRelease, api.ReleaseMembers{Name: "tidy", Paths: paths, Withdraw: true})
	l.approve(api.SubmitReleaseRequest{Name: "tidy"})
	servicetest.Call(l.Workspace, l.Admin, api.RollBackRelease, api.RollBackReleaseRequest{Name: "tidy"})
	wantEqual(t, fmt.Sprint(l.expect("tidy", api.ReleaseRolledBack, 1).LeftAlone), "[]")
}

func TestANewPageOfAReleaseIsSentAfterItsParentAndAllThatItLeadsTo(t *testing.T) {
	l := newLaunch(t, servicetest.Options{})
	pages := []string{"/content/a", "/content/b", "/content/c", "/content/a/child"}
	for _, path := range pages {
		l.Page(path, "first")
	}
	l.Edit(l.ann, pages[0], "link", pages[1])
	l.Edit(l.ann, pages[1], "link", pages[2])
	depths := map[string]uint8{}
	l.Must(atGate(l.Workspace, func(g gate.Gate) error {
		drawn, err := gate.DrawRelease(g.Tx, gate.Spec{Publish: pages, Requester: "ann"})
		if err != nil {
			return err
		}
		for _, entry := range drawn.Manifest.Entries {
			depths[entry.Path] = entry.Depth
		}
		return nil
	}))
	wantEqual(t, fmt.Sprint(depths), "map[/content/a:2 /content/a/child:3 /content/b:1 /content/c:0]")
}
