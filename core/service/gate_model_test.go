package service_test

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/plugins/sdk"
)

// fill completes a person's first task with one field of its form.
func (w newsroom) fill(client api.Client, field, value string) {
	w.T.Helper()
	request := api.CompleteRequest{Tasks: []api.Shown{{ID: w.Inbox(client)[0].ID}}, Fields: data.Map{field: data.Text(value)}}
	if outcome := servicetest.Call(w.Workspace, client, api.CompleteTasks, request)[0]; outcome.Error != "" {
		w.T.Fatal(outcome.Error)
	}
}

func TestTypedTextIsReviewedOnceByWhateverWayItIsWritten(t *testing.T) {
	const write = `{process: set, args: {"` + content.TitleProp + `": "${vars.%s}", stamped: "${now()}"}}`
	for name, steps := range map[string]string{
		"beside a time":      fmt.Sprintf(write, "headline"),
		"through a variable": `{process: set-variables, args: {copy: "${vars.headline}"}}, ` + fmt.Sprintf(write, "copy"),
		"in a container":     `{container: writer}`,
	} {
		t.Run(name, func(t *testing.T) {
			w := newNewsroom(t)
			editor := w.User("editor")
			w.Sync("id: writer\nsteps: [" + fmt.Sprintf(write, "headline") + "]")
			id := w.request(` [{id: review, participant: first}, {participant: editor, approval: false, form: [{name: headline}]}, ` + steps + `, {process: activate}]`).ID
			for _, headline := range []string{"Unseen", "Other", "Other"} {
				wantAt(t, w.Show(id), api.Running, "review")
				w.wantLive(page, "")
				w.Advance(time.Minute)
				w.Complete(w.first, "")
				w.fill(editor, "headline", headline)
			}
			w.wantLive(page, "Other")
			wantEqual(t, w.log(api.PublicationsRequest{}), "publish "+page+" [admin editor] [first]")
		})
	}
}

func TestTextTypedBeforeAReviewNeedsNoSecondOne(t *testing.T) {
	w := newNewsroom(t)
	w.request(` [{participant: $initiator, form: [{name: headline}]}, {participant: first},
		{process: set, args: {"` + content.TitleProp + `": "${vars.headline}"}}, {process: activate}]`)
	w.fill(w.author, "headline", "Shown")
	w.Complete(w.first, "")
	w.wantLive(page, "Shown")
}

func TestTypedTextSendsARequestBackToAChoiceOnlyOnce(t *testing.T) {
	w := newNewsroom(t)
	w.request(` [{or: [{script: 'props.kind == "legal"', steps: [{participant: second}]}, {default: true}]}, {participant: $initiator, form: [{name: headline}]},
		{process: set, args: {"` + content.TitleProp + `": "${vars.headline}", stamped: "${now()}"}}, {process: activate}]`)
	for range 2 {
		w.Advance(time.Minute)
		w.fill(w.author, "headline", "Typed")
	}
	w.wantLive(page, "Typed")
}

func TestAnActivationWaitsForTheReviewsInOtherBranches(t *testing.T) {
	const review = `{participant: second}, {or: [{route: Approve}, {route: Reject}]}`
	for name, branches := range map[string][2]string{
		"open":          {review, `{process: activate}`},
		"yet to come":   {`{process: noop}, ` + review, `{process: activate}`},
		"in containers": {`{container: check}`, `{container: publish_example}`},
	} {
		for route, want := range map[string]string{"Approve": "Draft", "Reject": ""} {
			t.Run(name+"/"+route, func(t *testing.T) {
				w := newNewsroom(t)
				w.Sync("id: check\nsteps: [" + review + "]")
				id := w.request(` [{participant: first}, {and: [{steps: [` + branches[1] + `]}, {steps: [` + branches[0] + `]}]}]`).ID
				w.Complete(w.first, "")
				w.Restart()
				w.wantLive(page, "")
				w.Complete(w.second, route)
				w.wantLive(page, want)
				if w.Show(id).State == api.Running {
					t.Errorf("it has not ended: %+v", w.Show(id))
				}
			})
		}
	}
}

