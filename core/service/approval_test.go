package service_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/plugins/sdk"
)

const page = "/content/site/news"

// newsroom is a workspace with one page, its author and two reviewers.
type newsroom struct {
	*servicetest.Workspace
	author, first, second api.Client
}

func newNewsroom(t *testing.T, parts ...*sdk.Part) newsroom {
	w := servicetest.New(t, parts...)
	room := newsroom{w, w.User("author"), w.User("first", "reviewers"), w.User("second", "reviewers")}
	w.Grant("author", access.Write, "/content/site")
	w.Page(page, "Draft")
	return room
}

// request has the author start a model with these steps.
func (w newsroom) request(steps string) api.Instance {
	w.T.Helper()
	return w.Start(w.author, w.Sync("id: m\nstarters: [everyone]\nsteps:"+steps), page)
}

func (w newsroom) publishedFile() string {
	text, _ := os.ReadFile(filepath.Join(w.PublishDir, page+".json"))
	return string(text)
}

func wantText(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("%q does not contain %q", got, part)
		}
	}
}

func wantAt(t *testing.T, instance api.Instance, state api.State, steps ...string) {
	t.Helper()
	var at []string
	for _, waiting := range instance.Waiting {
		at = append(at, waiting.Step)
	}
	if instance.State != state || !slices.Equal(at, steps) {
		t.Fatalf("the instance is %s at %v, want %s at %v; failure: %+v", instance.State, at, state, steps, instance.Failure)
	}
}

func TestRejectReviseApprove(t *testing.T) {
	w := newNewsroom(t)
	wantAt(t, w.Start(w.author, "request_for_activation", page), api.Running, "review")
	wantAt(t, w.Complete(w.first, "reject"), api.Running, "revise")
	w.Edit(w.author, page, "jcr:title", "Final")
	wantAt(t, w.Complete(w.author, ""), api.Running, "review")
	if w.publishedFile() != "" {
		t.Fatal("published before the approval")
	}
	wantAt(t, w.Complete(w.second, "Approve"), api.Completed)
	wantText(t, w.publishedFile(), "Final")

	w.Start(w.Admin, "unpublish_example", page)
	if w.publishedFile() != "" {
		t.Error("still published after deactivation")
	}
}

func TestDecisionIsBoundToTheRevisionShown(t *testing.T) {
	w := newNewsroom(t)
	w.Start(w.author, "request_for_activation", page)
	shown := w.Inbox(w.first)[0]
	w.Edit(w.author, page, "jcr:title", "Swapped")
	now := w.Inbox(w.first)[0]
	decide := func(revision string) api.Outcome {
		request := api.CompleteRequest{Tasks: []api.Shown{{ID: shown.ID, Revision: revision}}, Route: "Approve"}
		return servicetest.Call(w.Workspace, w.first, api.CompleteTasks, request)[0]
	}
	wantText(t, decide("").Error, "no longer at the revision", "Swapped", now.Revision)
	wantText(t, decide(shown.Revision).Error, "no longer at the revision", "Swapped", now.Revision)
	wantAt(t, *decide(now.Revision).Instance, api.Completed)
	wantText(t, w.Decide(w.second, shown.ID, "Reject").Error, "first already decided Approve")
}

func TestEditAfterApprovalReturnsToTheReview(t *testing.T) {
	for name, publish := range map[string]string{"directly": "process: activate", "in a child": "container: publish_example"} {
		t.Run(name, func(t *testing.T) {
			w := newNewsroom(t)
			w.request(`
  - {id: review, participant: reviewers}
  - {process: set, args: {checked: true}}
  - {id: confirm, participant: $initiator}
  - ` + publish)
			w.Complete(w.first, "")
			w.Edit(w.author, page, "jcr:title", "Sneaked in")
			wantAt(t, w.Complete(w.author, ""), api.Running, "review")
			if w.publishedFile() != "" {
				t.Fatal("an unapproved revision was published")
			}
			detail := servicetest.Call(w.Workspace, w.first, api.ShowTask, api.TaskRequest{ID: w.Inbox(w.first)[0].ID})
			if len(detail.Edits) != 1 || detail.Edits[0].After != "Sneaked in" {
				t.Errorf("the reviewer is shown %+v", detail.Edits)
			}
			w.Complete(w.first, "")
			wantAt(t, w.Complete(w.author, ""), api.Completed)
			wantText(t, w.publishedFile(), "Sneaked in", "checked")
		})
	}
}

