package service_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/publishing/gate"
	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/publishing/release"
	"github.com/wftui/wftui/core/publishing/review"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/storage"
)

// staged returns a workspace whose release "spring" is too big for one commit, and is staged a second before its time.
func staged(t *testing.T) (l launch, page string) {
	l = newLaunch(t, servicetest.Options{})
	page = l.withParts(release.PieceSize)
	l.approve(api.SubmitReleaseRequest{Name: "spring", At: "1h"})
	l.Advance(time.Hour - time.Second)
	return l, page
}

func stagedEntries() int { return release.PieceSize + 3 }

// advanceUntil takes a release's job on, step by step, without the server's help.
func (l launch) advanceUntil(done func(*storage.Tx) bool) {
	l.T.Helper()
	l.Must(atGate(l.Workspace, func(g gate.Gate) error {
		g.Queued = func(string) {}
		for !done(g.Tx) {
			if next, err := release.Advance(g, "spring"); err != nil || next != release.MoreSteps {
				return fmt.Errorf("the job stops early: %w", err)
			}
		}
		return nil
	}))
}

func TestWhatHappensToAStagedReleaseStillStopsIt(t *testing.T) {
	for name, happen := range map[string]func(l launch, page string){
		"a protection": func(l launch, page string) {
			servicetest.Call(l.Workspace, l.Admin, api.Protect, api.Protection{Path: page, Models: []string{"publish_example"}})
		},
		"a review": func(l launch, page string) { l.Start(l.ann, "request_for_activation", page) },
		"a refusal": func(l launch, page string) {
			l.Start(l.ann, l.model(`[{participant: reviewers}, {or: [{route: Approve}, {route: Reject}]}]`), page)
			l.Complete(l.rita, "Reject")
		},
		"a cancellation": func(l launch, _ string) {
			servicetest.Call(l.Workspace, l.Admin, api.CancelRelease, api.ReleaseRequest{Name: "spring"})
		},
		"a later time": func(l launch, _ string) { l.reschedule("1h", "") },
		"a page with the same file": func(l launch, _ string) {
			wantEqual(t, fmt.Sprint(l.Start(l.Admin, "publish_example", l.Page("/content/Wide", "twin")).Failure), "<nil>")
		},
	} {
		t.Run(name, func(t *testing.T) {
			l, page := staged(t)
			happen(l, page)
			l.Advance(time.Second)
			l.Must(l.DB.View(func(r storage.Reader) error {
				if published, stage := live.PublishedWithin(r, page), live.CurrentStage(r); len(published) > 0 || stage != nil {
					t.Errorf("%d paths are live, and the stage is %+v", len(published), stage)
				}
				return nil
			}))
		})
	}
}

func TestAnObstacleThatGoesBeforeItsTimeStopsNoStagedRelease(t *testing.T) {
	l, page := staged(t)
	id := l.Start(l.ann, "request_for_activation", page).ID
	l.Advance(time.Millisecond)
	servicetest.Call(l.Workspace, l.ann, api.ControlInstances, api.ControlRequest{Action: api.ActionTerminate, IDs: []string{id}})
	l.Advance(time.Second)
	l.expect("spring", api.ReleaseLive, stagedEntries())
}

func TestTwoPagesOfAStageCannotHaveOneFile(t *testing.T) {
	l := newLaunch(t, servicetest.Options{})
	l.withParts(release.PieceSize)
	servicetest.Call(l.Workspace, l.ann, api.AddToRelease, api.ReleaseMembers{Name: "spring", Paths: []string{l.Page("/content/Wide", "twin")}})
	l.approve(api.SubmitReleaseRequest{Name: "spring", At: "1h"})
	l.Advance(time.Hour)
	wantText(t, l.expect("spring", api.ReleaseDraft, 0).Problem, "the same file")
}

func TestBigReleasesShareTheStageInTheOrderOfTheirTimes(t *testing.T) {
	for at, want := range map[string]api.ReleaseState{"now": api.ReleaseLive, "2s": api.ReleaseScheduled} {
		l, _ := staged(t)
		pages := l.draft("summer", release.PieceSize+1)
		l.approve(api.SubmitReleaseRequest{Name: "summer", At: at})
		if want == api.ReleaseLive {
			l.expect("summer", want, len(pages))
		} else {
			l.expect("summer", want, 0)
		}
		l.Advance(time.Second)
		l.Advance(time.Second)
		l.expect("spring", api.ReleaseLive, stagedEntries()+len(pages))
	}
}

