package launcher_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/automation/launcher"
	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/plugins/sdk"
	"github.com/wftui/wftui/storage"
)

const news = "/content/site/news"

type site struct{ *servicetest.Workspace }

func newSite(t testing.TB, parts ...*sdk.Part) site {
	w := site{servicetest.New(t, parts...)}
	w.Page(news, "News")
	return w
}

// launch saves a model of these steps, and a launcher of the same id for the site's pages.
func (w site) launch(id string, event launcher.Event, steps string) {
	w.Sync(fmt.Sprintf("{id: %s, steps: [%s]}", id, steps))
	w.save(fmt.Sprintf("{id: %s, event: %s, node_type: cq:Page, glob: /content/site, model: %[1]s}", id, event))
}

func (w site) save(source string) {
	servicetest.Call(w.Workspace, w.Admin, api.SaveLauncher, api.LauncherSource{Source: source})
}

func (w site) expect(model string, count int) []api.Instance {
	w.T.Helper()
	found := servicetest.Call(w.Workspace, w.Admin, api.ListInstances, api.ListInstancesRequest{InstanceFilter: api.InstanceFilter{Model: model}}).Items
	if len(found) != count {
		w.T.Fatalf("%s has %d instances, want %d: %+v", model, len(found), count, found)
	}
	return found
}

func (w site) guards() (count int) {
	w.Must(w.DB.View(func(r storage.Reader) error {
		count = launcher.Guards(r)
		return nil
	}))
	return count
}

func TestLaunchersThatFeedEachOtherFireOncePerEdit(t *testing.T) {
	w := newSite(t)
	w.launch("ping", launcher.Modified, `{process: set, args: {ball: ping}}`)
	w.launch("pong", launcher.Modified, `{process: set, args: {ball: pong}}`)
	for edits := 1; edits <= 2; edits++ {
		w.Edit(w.Admin, news, "ball", "served")
		w.expect("ping", edits)
		w.expect("pong", edits)
	}
}

func TestAGuardLastsAsLongAsItsOriginAndNoLonger(t *testing.T) {
	w := newSite(t)
	w.launch("later", launcher.Modified, `{wait: 30d}, {process: set, args: {seen: true}}`)
	w.Edit(w.Admin, news, "a", "1")
	w.Advance(29 * text.Day)
	w.Restart()
	w.Advance(2 * text.Day)
	if instance := w.expect("later", 1)[0]; instance.State != api.Completed {
		t.Errorf("the instance is %s", instance.State)
	}
	if w.Advance(8 * text.Day); w.guards() != 0 {
		t.Errorf("%d guard records are left", w.guards())
	}
}

func TestAChainAcrossPayloadsFailsAtDepth16(t *testing.T) {
	w := newSite(t, sdk.Step("spawn", "Add a child page", func(_ context.Context, job *sdk.Job, _ sdk.NoArgs) error {
		path, err := job.Path()
		job.AddTree(path+"/child", &sdk.Node{Type: content.PageType, Children: []*sdk.Node{{Name: content.ContentName, Type: content.PageContentType}}})
		return err
	}))
	w.launch("chain", launcher.Created, `{process: spawn}`)
	w.Page("/content/site/first", "First")
	if last := w.expect("chain", 16)[0]; last.Failure == nil || !strings.Contains(last.Failure.Message, "more than 16") {
		t.Errorf("the last instance has the failure %+v", last.Failure)
	}
}

func TestOneReviewAtATime(t *testing.T) {
	w := newSite(t)
	w.Sync(`{id: form, steps: [{participant: admin, form: [{name: note, save: payload}]}]}`)
	w.launch("review", launcher.Modified, `{container: form}`)
	w.Edit(w.Admin, news, "a", "1")
	servicetest.Call(w.Workspace, w.Admin, api.MoveNode, api.MoveRequest{Path: news, To: news + "2"})
	w.Edit(w.Admin, news+"2", "a", "2")
	w.expect("review", 1)

	w.launch("other", launcher.Modified, `{process: noop}`)
	task := w.Inbox(w.Admin)[0]
	outcome := servicetest.Call(w.Workspace, w.Admin, api.CompleteTasks, api.CompleteRequest{
		Tasks: []api.Shown{{ID: task.ID, Revision: task.Revision}}, Fields: data.Map{"note": data.Text("Fine")},
	})[0]
	if outcome.Error != "" {
		t.Fatal(outcome.Error)
	}
	w.expect("review", 1)
	w.expect("other", 1)
	w.Edit(w.Admin, news+"2", "a", "3")
	w.expect("review", 2)
}

