package migration_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/core/text"
)

func migrateAll(w *servicetest.Workspace, steps map[string]string) (api.Migration, error) {
	return api.MigrateInstances.Call(w.T.Context(), w.Admin, api.MigrateRequest{All: true, Map: steps})
}

func mustMigrate(w *servicetest.Workspace, steps map[string]string) api.Migration {
	w.T.Helper()
	migration, err := migrateAll(w, steps)
	w.Must(err)
	return migration
}

func timeoutsOf(instance api.Instance) (details []string) {
	for _, event := range instance.History {
		if event.Event == "timed_out" {
			details = append(details, event.Detail)
		}
	}
	return details
}

func TestMigrationKeepsClaimCommentsAgeAndDeadlines(t *testing.T) {
	t.Parallel()
	const source = `{id: m, steps: [{title: Legal review, participant: legal,
		timeout: [{after: 1d, notify: legal}, {after: 3d, reassign: leads}]}]}`
	w := servicetest.New(t)
	counsel := w.User("counsel", "legal")
	w.User("lead", "leads")
	id := w.Start(w.Admin, w.Sync(source), w.Page("/content/a", "A")).ID
	task := w.Inbox(counsel)[0]
	servicetest.Call(w, counsel, api.ActOnTask, api.TaskActionRequest{ID: task.ID, Action: api.ActionClaim})
	servicetest.Call(w, counsel, api.ActOnTask, api.TaskActionRequest{ID: task.ID, Action: api.ActionComment, Comment: "Asking the insurer"})
	w.Advance(2 * text.Day)
	due := *w.Show(id).Waiting[0].Due
	w.Sync(strings.Replace(source, "Legal review", "Compliance review", 1))

	preview := servicetest.Call(w, w.Admin, api.MigrateInstances, api.MigrateRequest{IDs: []string{id}, DryRun: true})
	if want := []api.StepMove{{From: "legal-review", To: "compliance-review"}}; !slices.Equal(preview.Groups[0].Steps, want) || w.Show(id).Version != 1 {
		t.Fatalf("the preview is %+v, and leaves version %d", preview, w.Show(id).Version)
	}
	mustMigrate(w, nil)
	w.Restart()
	counsel, lead := api.As(w.Admin, "counsel"), api.As(w.Admin, "lead")

	moved, instance := w.Inbox(counsel)[0], w.Show(id)
	if moved.ID != task.ID || moved.Title != "Compliance review" || moved.ClaimedBy != "counsel" || !moved.Created.Equal(task.Created) {
		t.Errorf("the task %+v became %+v", task, moved)
	}
	if !slices.ContainsFunc(instance.History, func(e api.Event) bool { return e.Comment == "Asking the insurer" }) || !instance.Waiting[0].Due.Equal(due) {
		t.Errorf("the comment or the deadline %s is lost: %+v", due, instance)
	}
	if w.Advance(text.Day - time.Minute); len(timeoutsOf(w.Show(id))) != 1 {
		t.Errorf("before the deadline, these have fired: %q", timeoutsOf(w.Show(id)))
	}
	if w.Advance(time.Minute); len(timeoutsOf(w.Show(id))) != 2 || len(w.Inbox(lead)) != 1 {
		t.Errorf("at the deadline, these have fired: %q", timeoutsOf(w.Show(id)))
	}
	if again := mustMigrate(w, nil); again.Count != 0 || again.Current != 1 {
		t.Errorf("migrating again gives %+v", again)
	}
}

