package launcher_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/automation/launcher"
	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/storage"
)

const press = "/content/site/press"

// newReviewedSite has news live with some children and a page that links to it, under the launchers of the Markdown guide.
func newReviewedSite(t *testing.T, children int) (w site, reviewer api.Client) {
	w = newSite(t)
	pages := []string{news, w.Page("/content/site/home", "Home")}
	w.Edit(w.Admin, pages[1], "link", news)
	for i := range children {
		pages = append(pages, w.Page(fmt.Sprint(news, "/", i), "Child"))
	}
	for _, page := range pages {
		w.Start(w.Admin, "publish_example", page)
	}
	for event, model := range map[string]string{"created": "request_for_activation", "modified": "request_for_activation", "removed": "unpublish_example"} {
		w.save(fmt.Sprintf("{id: site-%s, event: %[1]s, node_type: cq:Page, glob: /content/site, model: %s}", event, model))
	}
	return w, w.User("rita", "reviewers")
}

func (w site) move(from, to string) {
	servicetest.Call(w.Workspace, w.Admin, api.MoveNode, api.MoveRequest{Path: from, To: to})
}

func (w site) expectLive(path string, want bool) {
	w.T.Helper()
	var isLive bool
	w.Must(w.DB.View(func(r storage.Reader) error {
		isLive = live.Publications.Get(r, path) != nil
		return nil
	}))
	if isLive != want {
		w.T.Errorf("%s is live: %t, want %t", path, isLive, want)
	}
}

// forSmallAndBigMoves also runs a test with a subtree that moves as a stage.
func forSmallAndBigMoves(t *testing.T, test func(w site, reviewer api.Client)) {
	for _, children := range []int{1, 70} {
		t.Run(fmt.Sprint(children), func(t *testing.T) { test(newReviewedSite(t, children)) })
	}
}

func TestAMovedPageStaysLiveUntilItIsPublished(t *testing.T) {
	forSmallAndBigMoves(t, func(w site, reviewer api.Client) {
		w.save("{id: heard, event: removed, glob: " + news + "/0, model: " + w.Sync("{id: heard, steps: [{process: noop}]}") + "}")
		w.move(news, press)
		w.expect("heard", 1)
		w.expectLive(news, true)
		for _, task := range w.Inbox(reviewer) {
			if task.Payload == press {
				w.Decide(reviewer, task.ID, "Approve")
			}
		}
		w.expectLive(press, true)
		w.expectLive(news, false)
		w.expectLive(news+"/0", true)
	})
}

func TestAMovedPageComesDownOnceNothingWillPublishIt(t *testing.T) {
	for name, leave := range map[string]func(site){
		"archived": func(w site) { w.move(news, "/content/archive/news") },
		"renamed and archived": func(w site) {
			w.move(news, press)
			w.move(press, "/content/archive/news")
		},
		"renamed and deleted": func(w site) {
			w.move(news, press)
			servicetest.Call(w.Workspace, w.Admin, api.RemoveNode, api.RemoveRequest{Path: press})
		},
	} {
		t.Run(name, func(t *testing.T) {
			forSmallAndBigMoves(t, func(w site, _ api.Client) {
				leave(w)
				w.expectLive(news, false)
				w.expectLive(news+"/0", false)
			})
		})
	}
}

func TestAPageThatMovesToAnotherReviewedSiteStaysLive(t *testing.T) {
	w, _ := newReviewedSite(t, 0)
	w.save("{id: other, event: created, node_type: cq:Page, glob: /content/other, model: request_for_activation}")
	w.move(news, "/content/other/news")
	w.expectLive(news, true)
}

