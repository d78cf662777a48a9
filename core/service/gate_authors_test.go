package service_test

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/data"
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

func TestWhoeverMovesAnAncestorIsAnAuthorOfTheNewAddress(t *testing.T) {
	for _, wasLive := range []bool{true, false} {
		w := newNewsroom(t)
		child := w.Page(page+"/child", "Child")
		if wasLive {
			w.runToEnd("publish_example", child)
		}
		w.Grant("first", access.Write, "/content/site")
		servicetest.Call(w.Workspace, w.first, api.MoveNode, api.MoveRequest{Path: page, To: page + "-2"})
		child = page + "-2/child"
		w.Edit(w.author, child, content.TitleProp, "Edited since")
		task := w.Start(w.author, "request_for_activation", child).Waiting[0].Task
		wantText(t, w.Decide(w.first, task, "Approve").Error, "you wrote part")
		w.Complete(w.second, "Approve")
		wantText(t, w.log(api.PublicationsRequest{Path: child}), "author first] [second]")

		// Once that address is live, the move is no longer part of any change.
		w.Edit(w.author, child, content.TitleProp, "Edited again")
		w.Start(w.author, "request_for_activation", child)
		wantAt(t, w.Complete(w.first, "Approve"), api.Completed)
	}
}

func TestAPluginCarriesOutNoUnshownMoveOrDeletion(t *testing.T) {
	const section, moved = "/content/site/section", "/content/site/moved"
	move := func(w newsroom) {
		servicetest.Call(w.Workspace, w.author, api.MoveNode, api.MoveRequest{Path: section, To: moved})
	}
	for name, c := range map[string]struct {
		author func(newsroom)
		step   func(*sdk.Job)
	}{
		"it publishes below a move": {move, func(job *sdk.Job) { job.Activate(moved + "/index") }},
		"it withdraws below a move": {move, func(job *sdk.Job) { job.Deactivate(moved + "/index") }},
		"it withdraws a deleted page": {
			func(w newsroom) {
				servicetest.Call(w.Workspace, w.author, api.RemoveNode, api.RemoveRequest{Path: section})
			},
			func(job *sdk.Job) { job.Deactivate(section) },
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newNewsroom(t, sdk.Step("aside", "Change another page", func(_ context.Context, job *sdk.Job, _ sdk.Map) error {
				c.step(job)
				return nil
			}))
			index := w.Page(w.Page(section, "Section")+"/index", "Index")
			w.runToEnd("publish_example", index)
			c.author(w)
			w.request(` [{participant: first}, {process: aside}]`)
			wantText(t, fmt.Sprint(w.Complete(w.first, "").Failure), "changes by author that no reviewer")
			w.wantLive(index, "Index")
		})
	}
}

func TestALinkThatAStepWritesForSomebodyTakesAlongOnlyWhatTheyMayRead(t *testing.T) {
	for image, want := range map[string]string{photo: "First", secret: ""} {
		w := newNewsroom(t)
		w.illustrate()
		w.Edit(w.author, page, "text", "")
		hero := w.Sync(`{id: hero, starters: [everyone], inputs: [image], steps: [{process: set, args: {image: "${vars.image}"}}]}`)
		servicetest.Call(w.Workspace, w.author, api.Start, api.StartRequest{Model: hero, Payload: page, Variables: data.Map{"image": data.Text(image)}})
		w.Start(w.Admin, w.Sync("id: all\nsteps:"+publishWithAssets), page)
		w.wantLive(image, want)
	}
}