func TestWhatBlocksAMigration(t *testing.T) {
	t.Parallel()
	const (
		a, b, c = "{id: a, participant: admin}", "{id: b, participant: admin}", "{id: c, participant: admin}"
		both    = "{and: [{steps: [" + a + "]}, {steps: [" + b + "]}]}"
	)
	for _, test := range []struct{ from, to, want string }{
		{a, b, `"a" has no counterpart`},
		{a, "{id: a, process: noop}", "is a `participant`, and its counterpart \"a\" a `process`"},
		{a, both, "other branches have not begun"},
		{both, a + "," + b, "runs in a branch of an `and`"},
		{both, "{and: [{steps: [" + a + "," + b + "]}]}", "no longer in separate branches"},
		{both, "{and: [{steps: [" + a + "]}, {steps: [" + b + "]}, {steps: [" + c + "]}]}", "branch 3 of the `and` \"and\" has not run"},
		{"{participant: admin}", "{participant: admin}, {participant: admin}", "no counterpart"},
		{"{title: Look, participant: admin}", "{title: See, participant: everyone}", "no counterpart"},
	} {
		w := servicetest.New(t)
		page := w.Page("/content/a", "A")
		fits := w.Start(w.Admin, w.Sync("{id: fits, steps: ["+a+"]}"), page).ID
		w.Sync("{id: fits, title: Fits, steps: [" + a + "]}")
		w.Start(w.Admin, w.Sync("{id: m, steps: ["+test.from+"]}"), page)
		w.Sync("{id: m, steps: [" + test.to + "]}")
		if _, err := migrateAll(w, nil); err == nil || !strings.Contains(err.Error(), test.want) || w.Show(fits).Version != 1 {
			t.Errorf("%s to %s: got %v and version %d of the other instance, want %q and no move", test.from, test.to, err, w.Show(fits).Version, test.want)
		}
	}
}

func TestABlockedMigrationCallsARejectionOne(t *testing.T) {
	t.Parallel()
	w := servicetest.New(t)
	source := "{id: m, steps: [{id: legal, participant: admin}, {or: [{route: Approve, steps: [{process: activate}]}, {route: Reject, steps: [{id: revise, participant: admin}]}]}]}"
	w.Start(w.Admin, w.Sync(source), w.Page("/content/a", "A"))
	w.Complete(w.Admin, "Reject")
	w.Sync("{id: m, steps: [{id: revise, participant: admin}]}")
	if _, err := migrateAll(w, nil); err == nil || !strings.Contains(err.Error(), `"legal" was rejected`) {
		t.Errorf("got %v", err)
	}
}

func TestAnApprovalOutlivesItsStep(t *testing.T) {
	t.Parallel()
	w := servicetest.New(t)
	page := w.Page("/content/a", "A")
	id := w.Start(w.Admin, w.Sync("{id: m, steps: [{id: legal, participant: admin}, {wait: 1h}, {process: activate}]}"), page).ID
	w.Complete(w.Admin, "")
	w.Sync("{id: m, steps: [{id: counsel, participant: admin}, {wait: 1h}, {process: activate}]}")
	for want, steps := range map[string]map[string]string{
		`"legal" was approved`: nil, "which is no task": {"legal": "wait"},
		`did you mean "counsel"`: {"legal": "council"}, `did you mean "legal"`: {"legl": "counsel"},
	} {
		if _, err := migrateAll(w, steps); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("with %v: got %v, want %q", steps, err, want)
		}
	}
	mustMigrate(w, map[string]string{"legal": "counsel"})
	w.Edit(w.Admin, page, "jcr:title", "Unseen")
	w.Advance(time.Hour)
	if instance := w.Show(id); len(instance.Waiting) != 1 || instance.Waiting[0].Step != "counsel" {
		t.Errorf("an edit after the approval did not return to it: %+v", instance)
	}
}

func TestAStaleParentLearnsThatItsChildHasEnded(t *testing.T) {
	t.Parallel()
	w := servicetest.New(t)
	w.Sync("{id: child, steps: [{participant: admin}]}")
	id := w.Start(w.Admin, w.Sync("{id: m, steps: [{container: child}]}"), w.Page("/content/a", "A")).ID
	w.Sync("{id: m, steps: [{container: child}, {process: noop}]}")
	servicetest.Call(w, w.Admin, api.DeleteModel, api.DeleteModelRequest{ID: "m", Version: 1})
	servicetest.Call(w, w.Admin, api.ControlInstances, api.ControlRequest{Action: api.ActionResume, IDs: []string{w.Show(id).Waiting[0].Child}})
	w.Complete(w.Admin, "")
	if mustMigrate(w, nil); w.Show(id).State != api.Completed {
		t.Errorf("the parent is %+v", w.Show(id))
	}
}