func TestAMovedPageIsComparedWithItsOldAddress(t *testing.T) {
	w, reviewer := newReviewedSite(t, 0)
	w.move(news, press)
	w.Edit(w.Admin, press, "teaser", "New")
	diff := servicetest.Call(w.Workspace, w.Admin, api.DiffContent, api.DiffRequest{Path: press})
	if diff.OldAddress != news || len(diff.Differences) != 1 {
		t.Errorf("the diff is %+v", diff)
	}
	task := servicetest.Call(w.Workspace, reviewer, api.ShowTask, api.TaskRequest{ID: w.Inbox(reviewer)[0].ID})
	if entry := task.Manifest[0]; entry.OldAddress != news || !strings.Contains(fmt.Sprint(entry.SinceOldAddress), "teaser") ||
		strings.Contains(fmt.Sprint(entry.SinceOldAddress), "News") || !strings.Contains(fmt.Sprint(entry.Changes), "News") {
		t.Errorf("the task shows %+v", entry)
	}
}

func TestASubmissionNamesTheLaunchedReviewsInItsWay(t *testing.T) {
	w, _ := newReviewedSite(t, 1)
	w.move(news, press)
	servicetest.Call(w.Workspace, w.Admin, api.Relink, api.RelinkRequest{From: news, To: press, Release: "rename"})
	_, err := api.SubmitRelease.Call(t.Context(), w.Admin, api.SubmitReleaseRequest{Name: "rename"})
	reviews := w.expect("request_for_activation", 2)
	if want := "instance terminate " + reviews[1].ID + " " + reviews[0].ID; err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestLaunchersLeaveAMoveToItsRelease(t *testing.T) {
	for _, to := range []string{press, "/content/press"} {
		forSmallAndBigMoves(t, func(w site, reviewer api.Client) {
			w.launch("heard", launcher.Modified, `{process: noop}`)
			servicetest.Call(w.Workspace, w.Admin, api.MoveNode, api.MoveRequest{Path: news, To: to, ForRelease: true})
			servicetest.Call(w.Workspace, w.Admin, api.Relink, api.RelinkRequest{From: news, To: to, Release: "rename"})
			w.expect("heard", 1)
			servicetest.Call(w.Workspace, w.Admin, api.SubmitRelease, api.SubmitReleaseRequest{Name: "rename"})
			w.expectLive(news, true)
			w.Complete(reviewer, "Approve")
			w.Advance(0)
			w.expectLive(news, false)
			w.expectLive(to+"/0", true)
		})
	}
}

const terms = "/content/shop/terms"

// newShop has terms live outside the launchers' site, and an author with a right on both.
func newShop(t *testing.T, right access.Right, launchers ...string) (w site, ann api.Client) {
	w = newSite(t)
	w.Start(w.Admin, "publish_example", w.Page(terms, "Terms"))
	w.Sync("{id: seldom, steps: [{or: [{when: props.legal == true, steps: [{participant: admin}]}, {default: true, steps: [{process: noop}]}]}, {process: activate}]}")
	w.Sync("{id: later, steps: [{wait: 1h}, {process: activate}]}")
	w.Sync("{id: file, steps: [{process: move, args: {to: " + terms + "-new}}, {process: activate}]}")
	for i, rest := range launchers {
		w.save(fmt.Sprintf("{id: l%d, %s}", i, rest))
	}
	ann = w.User("ann")
	w.Grant("ann", right, "/content")
	return w, ann
}

func TestMovingAPageIntoALaunchersReachDoesNotTakeItDownUnreviewed(t *testing.T) {
	const created, removed = "event: created, node_type: cq:Page, ", "event: removed, node_type: cq:Page, "
	for name, c := range map[string]struct {
		launchers []string
		right     access.Right
		stays     bool
	}{
		"removed":            {[]string{removed + "glob: /content/site, model: unpublish_example"}, access.Write, true},
		"created":            {[]string{created + "glob: /content/site, model: publish_example"}, access.Write, true},
		"a review passed by": {[]string{created + "glob: /content/site, model: seldom"}, access.Write, true},
		"scheduled":          {[]string{"schedule: 0 * * * *, query: path=/content/site&type=cq:Page, model: publish_example"}, access.Write, true},
		"by who may publish": {[]string{created + "glob: /content/site, model: publish_example"}, access.Publish, false},
		"within the reach":   {[]string{created + "glob: /content, model: publish_example"}, access.Write, false},
		"from the glob of one for assets": {[]string{
			created + "glob: /content/site, model: publish_example", "event: removed, node_type: dam:Asset, glob: /content/shop, model: unpublish_example",
		}, access.Write, true},
		"from another one's reach": {[]string{
			created + "glob: /content/site, model: publish_example", removed + "glob: /content/shop, model: unpublish_example",
		}, access.Write, false},
	} {
		t.Run(name, func(t *testing.T) {
			w, ann := newShop(t, c.right, c.launchers...)
			servicetest.Call(w.Workspace, ann, api.MoveNode, api.MoveRequest{Path: terms, To: press})
			w.Advance(time.Hour)
			servicetest.Call(w.Workspace, ann, api.RemoveNode, api.RemoveRequest{Path: press})
			w.expectLive(terms, c.stays)
		})
	}
}

func TestAMoveStaysItsMoversAfterAStepHasTakenThePageOutOfTheMovedFolder(t *testing.T) {
	w, ann := newShop(t, access.Write, "event: created, node_type: cq:Page, glob: /content/site/shop/terms, model: archive")
	w.Sync("{id: archive, steps: [{process: move, args: {to: " + press + "}}, {process: activate}]}")
	w.Advance(time.Minute)
	servicetest.Call(w.Workspace, ann, api.MoveNode, api.MoveRequest{Path: "/content/shop", To: "/content/site/shop"})
	w.Advance(time.Minute)
	w.expect("archive", 1)
	w.expectLive(terms, true)
}

func TestMovingAPageOutOfALaunchersReachDoesNotPublishItThere(t *testing.T) {
	for _, c := range []struct {
		model, to string
		right     access.Right
		goesLive  bool
	}{
		{"later", terms + "-new", access.Write, false},
		{"later", terms + "-new", access.Publish, true},
		{"later", press + "-new", access.Write, true},
		{"file", terms + "-new", access.Write, true}, // the model's own move
	} {
		w, ann := newShop(t, c.right, "event: created, node_type: cq:Page, glob: "+press+".*, model: "+c.model)
		servicetest.Call(w.Workspace, ann, api.AddNode, api.AddRequest{Path: press, Type: "cq:Page"})
		if c.model == "later" {
			servicetest.Call(w.Workspace, ann, api.MoveNode, api.MoveRequest{Path: press, To: c.to})
		}
		w.Advance(time.Hour)
		w.expectLive(c.to, c.goesLive)
	}
}

func TestDeletingADraftAtAMovedPagesOldPathLeavesThatPageLive(t *testing.T) {
	w, _ := newReviewedSite(t, 0)
	w.move(news, press)
	servicetest.Call(w.Workspace, w.Admin, api.RemoveNode, api.RemoveRequest{Path: w.Page(news, "Draft")})
	w.expectLive(news, true)
}

func TestAMovedPagesFilesShareItsReview(t *testing.T) {
	for _, count := range []int{1, 70} {
		w := newSite(t)
		for i := range count {
			picture := fmt.Sprintf("%s/img/%d.png", news, i)
			servicetest.Call(w.Workspace, w.Admin, api.AddNode, api.AddRequest{Path: picture, Type: "dam:Asset"})
		}
		w.Start(w.Admin, "publish_example", news)
		for event, model := range map[string]string{"created": "request_for_activation", "removed": "unpublish_example"} {
			w.save(fmt.Sprintf("{id: site-%s, event: %[1]s, glob: /content/site/.*/jcr:content, model: %s}", event, model))
		}
		reviewer := w.User("rita", "reviewers")
		w.move(news, press)
		w.expect("request_for_activation", 1)
		w.expectLive(news+"/img/0.png", true)
		w.Complete(reviewer, "Approve")
		w.expectLive(news+"/img/0.png", false)
		w.expectLive(press+"/img/0.png", true)

		w.move(press+"/img", press+"/pictures") // without their page
		w.expect("request_for_activation", 1+count)
	}
}
