package service_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/service"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/plugins/sdk"
)

var (
	brokenStep = sdk.Step("broken", "Fail", func(context.Context, *sdk.Job, sdk.NoArgs) error {
		return sdk.Permanent(errors.New("the scanner is down"))
	})
	// sidelongPublisher publishes without the model showing it.
	sidelongPublisher = sdk.Step("push", "Publish", func(_ context.Context, job *sdk.Job, _ sdk.NoArgs) error {
		job.Activate(job.Payload())
		return nil
	})
)

func (w newsroom) wantPublished(live bool) {
	w.T.Helper()
	if got := w.publishedFile() != ""; got != live {
		w.T.Fatalf("the page is live: %v, want %v", got, live)
	}
}

// read shows somebody their one task, so that their decision names what it holds now.
func (w newsroom) read(client api.Client) {
	servicetest.Call(w.Workspace, client, api.ShowTask, api.TaskRequest{ID: w.Inbox(client)[0].ID})
}

func TestAFailureLeadsToATaskAndFromThereBackToTheStep(t *testing.T) {
	w := newNewsroom(t)
	instance := w.request(`
  - {id: check, process: require, args: {when: props.summary != nil, message: it has no summary}, on_error: {route: Failed}}
  - or: [{route: Failed, steps: [{id: mend, participant: $initiator, instructions: "${vars.failedStep}: ${vars.error}"}, {goto: check}]}, {default: true}]
  - process: activate`)
	wantAt(t, instance, api.Running, "mend")
	wantText(t, w.Inbox(w.author)[0].Instructions, "check: it has no summary")
	wantAt(t, w.Complete(w.author, ""), api.Running, "mend")
	w.wantPublished(false)
	w.Edit(w.author, page, "summary", "Short")
	wantAt(t, w.Complete(w.author, ""), api.Completed)
	w.wantPublished(true)
}

func TestAModelThatPublishesAfterAFailureIsRefused(t *testing.T) {
	w := newNewsroom(t, brokenStep)
	const publish = `{id: publish, process: activate}`
	for name, steps := range map[string]string{
		"a check":                `{process: broken, on_error: publish}, ` + publish,
		"a check and a chore":    `{process: broken, on_error: fix}, {id: fix, participant: $initiator}, ` + publish,
		"a check after a review": `{participant: reviewers}, {process: require, args: "false", on_error: publish}, ` + publish,
		"a review":               `{participant: "${props.owner}", on_error: publish}, ` + publish,
		"the first of two":       `{participant: "${props.owner}", on_error: second}, {id: second, participant: reviewers}, ` + publish,
		"the last of two":        `{participant: reviewers}, {participant: "${props.owner}", on_error: publish}, ` + publish,
		"over a later review":    `{participant: reviewers}, {process: broken, on_error: publish}, {participant: legal}, ` + publish,
		"beside a review":        `{participant: reviewers}, {and: [{steps: [{participant: legal}]}, {steps: [{process: broken, on_error: publish}]}]}, ` + publish,
		"a take-down":            `{participant: "${props.owner}", on_error: down}, {id: down, process: deactivate}`,
	} {
		_, err := api.SyncModel.Call(t.Context(), w.Admin, api.ModelSource{Source: "{id: m, steps: [" + steps + "]}"})
		if !strings.Contains(fmt.Sprint(err), "without an approval in its place") {
			t.Errorf("%s gives %v", name, err)
		}
	}
}

func TestTheGateStopsAFailureThatTheModelDoesNotShow(t *testing.T) {
	for name, steps := range map[string]string{
		"a plugin publishes":  `[{process: broken, on_error: on}, {id: on, process: push}]`,
		"a parent publishes":  `[{container: child}, {process: activate}]`,
		"a variable leads on": `[{process: broken, on_error: on}, {id: on, or: [{when: vars.error != nil, steps: [{process: activate}]}]}]`,
	} {
		t.Run(name, func(t *testing.T) {
			w := newNewsroom(t, brokenStep, sidelongPublisher)
			w.Sync(`{id: child, steps: [{participant: "${props.owner}", on_error: end}, {id: end, process: noop}]}`)
			instance := w.request(" " + steps)
			wantAt(t, instance, api.Aborted)
			wantText(t, instance.Reason, "a step failed and no approval has taken its place")
			w.wantPublished(false)
		})
	}
}