func TestARestoreKeepsTheWritersOfWhatWasNeverLive(t *testing.T) {
	for name, lose := range map[string]func(newsroom){
		"the page was added again": func(w newsroom) { w.remove(page); w.Page(page, "Another") },
		"another text went live":   func(w newsroom) { w.publishAs(page, "Another") },
	} {
		t.Run(name, func(t *testing.T) {
			w := newNewsroom(t)
			w.Grant("first", access.Write, "/content/site")
			w.Edit(w.first, page, content.TitleProp, "Mine")
			revision := servicetest.Call(w.Workspace, w.Admin, api.PreviewNode, api.NodeRequest{Path: page}).Revision
			lose(w)
			servicetest.Call(w.Workspace, w.author, api.RestoreContent, api.RestoreContentRequest{Path: page, Revision: revision})
			wantText(t, w.Decide(w.first, w.request(reviewThenPublish).Waiting[0].Task, "Approve").Error, "you wrote part")
		})
	}
}

func TestAnAuditorReadsWhatWasLiveAtAPathThatItsPageHasLeft(t *testing.T) {
	w := newNewsroom(t)
	w.runToEnd("publish_example", page)
	row := servicetest.Call(w.Workspace, w.Admin, api.ListPublications, api.PublicationsRequest{Path: page}).Items[0]
	w.publishAs(w.move(page, page+"-2").Path, "Later")
	request := api.NodeRequest{Path: page + "/jcr:content", Revision: row.Revision}
	wantText(t, fmt.Sprint(servicetest.Call(w.Workspace, w.author, api.GetNode, request).Properties), "Draft")
	w.Page(page, "Successor")
	wantText(t, fmt.Sprint(servicetest.Call(w.Workspace, w.author, api.GetNode, request).Properties), "Draft")
	wantText(t, errorOf(w.Workspace, w.first, api.GetNode, request), "there is no node")
}

func TestWhoeverDeletesAPageIsAnAuthorOfItsWithdrawal(t *testing.T) {
	w := newNewsroom(t)
	w.Grant("first", access.Write, "/content/site")
	child := w.Page(page+"/child", "Child")
	w.runToEnd("publish_example", page)
	w.runToEnd("publish_example", child)
	servicetest.Call(w.Workspace, w.first, api.RemoveNode, api.RemoveRequest{Path: page})
	task := w.request(` [{participant: reviewers}, {process: deactivate}]`).Waiting[0].Task
	wantText(t, w.Decide(w.first, task, "").Error, "you wrote part")
	w.Complete(w.second, "")
	wantText(t, w.log(api.PublicationsRequest{Path: child}), "withdraw "+child+" [first] [second]")
}

func TestAComponentThatMovesToAnotherPageKeepsItsWriter(t *testing.T) {
	w := newNewsroom(t)
	w.Grant("first", access.Write, "/content/site")
	component := w.Page(page+"-2", "Other") + "/jcr:content/teaser"
	servicetest.Call(w.Workspace, w.first, api.AddNode, api.AddRequest{Path: component, Properties: data.Map{"text": data.Text("Mine")}})
	w.move(component, page+"/jcr:content/teaser")
	wantText(t, w.Decide(w.first, w.request(reviewThenPublish).Waiting[0].Task, "Approve").Error, "you wrote part")
}

func TestAReviewersFormMakesThemAnAuthorInEveryOtherRequest(t *testing.T) {
	for _, writing := range []string{
		`{participant: first, form: [{name: teaser, save: payload}]}`,
		`{participant: first, form: [{name: teaser}]}, {process: set, args: {teaser: "${vars.teaser}"}}`,
	} {
		steps := ` [` + writing + `, {participant: first}, {process: activate}]`
		w := newNewsroom(t)
		w.publishAs(page, "Live")
		request := w.request(steps)
		w.fill(w.first, "teaser", "Mine")
		w.Must(w.terminate(w.author, request.ID))
		w.request(reviewThenPublish)
		wantText(t, w.Decide(w.first, w.show(w.first).ID, "Approve").Error, "you wrote part of this change")
		w.Complete(w.second, "Approve")

		w.request(steps)
		w.fill(w.first, "teaser", "Mine too")
		w.Complete(w.first, "")
		wantText(t, w.log(api.PublicationsRequest{Path: page}), page+" [first] [second]", page+" [] [first]")
	}
}
