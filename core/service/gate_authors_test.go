package service_test

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/publishing/gate"
	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/publishing/review"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/plugins/sdk"
)

func TestTheAuthorOfACopyFromFormat1IsItsLastEditor(t *testing.T) {
	w := servicetest.New(t)
	w.Must(atGate(w, func(g gate.Gate) error {
		adopt := func(editor string, age time.Duration) manifest.Entry {
			copied := content.NewPage(content.Properties{content.TitleProp: content.String("By " + editor), content.ModifiedByProp: content.String(editor)})
			copied.ID = content.ID{1}
			ref := repository.AdoptFormat1(g.Tx, page, copied, g.Now.Add(-age), "scheduler")
			return manifest.Entry{
				Path: page, Action: manifest.Publish, Reason: manifest.Requested,
				Document: ref.Document, Version: ref.Number, Revision: history.Get(g.Tx, ref).NameIn(g.Tx),
			}
		}
		first, second := adopt("ann", 2*time.Hour), adopt("bob", time.Hour)
		wantEqual(t, fmt.Sprint(review.Names(gate.Authors(g.Tx, second))), "[ann bob]")
		_, err := g.Pass(gate.Application{Manifest: &manifest.Manifest{Entries: []manifest.Entry{first}}, User: access.Identify(g.Tx, "admin")})
		wantEqual(t, fmt.Sprint(review.Names(gate.Authors(g.Tx, second))), "[bob]")
		return err
	}))
}

func TestAnAuthorWhomACommitNamesByAddressDoesNotApprove(t *testing.T) {
	w := newNewsroom(t)
	w.Address("first")
	w.Must(atGate(w.Workspace, func(g gate.Gate) error {
		writer := repository.Writer{Tx: g.Tx, By: "admin", Time: g.Now, Credited: "A. Writer <First@example.com>"}
		return writer.Apply(content.Edit{Op: content.OpSet, Path: page + "/jcr:content", Props: content.Properties{"text": content.String("Mine")}})
	}))
	task := w.request(reviewThenPublish).Waiting[0].Task
	wantText(t, w.Decide(w.first, task, "Approve").Error, "you wrote part")
}

func TestFourEyesBarAnAuthorThoughNothingIsPublished(t *testing.T) {
	w := newNewsroom(t)
	w.Grant("first", access.Write, page)
	w.Edit(w.first, page, content.TitleProp, "Mine")
	task := w.request(` [{participant: reviewers, four_eyes: true}]`).Waiting[0].Task
	wantText(t, w.Decide(w.first, task, "").Error, "you wrote part")
}

func TestWhoeverMayApproveTheirOwnChangeStillMayOnceTheModelPublishes(t *testing.T) {
	for approver, task := range map[string]string{"author": `{participant: author, four_eyes: false}`, "admin": `{participant: admin}`} {
		t.Run(approver, func(t *testing.T) {
			w := newNewsroom(t)
			w.Sync("id: child\nsteps: [{process: noop}]")
			w.request(` [` + task + `, {wait: 1h}, {container: child}]`)
			w.Complete(map[string]api.Client{"author": w.author, "admin": w.Admin}[approver], "")
			w.Sync("id: child\nsteps: [{process: activate}]")
			w.Advance(time.Hour)
			w.wantLive(page, "Draft")
		})
	}
}

func TestTextStaysItsTypistsWhenAReviewerLeavesItsFieldAlone(t *testing.T) {
	w := newNewsroom(t)
	w.request(` [{participant: $initiator, form: [{name: headline}]}, {participant: first, form: [{name: headline}, {name: note}]},
		{process: set, args: {text: "${vars.headline}"}}, {process: activate}]`)
	w.fill(w.author, "headline", "Mine")
	w.fill(w.first, "note", "Fine")
	wantEqual(t, w.log(api.PublicationsRequest{}), "publish "+page+" [admin author] [first]")
}

func TestTextThatAPluginsArgumentsHoldIsItsTypistsOnAnotherPageToo(t *testing.T) {
	w := newNewsroom(t, sdk.Step("list", "Put the headline on the index", func(_ context.Context, job *sdk.Job, args sdk.Map) error {
		job.Add(indexPage, content.PageType)
		job.Set(indexPage, "latest", args["text"].String())
		job.Activate(indexPage)
		return nil
	}))
	w.request(` [{participant: $initiator, form: [{name: headline}]}, {participant: first}, {process: list, args: {text: "${vars.headline}"}}]`)
	w.fill(w.author, "headline", "Mine")
	wantText(t, fmt.Sprint(w.Complete(w.first, "").Failure), "changes by author that no reviewer")
}

func TestAFileThatIsLiveAlreadyGetsNoNewApprover(t *testing.T) {
	w := newNewsroom(t)
	file := w.addFile(page+"/price.txt", "10")
	w.publishAs(page, "First")
	w.request(reviewThenPublish)
	w.Complete(w.first, "Approve")
	wantEqual(t, w.log(api.PublicationsRequest{Path: file}), "publish "+file+" [admin] []")
}
