package service_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/publishing/gate"
	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/core/site/content"
)

func TestNoFileIsLeftBehindOrLostInPublic(t *testing.T) {
	const file, other = page + "/price.txt", "/content/site/other"
	for name, c := range map[string]struct {
		act        func(w newsroom)
		live, down string
	}{
		"a take-down that follows a move": {down: other + "/price.txt", act: func(w newsroom) {
			w.schedule("scheduled_deactivation", page, time.Hour)
			w.runToEnd("publish_example", w.move(page, other).Path)
			w.Advance(time.Hour)
		}},
		"a move, and a draft in a deleted file's place": {live: other, down: file, act: func(w newsroom) {
			w.runToEnd("publish_example", page)
			w.remove(file)
			w.move(page, other)
			w.addFile(w.Page(page, "Successor")+"/price.txt", "20")
			w.runToEnd("publish_example", other)
		}},
		"a rollback of a withdrawal": {live: file, act: func(w newsroom) {
			w.runToEnd("publish_example", page)
			w.runToEnd("unpublish_example", page)
			wantEqual(t, w.tryRollback(page, ""), "<nil>")
		}},
		"a rollback after the file has moved on": {live: other + "/price.txt", down: file, act: func(w newsroom) {
			w.publishAs(page, "First")
			w.move(file, w.Page(other, "Other")+"/price.txt")
			w.runToEnd("publish_example", other)
			w.publishAs(page, "Second")
			wantEqual(t, w.tryRollback(page, ""), "<nil>")
		}},
		"a site's file with a part": {down: file + "/preview", act: func(w newsroom) {
			w.Edit(w.Admin, file, content.SiteFileProp, "price.txt")
			servicetest.Call(w.Workspace, w.Admin, api.AddNode, api.AddRequest{Path: file + "/preview", Type: content.AssetType})
			w.runToEnd("publish_example", file)
			w.runToEnd("unpublish_example", file)
		}},
	} {
		t.Run(name, func(t *testing.T) {
			w := newNewsroom(t)
			w.addFile(file, "10")
			c.act(w)
			if c.live != "" && !w.isPublished(c.live) {
				t.Errorf("%s is not live", c.live)
			}
			if c.down != "" && w.isPublished(c.down) {
				t.Errorf("%s is live", c.down)
			}
		})
	}
}

func TestAPageThatChangesOnlyItsLetterCaseLeavesNoOldFile(t *testing.T) {
	w := newNewsroom(t)
	w.runToEnd("publish_example", page)
	w.runToEnd("publish_example", w.move(w.move(page, page+"-2").Path, "/content/site/News").Path)
	wantEqual(t, w.publicFiles(), "site/News.json")
}

func TestATaskShowsAllFrontMatterWhateverItIsCalled(t *testing.T) {
	w := newNewsroom(t)
	w.Edit(w.Admin, page, "cq:lastReplicatedBy", "Goes out")
	w.Edit(w.Admin, page, content.SiteFileProp, "news.md")
	w.request(reviewThenPublish)
	wantText(t, fmt.Sprint(w.show(w.first).Manifest[0].Changes), "Goes out")
}

func TestADecisionOnAWithdrawalNamesWhatWasRead(t *testing.T) {
	w := newNewsroom(t)
	w.runToEnd("publish_example", page)
	task := w.request(` [{participant: reviewers}, {process: deactivate}]`).Waiting[0].Task
	w.Edit(w.author, page, content.TitleProp, "Corrected")
	wantText(t, w.Decide(w.first, task, "").Error, "no longer at the revision")
}

func TestABigManifestFindsARefusalByItsPageOrByItsPath(t *testing.T) {
	const deleted, successor = 9001, 9002
	publish := func(path string, document uint64) manifest.Entry {
		return manifest.Entry{Path: path, Document: document, Action: manifest.Publish, Reason: manifest.Requested}
	}
	w := servicetest.New(t)
	w.Must(atGate(w, func(g gate.Gate) error {
		gate.Refuse(g.Tx, &manifest.Manifest{Entries: []manifest.Entry{publish(page, deleted)}}, gate.Refusal{By: "first"})
		big := &manifest.Manifest{Entries: []manifest.Entry{publish(page, successor), publish(page+"-restored", deleted)}}
		for i := range uint64(500) {
			big.Entries = append(big.Entries, publish(fmt.Sprint(page, i), 100+i))
		}
		wantEqual(t, fmt.Sprint(len(gate.Refusals(g.Tx, big)), " refusals"), "2 refusals")
		return nil
	}))
}

func TestATakeDownThatWaitsAgainReplacesNoOther(t *testing.T) {
	w := newNewsroom(t)
	w.Start(w.Admin, w.Sync(`{id: twice, steps: [{wait: 1h}, {wait: 1h}, {process: deactivate}]}`), page)
	later := w.request(` [{wait: 5h}, {process: deactivate}]`).ID
	w.Advance(time.Hour)
	wantEqual(t, string(w.Show(later).State), string(api.Running))
}