func TestAMoveIsARemovalWhoseLastStateIsReadable(t *testing.T) {
	w := newSite(t, sdk.Step("recall", "Read the title", func(_ context.Context, job *sdk.Job, _ sdk.NoArgs) error {
		props, err := job.Props()
		job.Set("/content/site", "gone", props["jcr:title"].Text())
		return err
	}))
	w.launch("came", launcher.Created, `{process: noop}`)
	w.launch("went", launcher.Removed, `{participant: admin}, {process: require, args: 'props["jcr:title"] == "News"'}, {process: recall}`)
	servicetest.Call(w.Workspace, w.Admin, api.MoveNode, api.MoveRequest{Path: news, To: "/content/site/olds"})
	if came, went := w.expect("came", 1)[0], w.Complete(w.Admin, ""); came.Payload != "/content/site/olds" || went.Payload != news || went.State != api.Completed {
		t.Errorf("came: %+v\nwent: %+v", came, went)
	}
	if gone := servicetest.Call(w.Workspace, w.Admin, api.GetNode, api.NodeRequest{Path: "/content/site"}).Properties["gone"]; gone.String() != "News" {
		t.Errorf("the step read the title %s", gone)
	}
}

func TestOnlyTheNetDifferenceOfACommittedResultCounts(t *testing.T) {
	w := newSite(t,
		sdk.Step("undo", "Edit and take it back", func(_ context.Context, job *sdk.Job, _ sdk.NoArgs) error {
			job.Set(news+"/jcr:content", "jcr:title", "Draft")
			job.Set(news+"/jcr:content", "jcr:title", "News")
			return nil
		}),
		sdk.Step("overreach", "Edit, and then be refused", func(_ context.Context, job *sdk.Job, _ sdk.NoArgs) error {
			job.SetProp("a", 1)
			job.Add("/etc/closed", content.FolderType)
			return nil
		}))
	w.launch("watch", launcher.Modified, `{process: noop}`)
	if instance := w.Start(w.Admin, w.Sync(`{id: edit, steps: [{process: undo}, {process: overreach}]}`), news); instance.Failure == nil {
		t.Errorf("the second step was not refused: %+v", instance)
	}
	w.expect("watch", 0)
}

func TestEveryRunnerFiresOncePerPayload(t *testing.T) {
	for _, runner := range api.Runners {
		t.Run(runner, func(t *testing.T) {
			w := newSite(t)
			pages := []string{news, w.Page("/content/site/jobs", "Jobs")}
			w.launch("watch", launcher.Modified, `{process: set, args: {seen: "${props.b}"}}`)
			for _, value := range []string{"loud", "quiet"} {
				model := w.Sync(fmt.Sprintf(`{id: edit, steps: [{process: set, args: {a: %s}}, {process: set, args: {b: %[1]s}}]}`, value))
				servicetest.Call(w.Workspace, w.Admin, api.StartRun, api.StartRunRequest{
					RunPlan: api.RunPlan{Model: model, Runner: runner, NoLaunchers: value == "quiet"}, Paths: pages,
				})
				if watched := w.expect("watch", 2); slices.ContainsFunc(watched, func(i api.Instance) bool { return i.State != api.Completed }) {
					t.Errorf("the run did not wait for what it launched: %+v", watched)
				}
			}
		})
	}
}

func TestAGlobThatOverrunsFailsVisibly(t *testing.T) {
	w := newSite(t)
	w.save(`{id: slow, event: created, glob: '/content/site/(?!x)(.*.*)*\d', model: publish_example}`)
	w.Page("/content/site/"+strings.Repeat("a", 60), "Kept")
	if instance := w.expect("publish_example", 1)[0]; instance.State != api.Stale || !strings.Contains(instance.Reason, "simplify the expression") {
		t.Errorf("the instance is %+v", instance)
	}
}