func TestMigratingAStaleParentResumesItsChild(t *testing.T) {
	t.Parallel()
	w := servicetest.New(t)
	w.Sync("{id: child, steps: [{participant: admin}]}")
	id := w.Start(w.Admin, w.Sync("{id: m, steps: [{container: child}]}"), w.Page("/content/a", "A")).ID
	w.Sync("{id: m, steps: [{container: child}, {process: noop}]}")
	servicetest.Call(w, w.Admin, api.DeleteModel, api.DeleteModelRequest{ID: "m", Version: 1})
	mustMigrate(w, nil)
	if w.Complete(w.Admin, ""); w.Show(id).State != api.Completed {
		t.Errorf("the parent is %+v", w.Show(id))
	}
}

func TestAMigrationSaysThatAPassedReviewNowNeedsMoreApprovals(t *testing.T) {
	t.Parallel()
	w := servicetest.New(t)
	lead := w.User("lead", "leads")
	w.User("other", "leads")
	w.Start(w.Admin, w.Sync("{id: m, steps: [{id: a, participant: leads}, {id: b, wait: 1h}, {process: activate}]}"), w.Page("/content/a", "A"))
	w.Complete(lead, "")
	w.Sync("{id: m, steps: [{id: a, participant: leads, approvals: 2}, {id: b, wait: 1h}, {process: activate}]}")
	want := []string{`"a" lies behind with 1 of the 2 approvals that it now needs, and nobody else is asked`}
	if notes := mustMigrate(w, nil).Groups[0].Notes; !slices.Equal(notes, want) {
		t.Errorf("the notes are %q", notes)
	}
}

func TestASuspensionAndANewAssignee(t *testing.T) {
	t.Parallel()
	w := servicetest.New(t)
	lead := w.User("lead", "leads")
	id := w.Start(w.Admin, w.Sync("{id: m, steps: [{id: a, participant: admin}]}"), w.Page("/content/a", "A")).ID
	control := func(action api.Action) {
		servicetest.Call(w, w.Admin, api.ControlInstances, api.ControlRequest{Action: action, IDs: []string{id}})
	}
	control(api.ActionSuspend)
	w.Sync("{id: m, steps: [{id: first, participant: admin}, {id: a, participant: leads}]}")
	want := []string{`"first" lies behind, so nobody is asked for its approval`, `the task "a" goes from admin to leads`}
	if notes := mustMigrate(w, nil).Groups[0].Notes; !slices.Equal(notes, want) {
		t.Errorf("the notes are %q", notes)
	}
	w.Sync("{id: m, steps: [{id: a, participant: leads}]}")
	servicetest.Call(w, w.Admin, api.DeleteModel, api.DeleteModelRequest{ID: "m", Version: 2})
	if mustMigrate(w, nil); w.Show(id).State != api.Suspended {
		t.Fatalf("the instance is %s after being stale", w.Show(id).State)
	}
	control(api.ActionResume)
	if instance := w.Complete(lead, ""); instance.State != api.Completed {
		t.Errorf("the instance is %+v", instance)
	}
}

func TestHistoryStillNamesAStepThatTheNewVersionLacks(t *testing.T) {
	t.Parallel()
	w := servicetest.New(t)
	id := w.Start(w.Admin, w.Sync("{id: m, steps: [{title: Legal review, participant: admin}]}"), w.Page("/content/a", "A")).ID
	w.Sync("{id: m, steps: [{title: Compliance review, participant: admin}]}")
	mustMigrate(w, nil)
	if opened := w.Show(id).History[1]; opened.Title != "legal-review" {
		t.Errorf("the entry is %+v", opened)
	}
}