func TestAnApprovalTakesAFailedStepsPlace(t *testing.T) {
	for name, steps := range map[string]string{
		"after it":  `[{process: broken, on_error: review}, {goto: publish}, {id: review, participant: reviewers}, {id: publish, process: activate}]`,
		"before it": `[{id: review, participant: reviewers}, {process: broken, on_error: publish}, {id: publish, process: activate}]`,
	} {
		t.Run(name, func(t *testing.T) {
			w := newNewsroom(t, brokenStep)
			wantAt(t, w.request(" "+steps), api.Running, "review")
			w.Restart()
			wantAt(t, w.Complete(w.first, ""), api.Completed)
			w.wantPublished(true)
		})
	}
}

func TestACheckThatChoseTheWayIsMadeAgainAfterAnEdit(t *testing.T) {
	w := newNewsroom(t)
	w.request(` [{process: require, args: props.price == nil, on_error: legal}, {goto: review},
  {id: legal, participant: legal}, {id: review, participant: reviewers}, {process: activate}]`)
	w.Edit(w.author, page, "price", "9")
	w.read(w.first)
	wantAt(t, w.Complete(w.first, ""), api.Running, "legal")
	w.wantPublished(false)
}

func TestAnAuthorCannotPickThemselvesOrSwapTheApprover(t *testing.T) {
	for _, owner := range []string{"author", "$initiator"} {
		w := newNewsroom(t)
		w.Edit(w.author, page, "owner", owner)
		task := w.request(` [{participant: "${props.owner}"}, {process: activate}]`).Waiting[0].Task
		wantText(t, w.Decide(w.author, task, "").Error, "someone else must decide")
		wantText(t, w.Inbox(w.Admin)[0].Unattended, "too few people")
		w.wantPublished(false)
	}

	w := newNewsroom(t)
	lawyer := w.User("lawyer", "legal")
	// Since replace may be slow, the expression is evaluated as a call.
	w.request(` [{id: review, participant: "${replace(props.desk ?? 'reviewers', ' ', '')}"}, {process: activate}]`)
	w.Edit(w.author, page, "desk", "legal")
	w.read(w.first)
	wantAt(t, w.Complete(w.first, ""), api.Running, "review")
	w.wantPublished(false)
	wantAt(t, w.Complete(lawyer, ""), api.Completed)
	w.wantPublished(true)
}

func TestAComputedMoveAfterAnApprovalPublishesOnlyAtAPathThatWasShown(t *testing.T) {
	w := newNewsroom(t)
	w.request(` [{id: review, participant: reviewers}, {process: move, args: {into: "/content/${'archive'}"}}, {process: activate}]`)
	instance := w.Complete(w.first, "")
	wantAt(t, instance, api.Running, "review")
	wantText(t, instance.Payload, "/content/archive/")
	wantAt(t, w.Complete(w.first, ""), api.Completed)
}

func TestASecretIsSentAndShownNowhere(t *testing.T) {
	const secret = "s3/cr+et-0123456789"
	var calls atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(answer http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer "+secret || r.Header.Get("X-Note") != "${secrets.crm}" {
			t.Errorf("the server got %v", r.Header)
		}
		if calls.Add(1) == 1 {
			answer.Header().Set("Retry-After", "3600")
			answer.WriteHeader(http.StatusTooManyRequests)
		}
		fmt.Fprintf(answer, `{"echo": %q, "cut": "%s%s"}`, secret, strings.Repeat("x", 165), secret)
	}))
	defer server.Close()
	w := servicetest.NewWith(t, servicetest.Options{Configure: func(config *service.Config) {
		config.Secrets = engine.Secrets{"crm": func() (string, error) { return secret, nil }}
	}})
	w.Sync(`{id: m, steps: [{id: call, process: http, args: {url: "` + server.URL + `", save: answer,
  headers: {Authorization: "Bearer ${secrets.crm}", X-Note: "${vars.note}"}}}]}`)
	id := servicetest.Call(w, w.Admin, api.Start, api.StartRequest{Model: "m", Payload: w.Page(page, "News"), Variables: data.Map{"note": data.Text("${secrets.crm}")}}).ID
	w.Advance(59 * time.Minute)
	wantAt(t, w.Show(id), api.Running, "call")
	w.Advance(time.Minute)
	shown := w.Show(id)
	wantAt(t, shown, api.Completed)
	if all := fmt.Sprint(shown.History, shown.Variables["answer"]); strings.Contains(all, "s3/c") || !strings.Contains(all, "429") || calls.Load() != 2 {
		t.Errorf("after %d calls, the instance shows %s", calls.Load(), all)
	}
}
