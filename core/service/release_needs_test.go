package service_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/mail/sink"
)

// newWatchedLaunch is a launch whose author gets mail, with the model "down" that withdraws at once.
func newWatchedLaunch(t *testing.T) (l launch, told func() string) {
	box := servicetest.NewMailbox(t, sink.Options{})
	l = newLaunch(t, servicetest.Options{Configure: box.Configure})
	l.Address("ann")
	l.Sync("id: down\nsteps: [{process: deactivate}]")
	return l, func() string { return fmt.Sprint(box.Take()) }
}

func (l launch) asset(path string) string {
	servicetest.Call(l.Workspace, l.Admin, api.AddNode, api.AddRequest{Path: path, Type: "dam:Asset"})
	return path
}

func TestTakingAReleaseBackSparesAParentWithNewPagesBelowIt(t *testing.T) {
	for _, state := range []api.ReleaseState{api.ReleaseEnded, api.ReleaseRolledBack} {
		t.Run(string(state), func(t *testing.T) {
			l := newLaunch(t, servicetest.Options{})
			parent, logo := l.Page("/content/news", "first"), l.asset("/content/dam/logo")
			l.Edit(l.ann, parent, "image", logo)
			l.Page("/content/news/sale", "a parent that nothing else needs")
			own := l.Page("/content/news/sale/terms", "first")
			servicetest.Call(l.Workspace, l.ann, api.CreateRelease, api.ReleaseMembers{Name: "r", Paths: []string{own}})
			l.submit(api.SubmitReleaseRequest{Name: "r", Until: "1h"})
			l.Complete(l.rita, "Approve")
			l.Start(l.Admin, "publish_example", l.Page("/content/news/later", "first"))
			l.expect("r", api.ReleaseLive, 5)

			if state == api.ReleaseEnded {
				l.Advance(time.Hour)
			} else {
				servicetest.Call(l.Workspace, l.Admin, api.RollBackRelease, api.RollBackReleaseRequest{Name: "r"})
			}
			if left := l.expect("r", state, 3).LeftAlone; len(left) != 2 || left[0].Path != logo || left[1].Path != parent {
				t.Errorf("it left alone %+v", left)
			}
		})
	}
}

func TestAReleaseDoesNotGoLiveWithoutWhatItNeeds(t *testing.T) {
	const parent, logo = "/content/r", "/content/dam/logo"
	for name, c := range map[string]struct {
		pages            int
		withdrawn        string
		edited, restored bool
	}{
		"an asset":                 {pages: 1, withdrawn: logo},
		"an asset with a draft":    {pages: 1, withdrawn: logo, edited: true},
		"a parent":                 {pages: 1, withdrawn: parent},
		"a staged release":         {pages: 45, withdrawn: parent},
		"an asset that comes back": {pages: 1, withdrawn: logo, restored: true},
	} {
		t.Run(name, func(t *testing.T) {
			l, told := newWatchedLaunch(t)
			l.Start(l.Admin, "publish_example", l.Page(parent, "first"))
			l.Start(l.Admin, "publish_example", l.asset(logo))
			if c.edited {
				l.Edit(l.ann, logo, "jcr:title", "a draft")
			}
			l.Edit(l.ann, l.draft("r", c.pages)[0], "image", logo)
			l.submit(api.SubmitReleaseRequest{Name: "r", At: "1h"})
			l.Complete(l.rita, "Approve")
			l.Advance(time.Hour - time.Second)
			told()

			l.Start(l.Admin, "down", c.withdrawn)
			if mail := told(); !strings.Contains(mail, "Conflict in the release r") {
				t.Errorf("the owner was told %s", mail)
			}
			if found := l.expect("r", api.ReleaseScheduled, 1).Conflicts; len(found) != 1 || !found[0].Blocks || found[0].Path != c.withdrawn {
				t.Errorf("the conflicts are %+v", found)
			}
			if c.restored {
				l.Start(l.Admin, "publish_example", c.withdrawn)
			}
			l.Advance(time.Second)
			if !c.restored {
				if problem := l.expect("r", api.ReleaseDraft, 1).Problem; !strings.Contains(problem, c.withdrawn) {
					t.Errorf("the problem is %q", problem)
				}
				l.submit(api.SubmitReleaseRequest{Name: "r"}) // which takes it along
				l.Complete(l.rita, "Approve")
			}
			l.expect("r", api.ReleaseLive, c.pages+2)
		})
	}
}

func TestAReleaseDoesNotWithdrawACorrection(t *testing.T) {
	for name, corrected := range map[string]bool{"a correction": true, "the same revision": false} {
		t.Run(name, func(t *testing.T) {
			l, told := newWatchedLaunch(t)
			old := l.Page("/content/old", "first")
			l.Start(l.Admin, "publish_example", old)
			l.draft("r", 2)
			servicetest.Call(l.Workspace, l.ann, api.AddToRelease, api.ReleaseMembers{Name: "r", Paths: []string{old}, Withdraw: true})
			l.submit(api.SubmitReleaseRequest{Name: "r", At: "1h"})
			l.Complete(l.rita, "Approve")
			if corrected {
				l.Edit(l.ann, old, "jcr:title", "corrected")
			}
			l.Start(l.Admin, "publish_example", old)
			if found := l.expect("r", api.ReleaseScheduled, 1).Conflicts; len(found) > 0 != corrected {
				t.Errorf("the conflicts are %+v", found)
			}
			mail := told()
			l.Advance(time.Hour)
			if !corrected {
				l.expect("r", api.ReleaseLive, 2)
				return
			}
			problem := l.expect("r", api.ReleaseDraft, 1).Problem
			if !strings.Contains(problem, old) || l.liveTitle(old) != "corrected" || !strings.Contains(mail, "Conflict in the release r") {
				t.Errorf("the problem is %q, and the owner was told %s", problem, mail)
			}
		})
	}
}