// Between being shown and being tidied, a stage lies over the publications.
func TestAStageThatIsShownIsLiveForEveryReaderAndWriter(t *testing.T) {
	l := newLaunch(t, servicetest.Options{})
	page, gone := l.withParts(release.PieceSize), l.Page("/content/gone", "gone")
	l.Start(l.Admin, "publish_example", gone)
	servicetest.Call(l.Workspace, l.ann, api.AddToRelease, api.ReleaseMembers{Name: "spring", Paths: []string{gone}, Withdraw: true})
	l.approve(api.SubmitReleaseRequest{Name: "spring", At: "1h"})
	l.Clock.Advance(time.Hour)
	l.advanceUntil(func(tx *storage.Tx) bool { return release.Get(tx, "spring").State == release.Live })

	l.expect("spring", api.ReleaseLive, stagedEntries())
	wantEqual(t, l.liveTitle(page), "first")
	l.Must(l.DB.View(func(r storage.Reader) error {
		wantEqual(t, live.AddressOf(r, gate.DocumentAt(r, page))+"|"+live.AddressOf(r, gate.DocumentAt(r, gone)), page+"|")
		return nil
	}))
	wantText(t, fmt.Sprint(l.Start(l.Admin, "publish_example", l.Page("/content/Wide", "twin")).Failure), "the same file")
	l.Start(l.Admin, "unpublish_example", page+"/a")
	l.expect("spring", api.ReleaseLive, stagedEntries()-1)
	l.Advance(time.Second)
	l.expect("spring", api.ReleaseLive, stagedEntries()-1)
}

// A release is worked out beside the commit loop, and may have changed by the time that is stored.
func TestWhatWasPreparedForAReleaseThatHasChangedIsNotStored(t *testing.T) {
	for name, change := range map[string]func(launch){
		"another member": func(l launch) {
			servicetest.Call(l.Workspace, l.ann, api.AddToRelease, api.ReleaseMembers{Name: "spring", Paths: []string{l.Page("/content/late", "Late")}})
		},
		"an approval": func(l launch) { l.approve(api.SubmitReleaseRequest{Name: "spring", At: "1h"}) },
	} {
		t.Run(name, func(t *testing.T) {
			l := newLaunch(t, servicetest.Options{})
			l.draft("spring", 1)
			var prepared *release.Release
			var drawing *release.Drawing
			submission := release.Submission{Reviews: true, Origin: review.Origin{Requester: review.Person{User: "ann"}, Models: []string{"request_for_activation"}}}
			l.Must(l.DB.View(func(r storage.Reader) (err error) {
				prepared, drawing, err = engine.PrepareRelease(r, release.Get(r, "spring"), submission, l.Clock.Now())
				return err
			}))
			change(l)
			wantText(t, fmt.Sprint(atGate(l.Workspace, func(g gate.Gate) error {
				if release.Get(g.Tx, "spring").Store(g.Tx, drawing) {
					t.Error("the outdated drawing is stored")
				}
				return prepared.Open(g.Tx, drawing)
			})), "was changed while")
		})
	}
}

func TestAnEndThatWasPlannedBeforeACorrectionIsPlannedAgain(t *testing.T) {
	l := newLaunch(t, servicetest.Options{})
	pages := l.draft("spring", 2)
	l.approve(api.SubmitReleaseRequest{Name: "spring", Until: "1h"})
	l.Must(atGate(l.Workspace, func(g gate.Gate) error {
		plan, err := release.Get(g.Tx, "spring").PlanUndo(g.Tx, release.End)
		if err == nil {
			plan.Keep(g.Tx)
		}
		return err
	}))
	l.Edit(l.ann, pages[0], "jcr:title", "correction")
	l.Start(l.Admin, "publish_example", pages[0])
	l.Advance(time.Hour)
	l.Advance(time.Minute)
	l.expect("spring", api.ReleaseEnded, 1)
}

func TestAStagedEndIsPutOffOrGivesWayToARollback(t *testing.T) {
	for want, act := range map[api.ReleaseState]func(launch){
		api.ReleaseLive: func(l launch) { wantEqual(t, l.reschedule("", "9h"), "<nil>") },
		api.ReleaseRolledBack: func(l launch) {
			servicetest.Call(l.Workspace, l.Admin, api.RollBackRelease, api.RollBackReleaseRequest{Name: "spring"})
		},
	} {
		l := newLaunch(t, servicetest.Options{})
		l.withParts(release.PieceSize)
		l.approve(api.SubmitReleaseRequest{Name: "spring", Until: "1h"})
		l.Advance(time.Hour - time.Second)
		act(l)
		l.Advance(time.Second)
		if want == api.ReleaseLive {
			l.expect("spring", want, stagedEntries())
			continue
		}
		l.expect("spring", want, 0)
		wantEqual(t, servicetest.Call(l.Workspace, l.Admin, api.ListPublications, api.PublicationsRequest{}).Items[0].By, "admin")
	}
}

func TestAStagedReleaseWhoseEndPassesLeavesNoStage(t *testing.T) {
	l := newLaunch(t, servicetest.Options{})
	l.withParts(release.PieceSize)
	l.approve(api.SubmitReleaseRequest{Name: "spring", At: "1h", Until: "2h"})
	l.Advance(time.Hour - time.Second)
	l.Advance(2 * time.Hour)
	l.Must(l.DB.View(func(r storage.Reader) error {
		if stage := live.CurrentStage(r); stage != nil {
			t.Errorf("the stage is %+v", stage)
		}
		return nil
	}))
}

func TestAStageHidesOnlyItsOwnRowsOfTheLog(t *testing.T) {
	l, _ := staged(t)
	l.Start(l.Admin, "publish_example", l.Page("/content/other", "Other"))
	l.expect("spring", api.ReleaseScheduled, 1)
}
