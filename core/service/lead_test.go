package service_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/mail/sink"
)

// newRegions has a page in the north, which the lead manages, and one in the south.
func newRegions(w *servicetest.Workspace) (leads api.Client, north, south string) {
	leads = w.User(lead)
	w.Grant(lead, access.Manage, "/content/north")
	w.Grant(lead, access.Read, "/content/south")
	return leads, w.Page("/content/north/offers", "North"), w.Page("/content/south/offers", "South")
}

func TestALeadSteersTheirPartAndDecidesNothing(t *testing.T) {
	box := servicetest.NewMailbox(t, sink.Options{})
	w := servicetest.NewWith(t, servicetest.Options{Configure: box.Configure})
	leads, north, south := newRegions(w)
	w.User("counsel", "legal")
	deputy := w.User("deputy")
	w.Address("counsel")
	model := w.Sync("{id: review, steps: [{participant: legal, due: 1d}, {process: activate}]}")
	task := w.Start(w.Admin, model, north).Waiting[0].Task
	w.Start(w.Admin, model, south)
	w.Advance(25 * time.Hour)

	if all := servicetest.Call(w, leads, api.Inbox, api.InboxRequest{All: true}).Items; len(all) != 1 || all[0].ID != task || all[0].Actions[api.ActionComplete].Allowed {
		t.Errorf("the lead sees %+v", all)
	}
	if outcome := w.Decide(leads, task, ""); outcome.Error == "" {
		t.Error("the lead has decided the task")
	}
	for _, to := range []string{lead, access.Everyone} {
		if _, err := api.ReassignTasks.Call(t.Context(), leads, api.ReassignRequest{From: "legal", To: to}); fault.CodeOf(err) != fault.Denied {
			t.Errorf("taking the task through %s gave %v", to, err)
		}
	}

	chased := servicetest.Call(w, leads, api.ChaseTasks, api.ChaseRequest{Overdue: true, Comment: "By noon, please"})
	latest := servicetest.Call(w, w.Admin, api.ListMail, api.ListMailRequest{}).Items[0]
	sent := servicetest.Call(w, w.Admin, api.ShowMail, api.MailRequest{ID: latest.Email})
	if chased.Count != 1 || latest.State != api.MailSent || !strings.Contains(sent.Text, "By noon") || !strings.Contains(sent.Text, north) || strings.Contains(sent.Text, south) {
		t.Errorf("chasing gave %+v and the email %+v", chased, sent)
	}

	moved := servicetest.Call(w, leads, api.ReassignTasks, api.ReassignRequest{From: "legal", To: "deputy"})
	if got := w.Inbox(deputy); moved.Count != 1 || len(got) != 1 || got[0].Payload != north {
		t.Errorf("%d moved, and the deputy has %+v", moved.Count, got)
	}
}

func TestALeadsRunStaysInTheirPartUnderEveryRunner(t *testing.T) {
	forEachRunner(t, func(t *testing.T, runner string) {
		w := servicetest.New(t)
		leads, north, south := newRegions(w)
		run := func(model string) (api.Run, error) {
			return api.StartRun.Call(t.Context(), leads, api.StartRunRequest{RunPlan: api.RunPlan{Model: model, Runner: runner, Query: "type=cq:Page"}})
		}
		stamp := w.Sync("{id: stamp, starters: [everyone], steps: [{process: set, args: {checked: done}}]}")
		if _, err := run(stamp); fault.CodeOf(err) != fault.Denied {
			t.Errorf("without write, a run gave %v", err)
		}
		w.Grant(lead, access.Write, "/content")
		stamped, err := run(stamp)
		w.Must(err)
		if stamped.Succeeded != 1 || len(stamped.Warnings) != 1 || w.Props(north)["checked"].IsNull() || !w.Props(south)["checked"].IsNull() {
			t.Errorf("the run is %+v", stamped)
		}

		w.Sync("{id: away, steps: [{process: move, args: {to: /content/south/taken}}]}")
		moved, err := run(w.Sync("{id: outer, starters: [everyone], steps: [{container: away}]}"))
		w.Must(err)
		if moved.Failed != 1 || !strings.Contains(moved.Failures[0].Cause, "reaches only") || w.Props(north)["checked"].IsNull() {
			t.Errorf("a step that leaves the part gave %+v", moved)
		}
	})
}

func TestALeadCannotApproveWhatTheirRunWrote(t *testing.T) {
	w := servicetest.New(t)
	leads, author := w.User(lead, "legal"), w.User("author")
	w.Grant(lead, access.Manage, "/content")
	w.Grant(access.Everyone, access.Write, "/content")
	page := w.Page("/content/offers", "Offers")
	stamp := w.Sync("{id: stamp, starters: [everyone], steps: [{process: set, args: {price: low}}]}")
	servicetest.Call(w, leads, api.StartRun, api.StartRunRequest{RunPlan: api.RunPlan{Model: stamp, Runner: "parallel"}, Paths: []string{page}})
	request := w.Start(author, w.Sync("{id: review, starters: [everyone], steps: [{participant: legal}, {process: activate}]}"), page)
	if outcome := w.Decide(leads, request.Waiting[0].Task, ""); outcome.Error == "" {
		t.Error("the lead has approved their own run's change")
	}
}

func TestAnAuditorsTrailHasTheirPartAndNoMore(t *testing.T) {
	w := servicetest.New(t)
	auditors := w.User(auditor)
	for _, path := range []string{"/content/north", "/content/secret"} {
		w.Page(path+"/offers", "Offers")
		servicetest.Call(w, w.Admin, api.AddGrant, api.Grant{Principal: "reviewers", Right: api.ReadRight, Path: path})
		w.Start(w.Admin, w.Sync("{id: go, steps: [{process: activate}]}"), path+"/offers")
	}
	servicetest.Call(w, w.Admin, api.MoveNode, api.MoveRequest{Path: "/content/secret/offers", To: "/content/north/moved"})
	w.Grant(auditor, access.Audit, "/content/north")

	var sources []string
	for _, entry := range servicetest.Call(w, auditors, api.ListTrail, api.ListTrailRequest{}).Items {
		sources = append(sources, entry.Source)
		if strings.Contains(entry.Target+entry.Detail, "secret") {
			t.Errorf("the auditor sees %+v", entry)
		}
	}
	if slices.Sort(sources); !slices.Equal(slices.Compact(sources), []string{"admin", "content", "publishing", "workflow"}) {
		t.Errorf("the trail has entries of %v", sources)
	}
}

func TestALeadTakesTheirOwnUndoBack(t *testing.T) {
	w := newNewsroom(t)
	w.Grant("author", access.Manage, page)
	plan := api.RunPlan{Model: w.Sync(`{id: m, starters: [everyone], steps: [{process: set, args: {checked: done}}]}`)}
	id := servicetest.Call(w.Workspace, w.author, api.StartRun, api.StartRunRequest{RunPlan: plan, Paths: []string{page}}).ID
	for range 2 {
		id = servicetest.Call(w.Workspace, w.author, api.UndoRun, api.UndoRequest{ID: id}).ID
	}
	wantEqual(t, w.Props(page)["checked"].String(), "done")
}