func TestAnActivationWaitsForNoReviewOfALaterTime(t *testing.T) {
	w := newNewsroom(t)
	w.request(` [{participant: first}, {and: [{steps: [{process: activate}]}, {steps: [{wait: 30d}, {participant: second}]}]}, {participant: second}]`)
	w.Complete(w.first, "")
	w.wantLive(page, "Draft")
}

func TestAPluginPublishesNothingBesideAnOpenReview(t *testing.T) {
	w := newNewsroom(t, sdk.Step("push", "Publish the payload", func(_ context.Context, job *sdk.Job, _ sdk.NoArgs) error {
		job.Activate(job.Payload())
		return nil
	}))
	wantText(t, fmt.Sprint(w.request(` [{and: [{steps: [{process: push}]}, {steps: [{participant: first}]}]}]`).Failure), "in another branch")
	w.wantLive(page, "")
}

func TestARequirementIsCheckedAgainAfterAnEdit(t *testing.T) {
	for _, check := range []string{
		`{process: require, args: 'props.kind != "bad"'}`,
		`{process: require, args: {when: 'props.kind != "bad"', message: "It does not hold"}}`,
		`{process: set-variables, args: {kind: "${props.kind}"}}, {process: require, args: 'vars.kind != "bad"'}`,
	} {
		for kind, want := range map[string]string{"bad": "", "fine": "Draft"} {
			w := newNewsroom(t)
			id := w.request(` [` + check + `, {participant: first}, {process: activate}]`).ID
			w.Edit(w.author, page, "kind", kind)
			w.decide(w.first)
			if w.wantLive(page, want); want == "" {
				wantText(t, fmt.Sprint(w.Show(id).Failure), "does not hold")
			}
		}
	}
}

func TestAReviewerWhomContentChoseIsChosenAgainByWhateverWay(t *testing.T) {
	const copyOwner = `{process: set-variables, args: {owner: "${props.owner}"}}, `
	for name, steps := range map[string]string{
		"a variable":           copyOwner + `{participant: "${vars.owner}"}`,
		"after another choice": `{or: [{script: 'props.kind == "x"'}, {default: true}]}, {participant: "${props.owner}"}`,
		"two variables": copyOwner + `{process: set-variables, args: {copy: "${vars.owner}"}},
			{or: [{when: 'vars.copy == "second"', steps: [{participant: second}]}, {default: true}]}, {participant: first}`,
	} {
		for _, property := range []string{"owner", "text"} {
			t.Run(name+"/"+property, func(t *testing.T) {
				w := newNewsroom(t)
				w.Edit(w.author, page, "owner", "first")
				w.request(` [` + steps + `, {process: activate}]`)
				w.Edit(w.author, page, property, "second")
				if w.decide(w.first); property == "owner" {
					w.wantLive(page, "")
					w.Complete(w.second, "")
				}
				w.wantLive(page, "Draft")
			})
		}
	}
}

func TestARequirementThatStillHoldsRepeatsNoWork(t *testing.T) {
	w := newNewsroom(t)
	w.request(` [{process: require, args: 'props.kind != "bad"'}, {participant: $initiator}, {participant: first}, {process: activate}]`)
	w.Edit(w.author, page, "kind", "fine")
	w.Complete(w.author, "")
	wantAt(t, w.Complete(w.first, ""), api.Completed)
}

func TestADeletionTakesOnlyThePagesThatItsReviewerWasShown(t *testing.T) {
	for _, steps := range []string{`{process: delete}`, `{process: deactivate}, {process: delete}`} {
		w := newNewsroom(t)
		w.Page(page+"/draft", "Draft")
		id := w.request(` [{id: review, participant: first}, {wait: 1h}, ` + steps + `]`).ID
		task := w.show(w.first)
		wantText(t, fmt.Sprint(task.Concerns), "all below it: draft")
		w.move(w.Page("/content/site/early", "Early"), page+"/early")
		wantText(t, w.Decide(w.first, task.ID, "").Error, "to be deleted early")

		w.decide(w.first)
		w.move(w.Page("/content/site/late", "Late"), page+"/late")
		w.Advance(time.Hour)
		wantAt(t, w.Show(id), api.Running, "review")
		wantText(t, fmt.Sprint(w.show(w.first).Concerns), "late")
		w.Complete(w.first, "")
		w.remove(page + "/early") // less than was approved
		w.Advance(time.Hour)
		wantAt(t, w.Show(id), api.Completed)
	}
}
