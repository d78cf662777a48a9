package service_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/publishing/gate"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/repository"
)

// These tests are about what the gate knows of changes that are taken back, rewritten or copied.

func (w newsroom) bulk(model string, dryRun bool) api.Run {
	w.T.Helper()
	request := api.StartRunRequest{RunPlan: api.RunPlan{Model: model}, Paths: []string{page}, DryRun: dryRun}
	return servicetest.Call(w.Workspace, w.Admin, api.StartRun, request)
}

func (w newsroom) undo(run api.Run) api.Undo {
	w.T.Helper()
	return servicetest.Call(w.Workspace, w.Admin, api.UndoRun, api.UndoRequest{ID: run.ID})
}

func TestADryRunShowsAnOnTimeAndAnUndoCallsItOff(t *testing.T) {
	w := newNewsroom(t)
	w.Edit(w.author, page, "onTime", w.timeIn(time.Hour))
	foreseen := w.bulk("publish_example", true).Samples[0].Manifest
	if len(foreseen) != 1 || foreseen[0].OnTime == nil || foreseen[0].Action != "publish" {
		t.Errorf("the dry run shows %+v", foreseen)
	}
	if undo := w.undo(w.bulk("publish_example", false)); undo.Undone != 1 {
		t.Errorf("the undo gives %+v", undo)
	}
	w.Advance(time.Hour)
	w.wantLive(page, "")
}

func TestAnUndoKeepsTheWritersOfWhatWasNeverLive(t *testing.T) {
	w := newNewsroom(t)
	w.Grant("first", access.Write, page)
	w.Edit(w.first, page, "text", "Mine")
	run := w.bulk(w.Sync("id: blank\nsteps: [{process: set, args: {text: Blank}}]"), false)
	w.runToEnd("publish_example", page)
	w.undo(run)
	wantText(t, w.Decide(w.first, w.request(reviewThenPublish).Waiting[0].Task, "Approve").Error, "you wrote part")
}

func TestALinkStaysItsWritersWhenOthersBringItBackRewriteOrCopyIt(t *testing.T) {
	blankAndUndo := func(w newsroom, meanwhile func()) {
		run := w.bulk(w.Sync("id: blank\nsteps: [{process: set, args: {text: Blank}}]"), false)
		meanwhile()
		w.undo(run)
	}
	// Each returns the page to publish, and the asset that its link leads to.
	for name, handle := range map[string]func(newsroom) (user, asset string){
		"an undo": func(w newsroom) (string, string) {
			blankAndUndo(w, func() {})
			return page, secret
		},
		"an undo after many other links": func(w newsroom) (string, string) {
			blankAndUndo(w, func() {
				for i := range 40 {
					w.Edit(w.author, page, "image", fmt.Sprintf("/content/dam/open/%d.png", i))
				}
			})
			return page, secret
		},
		"a restore of what was live": func(w newsroom) (string, string) {
			revision := w.publishAs(page, "Linked")
			w.Edit(w.Admin, page, "text", "")
			servicetest.Call(w.Workspace, w.Admin, api.RestoreContent, api.RestoreContentRequest{Path: page, Revision: revision})
			return page, secret
		},
		"a relink": func(w newsroom) (string, string) {
			const renamed = "/content/dam/closed/renamed.png"
			servicetest.Call(w.Workspace, w.Admin, api.MoveNode, api.MoveRequest{Path: secret, To: renamed})
			servicetest.Call(w.Workspace, w.Admin, api.Relink, api.RelinkRequest{From: secret, To: renamed})
			return page, renamed
		},
		"a step that rewrites it": func(w newsroom) (string, string) {
			const renamed = "/content/dam/closed/renamed.png"
			servicetest.Call(w.Workspace, w.Admin, api.MoveNode, api.MoveRequest{Path: secret, To: renamed})
			w.bulk(w.Sync(fmt.Sprintf("id: rename\nsteps: [{process: replace, args: {find: %s, with: %s}}]", secret, renamed)), false)
			return page, renamed
		},
		"a move of what was live to another page": func(w newsroom) (string, string) {
			other, text := w.Page(page+"-2", "Other"), w.Props(page)["text"]
			servicetest.Call(w.Workspace, w.author, api.AddNode, api.AddRequest{Path: page + "/jcr:content/teaser", Properties: data.Map{"text": text}})
			w.runToEnd("publish_example", page)
			servicetest.Call(w.Workspace, w.Admin, api.MoveNode, api.MoveRequest{Path: page + "/jcr:content/teaser", To: other + "/jcr:content/teaser"})
			return other, secret
		},
		"a translation whose original has lost it": func(w newsroom) (string, string) {
			translation := w.Page(page+"-de", "Entwurf")
			w.Edit(w.Admin, translation, "text", fmt.Sprintf(`<img src="%s"><img src="%s">`, photo, secret))
			w.Must(atGate(w.Workspace, func(g gate.Gate) error {
				gate.NoteOriginal(g.Tx, gate.DocumentAt(g.Tx, translation), repository.Stat(g.Tx, page).Revision)
				return nil
			}))
			w.Edit(w.author, page, "text", "")
			return translation, secret
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newNewsroom(t)
			w.illustrate()
			user, asset := handle(w)
			w.Start(w.Admin, w.Sync("id: all\nsteps:"+publishWithAssets), user)
			w.wantLive(photo, "First")
			w.wantLive(asset, "")
		})
	}
}

func TestALinkIsByWhoeverWritesItAnew(t *testing.T) {
	w := newNewsroom(t)
	w.illustrate()
	w.Edit(w.Admin, page, "text", "")
	w.Edit(w.Admin, page, content.TitleProp, "Illustrated")
	w.Edit(w.Admin, page, "image", secret)
	w.Start(w.Admin, w.Sync("id: all\nsteps:"+publishWithAssets), page)
	w.wantLive(secret, "First")
}
