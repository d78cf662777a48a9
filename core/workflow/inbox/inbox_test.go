package inbox_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/storage"
)

// all reads every page of a query.
func all(w *servicetest.Workspace, client api.Client, request api.InboxRequest) (tasks []api.Task) {
	w.T.Helper()
	request.Paging = api.Paging{Limit: 23, Count: true}
	for {
		page := servicetest.Call(w, client, api.Inbox, request)
		tasks = append(tasks, page.Items...)
		request.After = page.Next
		if page.Next == "" {
			if page.Total != len(tasks) {
				w.T.Errorf("%+v counts %d tasks, and lists %d", request, page.Total, len(tasks))
			}
			return tasks
		}
	}
}

func ids(tasks []api.Task) (ids []string) {
	for _, task := range tasks {
		ids = append(ids, task.ID)
	}
	return ids
}

func expect(w *servicetest.Workspace, client api.Client, request api.InboxRequest, want ...string) {
	w.T.Helper()
	if got := ids(all(w, client, request)); !slices.Equal(got, want) {
		w.T.Fatalf("%+v gave %v, want %v", request, got, want)
	}
}

var (
	words    = []string{"Spring", "autumn", "Größe", "launch", "draft-7"}
	urgency  = []string{"urgent", "high", "normal", "", "low"}
	sortedBy = map[string]func(api.Task) string{
		"age": func(api.Task) string { return "" }, "model": func(t api.Task) string { return t.ModelTitle },
		"step": func(t api.Task) string { return t.Title }, "payload": func(t api.Task) string { return t.Payload },
		"assignee": func(t api.Task) string { return t.Assignee }, "initiator": func(t api.Task) string { return t.Initiator },
		"priority": func(t api.Task) string { return fmt.Sprint(slices.Index(urgency, t.Priority)) },
	}
)

// office has people work at random on pages, with tasks in several blocks.
type office struct {
	*servicetest.Workspace
	random *rand.Rand
	ann    api.Client
	pages  []string
}

func pick[T any](o *office, among []T) T { return among[o.random.IntN(len(among))] }

func (o *office) act(step int) {
	page := o.random.IntN(len(o.pages))
	switch tasks := all(o.Workspace, o.ann, api.InboxRequest{}); o.random.IntN(8) {
	case 0:
		o.Edit(o.Admin, o.pages[page], "priority", pick(o, urgency))
	case 1:
		o.Edit(o.Admin, o.pages[page], "jcr:title", pick(o, words)+"\n"+pick(o, words))
	case 2: // too long for the index
		o.Edit(o.Admin, o.pages[page], "abstract", strings.Repeat("filler ", 1000)+pick(o, words))
	case 3:
		moved := fmt.Sprint("/content/", pick(o, words), step)
		servicetest.Call(o.Workspace, o.Admin, api.MoveNode, api.MoveRequest{Path: o.pages[page], To: moved})
		o.pages[page] = moved
	case 4:
		task := pick(o, tasks)
		servicetest.Call(o.Workspace, o.ann, api.CompleteTasks, api.CompleteRequest{Tasks: []api.Shown{{ID: task.ID, Revision: task.Revision}}})
	case 5:
		_, _ = api.ActOnTask.Call(o.T.Context(), o.ann, api.TaskActionRequest{ID: pick(o, tasks).ID, Action: api.ActionClaim}) // she may have it already
	case 6:
		_, _ = api.ActOnTask.Call(o.T.Context(), o.Admin, api.TaskActionRequest{ID: pick(o, tasks).ID, Action: api.ActionDelegate, To: pick(o, []string{"ann", "bob"})})
	default:
		o.start()
	}
	o.Clock.Advance(time.Minute)
}

func (o *office) start() {
	request := api.StartRequest{Model: pick(o, []string{"two-steps", "side-by-side"}), Payload: pick(o, o.pages)}
	request.Variables = data.Map{"note": data.Text(strings.Repeat("filler ", 1000*o.random.IntN(2)) + pick(o, words))}
	if priority := pick(o, urgency); o.random.IntN(3) == 0 {
		request.Variables["priority"] = data.Text(priority)
	}
	servicetest.Call(o.Workspace, o.Admin, api.Start, request)
}

// shows reports whether a task, as the plain list gives it, or its page has each word.
func (o *office) shows(task api.Task, search string) bool {
	texts := []string{task.ID, task.Payload, task.Model, task.ModelTitle, task.Title, task.Initiator, task.Assignee, task.ClaimedBy}
	for _, values := range []data.Map{task.Variables, o.Props(task.Payload)} {
		for _, value := range values {
			texts = append(texts, value.String())
		}
	}
	text := strings.ToLower(strings.Join(texts, " "))
	return !slices.ContainsFunc(strings.Fields(strings.ToLower(search)), func(word string) bool { return !strings.Contains(text, word) })
}

