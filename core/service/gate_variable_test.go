package service_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/plugins/sdk"
)

const indexPage = "/content/site/index"

// headlinePlugins are steps that take the variable "headline" from the job, and not from their arguments.
func headlinePlugins() []*sdk.Part {
	step := func(name string, use func(job *sdk.Job, headline string)) *sdk.Part {
		return sdk.Step(name, "Use the headline", func(_ context.Context, job *sdk.Job, _ sdk.NoArgs) error {
			use(job, strings.ToUpper(job.Var("headline").String()))
			return nil
		})
	}
	return []*sdk.Part{
		step("shout", func(job *sdk.Job, headline string) { job.SetProp(content.TitleProp, headline) }),
		step("copy", func(job *sdk.Job, headline string) { job.SetVar("copy", headline) }),
		step("shout-and-publish", func(job *sdk.Job, headline string) {
			job.SetProp(content.TitleProp, headline)
			job.Activate(job.Payload())
		}),
		step("index", func(job *sdk.Job, headline string) {
			job.Add(indexPage, content.PageType)
			job.Set(indexPage, "latest", headline)
			job.Activate(indexPage)
		}),
	}
}

func TestTypedTextThatAPluginWritesIsReviewedAndIsItsTypists(t *testing.T) {
	for name, steps := range map[string]string{
		"directly":           `{process: shout}, {process: activate}`,
		"as it publishes":    `{process: shout-and-publish}`,
		"through a variable": `{process: copy}, {process: set, args: {"` + content.TitleProp + `": "${vars.copy}"}}, {process: activate}`,
	} {
		t.Run(name, func(t *testing.T) {
			w := newNewsroom(t, headlinePlugins()...)
			editor := w.User("editor")
			id := w.request(` [{id: review, participant: first}, {participant: editor, approval: false, form: [{name: headline}]}, ` + steps + `]`).ID
			for range 2 {
				wantAt(t, w.Show(id), api.Running, "review")
				w.wantLive(page, "")
				w.Complete(w.first, "")
				w.fill(editor, "headline", "Unseen")
			}
			w.wantLive(page, "UNSEEN")
			wantEqual(t, w.log(api.PublicationsRequest{}), "publish "+page+" [admin editor] [first]")
		})
	}
}

func TestEveryoneWhoseTextAStepWritesIsAnAuthor(t *testing.T) {
	w := newNewsroom(t)
	w.request(` [{participant: first, approval: false, form: [{name: headline}]}, {participant: $initiator, form: [{name: teaser}]},
		{process: set, args: {headline: "${vars.headline}", teaser: "${vars.teaser}"}}, {participant: reviewers}, {process: activate}]`)
	w.fill(w.first, "headline", "Mine")
	w.fill(w.author, "teaser", "Theirs")
	wantText(t, w.Decide(w.first, w.show(w.first).ID, "").Error, "you wrote part")
}

func TestAPluginPublishesAnotherPageOnlyWithTextThatWasShown(t *testing.T) {
	const form, review = `{participant: $initiator, form: [{name: headline}]}`, `{participant: first}`
	w := newNewsroom(t, headlinePlugins()...)
	id := w.request(` [` + review + `, ` + form + `, {process: index}]`).ID
	w.Complete(w.first, "")
	w.fill(w.author, "headline", "Unseen")
	wantText(t, fmt.Sprint(w.Show(id).Failure), "changes by author that no reviewer")

	w.request(` [` + form + `, ` + review + `, {process: index}]`)
	w.fill(w.author, "headline", "Shown")
	wantAt(t, w.Complete(w.first, ""), api.Completed)
}

func TestWhoeverGivesAPluginItsInputIsAnAuthor(t *testing.T) {
	w := newNewsroom(t, headlinePlugins()...)
	w.Sync(`{id: inner, steps: [{process: shout}]}`)
	retitle := w.Sync(`{id: retitle, starters: [everyone], inputs: [headline], steps: [{container: inner}]}`)
	w.Grant("first", access.Write, page)
	wantEqual(t, w.tryStart(w.first, api.StartRequest{Model: retitle, Payload: page, Variables: data.Map{"headline": data.Text("Mine")}}), "")
	w.request(reviewThenPublish)
	wantText(t, w.Decide(w.first, w.show(w.first).ID, "Approve").Error, "you wrote part of this change")
}

