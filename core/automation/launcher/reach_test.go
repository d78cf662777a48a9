package launcher_test

import (
	"testing"
	"time"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/automation/launcher"
	"github.com/wftui/wftui/core/service/servicetest"
)

func TestAnApprovalTakesALaunchersRequestBeyondItsReach(t *testing.T) {
	w, ann := newShop(t, access.Write, "event: created, node_type: cq:Page, glob: /content/site, model: request_for_activation")
	rita := w.User("rita", "reviewers")
	servicetest.Call(w.Workspace, ann, api.MoveNode, api.MoveRequest{Path: terms, To: press})
	w.Complete(rita, "Approve")
	w.expectLive(press, true)
	w.expectLive(terms, false)
}

func TestAMoveFromBeforeALaunchDoesNotCountAgainstAPublishersLaterOne(t *testing.T) {
	w, ann := newShop(t, access.Write)
	servicetest.Call(w.Workspace, ann, api.MoveNode, api.MoveRequest{Path: news, To: press})
	w.Advance(time.Minute)
	w.save("{id: edits, event: modified, node_type: cq:Page, glob: /content/site, model: later}")
	w.Edit(ann, press, "teaser", "New")
	w.move(press, terms+"-new")
	w.Advance(time.Hour)
	w.expectLive(terms+"-new", true)
}

func TestAnAssetThatAnAuthorHasMovedGoesAlongFromOutsideALaunchersReach(t *testing.T) {
	const upload, photo = "/content/dam/upload.png", "/content/dam/photo.png"
	w, ann := newShop(t, access.Write)
	servicetest.Call(w.Workspace, ann, api.AddNode, api.AddRequest{Path: upload, Type: "dam:Asset"})
	w.launch("illustrated", launcher.Modified, "{wait: 1h}, {process: activate, args: {assets: true}}")
	w.Edit(ann, news, "image", photo)
	servicetest.Call(w.Workspace, ann, api.MoveNode, api.MoveRequest{Path: upload, To: photo})
	w.Advance(time.Hour)
	w.expectLive(photo, true)
}