func TestQueriesAgreeWithThePlainListWhateverHappens(t *testing.T) {
	w := servicetest.New(t)
	o := &office{Workspace: w, random: rand.New(rand.NewPCG(1, 2)), ann: w.User("ann", "editors")}
	w.User("bob")
	w.Sync(`{id: two-steps, title: Two steps, inputs: [note, priority], steps: [{participant: editors, title: Write}, {participant: ann, title: Proofread}]}`)
	w.Sync(`{id: side-by-side, title: Both, inputs: [note, priority], steps: [{and: [{steps: [{participant: editors, title: Legal}]}, {steps: [{participant: bob, title: Brand}]}]}]}`)
	for i := range 40 {
		o.pages = append(o.pages, w.Page(fmt.Sprint("/content/page-", i), pick(o, words)))
	}
	for range 140 {
		o.start()
	}
	keys := []string{"age", "assignee", "initiator", "model", "payload", "priority", "step"}
	searches := append([]string{"", "", "RING launch", "legal ann", "12.", "nowhere"}, words...)
	for step := range 80 {
		o.act(step)
		request := api.InboxRequest{Search: pick(o, searches), Sort: pick(o, keys), Reverse: o.random.IntN(2) == 0}
		want := slices.DeleteFunc(w.Inbox(o.ann), func(task api.Task) bool { return !o.shows(task, request.Search) })
		key := sortedBy[request.Sort]
		slices.SortStableFunc(want, func(a, b api.Task) int { return cmp.Compare(strings.ToLower(key(a)), strings.ToLower(key(b))) })
		if request.Reverse {
			slices.Reverse(want)
		}
		expect(w, o.ann, request, ids(want)...)
	}
	if check := servicetest.Call(w, w.Admin, api.CheckWorkspace, api.CheckWorkspaceRequest{}); check.Flawed > 0 {
		t.Errorf("the check found %+v", check.Flaws)
	}

	servicetest.Call(w, w.Admin, api.ControlInstances, api.ControlRequest{Action: api.ActionTerminate, All: true})
	w.Must(w.DB.View(func(r storage.Reader) error {
		for _, table := range storage.Portable(storage.Format) {
			for range table.Encoded(r) {
				if strings.HasPrefix(table.Name(), "inbox") {
					t.Fatalf("without a task, %q still has records", table.Name())
				}
			}
		}
		return nil
	}))
}

func TestAnInstanceWithVeryManyTasksIsListedWhole(t *testing.T) {
	w := servicetest.New(t)
	var branches []string
	for i := range 20 {
		branches = append(branches, fmt.Sprintf("{steps: [{participant: admin, title: Part %02d}]}", 19-i))
	}
	page := w.Page("/content/news", "News")
	w.Start(w.Admin, w.Sync("{id: wide, steps: [{and: ["+strings.Join(branches, ", ")+"]}]}"), page)
	w.Edit(w.Admin, page, "priority", "high")
	for want := 20; want > 14; want-- {
		tasks := all(w, w.Admin, api.InboxRequest{Search: "news part", Sort: "step", GroupBy: "priority"})
		if len(tasks) != want || tasks[0].Title != fmt.Sprintf("Part %02d", 20-want) || tasks[0].Group != "high" {
			t.Fatalf("%d of %d tasks were found, first %+v", len(tasks), want, tasks[0])
		}
		servicetest.Call(w, w.Admin, api.CompleteTasks, api.CompleteRequest{Tasks: []api.Shown{{ID: tasks[0].ID, Revision: tasks[0].Revision}}})
	}
}

func TestASearchCannotProbeASecret(t *testing.T) {
	w := servicetest.New(t)
	ann := w.User("ann")
	w.Start(w.Admin, w.Sync(`{id: keyed, variables: {key: hunter2}, steps: [{participant: ann}]}`), "https://example.com/")
	expect(w, w.Admin, api.InboxRequest{All: true, Search: "hunter"}, "1.1")
	expect(w, ann, api.InboxRequest{Search: "hunter"})
	if group := all(w, ann, api.InboxRequest{GroupBy: "key"})[0].Group; group != "" {
		t.Errorf("the secret is the group %q", group)
	}
}

func TestASearchCannotProbeAPageWhoseGrantHasGone(t *testing.T) {
	w := servicetest.New(t)
	ann, page := w.User("ann"), w.Page("/content/news", "Merger")
	w.Grant("ann", access.Write, page)
	w.Edit(w.Admin, page, "priority", "urgent")
	w.Start(ann, w.Sync(`{id: own, starters: [ann], steps: [{participant: $initiator}]}`), page)
	expect(w, ann, api.InboxRequest{Search: "merger"}, "1.1")
	servicetest.Call(w, w.Admin, api.RevokeGrant, api.Grant{Principal: "ann", Right: "write", Path: page})
	expect(w, ann, api.InboxRequest{Search: "merger"})
	for _, key := range []string{"priority", "jcr:title"} {
		if group := all(w, ann, api.InboxRequest{GroupBy: key})[0].Group; group != "" {
			t.Errorf("the page's %s is the group %q", key, group)
		}
	}
}

func TestCheckFindsAndRebuildsLostRows(t *testing.T) {
	w := servicetest.New(t)
	w.Start(w.Admin, w.Sync(`{id: review, steps: [{participant: admin}]}`), w.Page("/content/news", "Spring"))
	w.Must(w.DB.Update(t.Context(), func(tx *storage.Tx) error {
		for _, table := range storage.Portable(storage.Format) {
			if table.Name() == "inbox rows" {
				table.Clear(tx)
			}
		}
		return nil
	}))
	if check := servicetest.Call(w, w.Admin, api.CheckWorkspace, api.CheckWorkspaceRequest{}); check.Flawed != 1 || !check.Flaws[0].Derived {
		t.Errorf("the check found %+v", check.Flaws)
	}
	if check := servicetest.Call(w, w.Admin, api.CheckWorkspace, api.CheckWorkspaceRequest{Rebuild: true}); check.Flawed != 0 || check.Rebuilt != 1 {
		t.Errorf("the rebuild gave %+v", check)
	}
	expect(w, w.Admin, api.InboxRequest{Search: "spring"}, "1.1")
}