func TestABranchIsChosenAgainWhereverItsVariableWasCopiedFromContent(t *testing.T) {
	const copyKind = `{process: set-variables, args: {kind: "${props.kind}"}}`
	const triage = `{or: [{when: 'vars.kind == "legal"', steps: [{participant: second}]}, {default: true}]}`
	classify := sdk.Step("classify", "Note the page's kind", func(_ context.Context, job *sdk.Job, _ sdk.NoArgs) error {
		props, err := job.Props()
		job.SetVar("kind", props["kind"].Text())
		return err
	})
	pick := sdk.Step("pick", "Route by the noted kind", func(_ context.Context, job *sdk.Job, _ sdk.NoArgs) error {
		job.Route(job.Var("kind").String())
		return nil
	})
	for name, steps := range map[string]string{
		"read in a container":      copyKind + `, {container: triage}`,
		"read in a nested one":     copyKind + `, {container: outer}`,
		"copied in a container":    `{container: copy}, ` + triage,
		"copied in one, read next": `{container: copy}, {container: triage}`,
		"copied by a plugin":       `{process: classify}, ` + triage,
		"read by a plugin":         copyKind + `, {process: pick}, {or: [{route: legal, steps: [{participant: second}]}, {route: plain}, {route: short}]}`,
	} {
		for kind, asked := range map[string]bool{"legal": true, "short": false} {
			t.Run(name+"/"+kind, func(t *testing.T) {
				w := newNewsroom(t, classify, pick)
				w.Sync("id: copy\nsteps: [" + copyKind + "]")
				w.Sync("id: triage\nsteps: [" + triage + "]")
				w.Sync("id: outer\nsteps: [{container: triage}]")
				w.Edit(w.author, page, "kind", "plain")
				w.request(` [` + steps + `, {participant: first}, {process: activate}]`)
				w.Edit(w.author, page, "kind", kind)
				if w.decide(w.first); asked {
					w.wantLive(page, "")
					w.Complete(w.second, "")
				}
				w.wantLive(page, "Draft")
			})
		}
	}
}

func TestACopiedVariableThatNoBranchReadsRepeatsNoWork(t *testing.T) {
	w := newNewsroom(t)
	w.Sync(`{id: copy, steps: [{process: set-variables, args: {kind: "${props.kind}"}}]}`)
	w.request(` [{container: copy}, {participant: $initiator}, {participant: first}, {process: activate}]`)
	w.Edit(w.author, page, "kind", "other")
	w.Complete(w.author, "")
	wantAt(t, w.Complete(w.first, ""), api.Completed)
}

func TestAnInputMakesAnAuthorOnlyWhereItCanHaveBeenWritten(t *testing.T) {
	w := newNewsroom(t, headlinePlugins()...)
	w.Sync(`{id: m, starters: [everyone], inputs: [headline], steps: [{participant: first}, ` + stamp + `, {process: index}, {process: activate}]}`)
	wantEqual(t, w.tryStart(w.author, api.StartRequest{Model: "m", Payload: page, Variables: data.Map{"headline": data.Text("Shown")}}), "")
	w.Complete(w.first, "")
	wantEqual(t, w.log(api.PublicationsRequest{}), "publish "+indexPage+" [] []; publish "+page+" [admin] [first]")
}

func TestWhatAReviewerFillsInDoesNotMakeThemAnAuthor(t *testing.T) {
	w := newNewsroom(t)
	w.request(` [{participant: first, form: [{name: note, save: payload}]}, {process: activate}]`)
	w.fill(w.first, "note", "Checked")
	wantEqual(t, w.log(api.PublicationsRequest{}), "publish "+page+" [admin] [first]")
}