func TestApprovalSurvivesTheApproversOwnFields(t *testing.T) {
	w := newNewsroom(t)
	w.request(`
  - participant: reviewers
    form: [{name: embargo, type: date, save: payload, required: true}, {name: score, type: number}]
  - process: activate`)
	request := api.CompleteRequest{Tasks: []api.Shown{{ID: w.Inbox(w.first)[0].ID}}, Fields: data.Map{"embargo": data.Text("2027-02-30")}}
	if refused := servicetest.Call(w.Workspace, w.first, api.CompleteTasks, request)[0]; refused.FieldErrors["embargo"] == "" {
		t.Fatalf("an impossible date gave %+v", refused)
	}
	request.Fields = data.Map{"embargo": data.Text("2027-04-01"), "score": data.Text("7")}
	done := *servicetest.Call(w.Workspace, w.first, api.CompleteTasks, request)[0].Instance
	wantAt(t, done, api.Completed)
	if score := string(done.Variables["score"]); score != "7" {
		t.Errorf("the score is %s", score)
	}
	wantText(t, w.publishedFile(), "embargo", "2027")
}

func TestTwoApproversOtherThanTheAuthor(t *testing.T) {
	w := newNewsroom(t)
	w.runToEnd("publish_example", page) // so that the administrator is no author of what is to come
	w.request(`
  - {id: review, participant: reviewers, approvals: 2, four_eyes: true}
  - process: activate`)
	task := w.Inbox(w.first)[0].ID
	wantText(t, w.Decide(api.As(w.Admin, "author"), task, "").Error, "no open task")
	wantAt(t, w.Complete(w.first, ""), api.Running, "review")
	wantText(t, w.Decide(w.first, task, "").Error, "already")

	w.Edit(w.author, page, "jcr:title", "Second thoughts")
	approve := func(client api.Client) api.Outcome {
		shown := api.Shown{ID: task, Revision: w.Inbox(client)[0].Revision}
		return servicetest.Call(w.Workspace, client, api.CompleteTasks, api.CompleteRequest{Tasks: []api.Shown{shown}})[0]
	}
	wantAt(t, *approve(api.As(w.Admin, "second")).Instance, api.Running, "review") // the older approval does not count
	wantText(t, approve(api.As(w.Admin, "first")).Error, "already")                // nor one administrator twice
	wantAt(t, *approve(w.first).Instance, api.Completed)
	wantText(t, w.publishedFile(), "Second thoughts")
}

func TestAFirstReviewShowsEachFileThatWouldBePublished(t *testing.T) {
	w := newNewsroom(t)
	for path, text := range map[string]string{"/beside.html": "<p>Beside</p>", "/jcr:content/inside.html": "<p>Inside</p>"} {
		_, err := api.AddNode.Upload(t.Context(), w.author, api.AddRequest{Path: page + path, File: true}, strings.NewReader(text))
		w.Must(err)
	}
	w.Start(w.author, "request_for_activation", page)
	files := servicetest.Call(w.Workspace, w.first, api.ShowTask, api.TaskRequest{ID: w.Inbox(w.first)[0].ID}).Preview.Differences
	if wantText(t, fmt.Sprint(files), "beside.html", "<p>Beside</p>", "jcr:content/inside.html", "<p>Inside</p>"); len(files) != 2 {
		t.Errorf("got %+v", files)
	}
}

func TestHistorySaysWhoseApprovalAFormHasOutdated(t *testing.T) {
	w := newNewsroom(t)
	id := w.request(` [{participant: reviewers, approvals: 2, form: [{name: note, save: payload}]}]`).ID
	w.fillIn(w.first, "note", "One")
	task := w.Inbox(w.second)[0]
	servicetest.Call(w.Workspace, w.second, api.CompleteTasks,
		api.CompleteRequest{Tasks: []api.Shown{{ID: task.ID, Revision: task.Revision}}, Fields: data.Map{"note": data.Text("Two")}})
	wantText(t, fmt.Sprint(w.Show(id).History), "1 of 2; the payload has changed since first decided")
}
