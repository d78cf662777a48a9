package service_test

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/publishing/gate"
	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/publishing/release"
	"github.com/wftui/wftui/core/publishing/review"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/storage"
)

func TestAStagedReleaseIsLoggedAtTheTimeThatItGoesLive(t *testing.T) {
	l, page := staged(t)
	l.Advance(time.Second)
	if logged := l.rows(page)[0].Time; !logged.Equal(l.Clock.Now()) {
		t.Errorf("it went live at %s, and the log says %s", l.Clock.Now(), logged)
	}
}

func TestAnObstacleWhileAReleaseIsStagedCountsOnlyAtItsTime(t *testing.T) {
	l := newLaunch(t, servicetest.Options{})
	page := l.withParts(release.PieceSize)
	l.approve(api.SubmitReleaseRequest{Name: "spring", At: "1h"})
	id := l.Start(l.ann, "request_for_activation", page).ID
	l.Advance(time.Hour - time.Second)
	servicetest.Call(l.Workspace, l.ann, api.ControlInstances, api.ControlRequest{Action: api.ActionTerminate, IDs: []string{id}})
	l.Advance(time.Second)
	l.expect("spring", api.ReleaseLive, stagedEntries())
}

func TestAStagedEndThatIsOvertakenLeavesNoRowsInTheLog(t *testing.T) {
	for name, overtake := range map[string]func(gate.Gate, *release.Release){
		"by a rollback": func(g gate.Gate, r *release.Release) {
			if err := r.RollBack(g, review.Person{User: "admin"}, ""); err != nil {
				t.Error(err)
			}
		},
		"by its model": func(g gate.Gate, r *release.Release) { r.EndNow(g) },
		"by a failure": func(g gate.Gate, r *release.Release) { release.Fail(g, r.Name, errors.New("the disk is full")) },
	} {
		t.Run(name, func(t *testing.T) {
			l := newLaunch(t, servicetest.Options{})
			page := l.withParts(release.PieceSize)
			l.approve(api.SubmitReleaseRequest{Name: "spring", Until: "1h"})
			l.Advance(time.Hour - time.Second)
			l.Must(atGate(l.Workspace, func(g gate.Gate) error {
				overtake(g, release.Get(g.Tx, "spring"))
				if stage := live.CurrentStage(g.Tx); stage == nil || !stage.Spoiled {
					t.Errorf("the stage is %+v", stage)
				}
				return nil
			}))
			l.Advance(time.Second)
			wantEqual(t, fmt.Sprint(len(l.rows(page+"/a")), " rows"), "2 rows")
		})
	}
}

func TestMovingAReleasesEndCallsOffNoRollback(t *testing.T) {
	l := newShop(t)
	l.campaign("spring", "sale", "1h")
	l.Must(atGate(l.Workspace, func(g gate.Gate) error {
		r := release.Get(g.Tx, "spring")
		err := r.RollBack(g, review.Person{User: "admin"}, "")
		wantText(t, fmt.Sprint(r.Reschedule(g, r.At, r.Until.Add(time.Hour))), "being rolled back")
		return err
	}))
}

func TestAnEndThatFailsIsReported(t *testing.T) {
	l := newShop(t)
	l.campaign("spring", "sale", "1h")
	l.Must(atGate(l.Workspace, func(g gate.Gate) error {
		g.Now = g.Now.Add(time.Hour)
		wantEqual(t, fmt.Sprint(len(release.Fail(g, "spring", errors.New("the disk is full"))), " notice"), "1 notice")
		return nil
	}))
	wantText(t, l.expect("spring", api.ReleaseLive, 1).Problem, "the disk is full")
}

func TestAnOffTimeIsMovedWhileItsStageIsShown(t *testing.T) {
	l := newLaunch(t, servicetest.Options{})
	page := l.withParts(release.PieceSize)
	l.Edit(l.ann, page, "offTime", l.Clock.Now().Add(9*time.Hour).Format(time.RFC3339))
	l.approve(api.SubmitReleaseRequest{Name: "spring", At: "1h"})
	l.Clock.Advance(time.Hour)
	l.advanceUntil(func(tx *storage.Tx) bool {
		if release.Get(tx, "spring").State != release.Live {
			return false
		}
		wantEqual(t, fmt.Sprint(live.SetOffTime(tx, page, time.Time{}, l.Clock.Now())), "<nil>")
		return true
	})
	l.Advance(9 * time.Hour)
	l.expect("spring", api.ReleaseLive, stagedEntries())
}

func TestACancelledStageLeavesNoAddressForTheNext(t *testing.T) {
	l := newLaunch(t, servicetest.Options{})
	cancelled := l.draft("winter", release.PieceSize+1)[0]
	l.approve(api.SubmitReleaseRequest{Name: "winter", At: "1h"})
	l.Advance(time.Hour - time.Second)
	servicetest.Call(l.Workspace, l.Admin, api.CancelRelease, api.ReleaseRequest{Name: "winter"})
	l.Advance(time.Second)

	l.withParts(release.PieceSize)
	l.approve(api.SubmitReleaseRequest{Name: "spring", At: "1h"})
	l.Advance(time.Hour - time.Second)
	l.Start(l.Admin, "publish_example", cancelled)
	l.Must(l.DB.View(func(r storage.Reader) error {
		if stage := live.CurrentStage(r); stage == nil || stage.Spoiled {
			t.Errorf("a page of the cancelled release has disturbed the stage, which is %+v", stage)
		}
		return nil
	}))
}
