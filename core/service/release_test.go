package service_test

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/publishing/delivery"
	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/publishing/release"
	"github.com/wftui/wftui/core/service"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/mail/sink"
	"github.com/wftui/wftui/storage"
)

// launch is a workspace with an author and a reviewer.
type launch struct {
	*servicetest.Workspace
	ann, rita api.Client
}

func newLaunch(t *testing.T, options servicetest.Options) launch {
	w := servicetest.NewWith(t, options)
	l := launch{w, w.User("ann"), w.User("rita", "reviewers")}
	w.Grant("ann", access.Write, "/content")
	return l
}

// draft begins a release of some new pages, which it returns.
func (l launch) draft(name string, count int) (pages []string) {
	for i := range count {
		pages = append(pages, l.Page(fmt.Sprintf("/content/%s/p%03d", name, i), "first"))
	}
	servicetest.Call(l.Workspace, l.ann, api.CreateRelease, api.ReleaseMembers{Name: name, Paths: pages})
	return pages
}

func (l launch) submit(request api.SubmitReleaseRequest) {
	l.T.Helper()
	servicetest.Call(l.Workspace, l.ann, api.SubmitRelease, request)
}

func (l launch) expect(name string, state api.ReleaseState, published int) api.Release {
	l.T.Helper()
	r := servicetest.Call(l.Workspace, l.Admin, api.ShowRelease, api.ReleaseRequest{Name: name})
	count := servicetest.Call(l.Workspace, l.Admin, api.GetStatus, api.None{}).Published
	logged := servicetest.Call(l.Workspace, l.Admin, api.ListPublications, api.PublicationsRequest{At: "2099-01-01"}).Items
	if r.State != state || count != published || len(logged) != published {
		l.T.Fatalf("%s is %s (%s) with %d live and %d in the log, want %s with %d", name, r.State, r.Problem, count, len(logged), state, published)
	}
	return r
}

func (l launch) liveTitle(page string) string {
	node := servicetest.Call(l.Workspace, l.Admin, api.GetNode, api.NodeRequest{Path: page + "/jcr:content", Published: true})
	return node.Properties["jcr:title"].String()
}

func TestABigReleaseIsNeverPartlyLive(t *testing.T) {
	l := newLaunch(t, servicetest.Options{})
	pages := l.draft("big", 100)
	l.submit(api.SubmitReleaseRequest{Name: "big", At: "1h", Until: "2h"})
	l.Complete(l.rita, "Approve")
	l.Edit(l.ann, pages[0], "jcr:title", "a later draft")

	l.Advance(time.Hour - time.Second) // it is staged by now
	l.Restart()
	l.expect("big", api.ReleaseScheduled, 0)

	var commits atomic.Int64
	stop := release.Releases.Observe(l.DB, func([]storage.Change[release.Release]) {
		commits.Add(1)
		_ = l.DB.View(func(r storage.Reader) error {
			want := 0
			if release.Get(r, "big").State == release.Live {
				want = len(pages)
			}
			if found, counted := len(live.PublishedWithin(r, "/content")), live.PublishedCount(r); found != want || counted != want {
				t.Errorf("%d pages are live and %d are counted, want %d", found, counted, want)
			}
			return nil
		})
	})
	defer stop()
	l.Advance(time.Second)
	l.expect("big", api.ReleaseLive, 100)
	if files, _ := filepath.Glob(l.PublishDir + "/content/big/*.json"); len(files) != 100 || l.liveTitle(pages[0]) != "first" {
		t.Errorf("%d files are published, the first as %q", len(files), l.liveTitle(pages[0]))
	}
	l.Advance(time.Hour)
	l.expect("big", api.ReleaseEnded, 0)
	if commits.Load() < 6 {
		t.Errorf("it took %d commits, so it was not done in pieces", commits.Load())
	}
}

func TestACorrectionStopsAStagedReleaseAndItsOwnerHearsAtOnce(t *testing.T) {
	box := servicetest.NewMailbox(t, sink.Options{})
	l := newLaunch(t, servicetest.Options{Configure: box.Configure})
	l.Address("ann")
	pages := l.draft("big", 60)
	l.submit(api.SubmitReleaseRequest{Name: "big", At: "1h"})
	l.Complete(l.rita, "Approve")
	l.Advance(time.Hour - time.Second)
	box.Take()

	l.Edit(l.ann, pages[50], "jcr:title", "corrected")
	l.Start(l.Admin, "publish_example", pages[50])
	if told := fmt.Sprint(box.Take()); !strings.Contains(told, "Conflict in the release big") {
		t.Errorf("the owner was told %s", told)
	}
	if r := l.expect("big", api.ReleaseScheduled, 1); len(r.Conflicts) != 1 || !r.Conflicts[0].Blocks {
		t.Errorf("the conflicts are %+v", r.Conflicts)
	}
	l.Advance(time.Second)
	if r := l.expect("big", api.ReleaseDraft, 1); !strings.Contains(r.Problem, pages[50]) || !strings.Contains(fmt.Sprint(box.Take()), "could not go live") {
		t.Errorf("the problem is %q, or was not mailed", r.Problem)
	}
	l.submit(api.SubmitReleaseRequest{Name: "big"})
	l.Complete(l.rita, "Approve")
	l.expect("big", api.ReleaseLive, 60)
}

func TestAfterARejectionOnlyWhatChangedIsUnread(t *testing.T) {
	l := newLaunch(t, servicetest.Options{})
	pages := l.draft("spring", 3)
	l.submit(api.SubmitReleaseRequest{Name: "spring"})
	if _, err := api.Start.Call(t.Context(), l.Admin, api.StartRequest{Model: "publish_example", Payload: pages[0]}); err == nil {
		t.Error("a page of a release in review went live by itself")
	}
	l.Complete(l.rita, "Reject")
	l.Edit(l.ann, pages[1], "jcr:title", "second")
	l.submit(api.SubmitReleaseRequest{Name: "spring"})

	task := l.Inbox(l.rita)[0].ID
	for _, entry := range servicetest.Call(l.Workspace, l.rita, api.ShowTask, api.TaskRequest{ID: task}).Manifest {
		if changed := entry.Path == pages[1]; entry.Viewed == changed || len(entry.Changes) > 0 != changed {
			t.Errorf("the entry is %+v", entry)
		}
	}
	l.Edit(l.ann, pages[2], "jcr:title", "unseen")
	if outcome := l.Decide(l.rita, task, "Approve"); outcome.Error == "" {
		t.Fatal("an edit that nobody has seen was approved")
	}
	servicetest.Call(l.Workspace, l.rita, api.ShowTask, api.TaskRequest{ID: task})
	l.Complete(l.rita, "Approve")
	l.expect("spring", api.ReleaseLive, 3)
}

func TestARollbackLeavesALaterPublicationAlone(t *testing.T) {
	l := newLaunch(t, servicetest.Options{})
	pages := l.draft("spring", 3)
	l.Start(l.Admin, "publish_example", pages[0])
	l.Edit(l.ann, pages[0], "jcr:title", "spring")
	l.submit(api.SubmitReleaseRequest{Name: "spring"})
	l.Complete(l.rita, "Approve")
	l.Edit(l.ann, pages[1], "jcr:title", "corrected")
	l.Start(l.Admin, "publish_example", pages[1])

	if _, err := api.RollBackRelease.Call(t.Context(), l.ann, api.RollBackReleaseRequest{Name: "spring"}); fault.CodeOf(err) != fault.Denied {
		t.Errorf("an author without publish got %v", err)
	}
	servicetest.Call(l.Workspace, l.Admin, api.RollBackRelease, api.RollBackReleaseRequest{Name: "spring"})
	r := l.expect("spring", api.ReleaseRolledBack, 2)
	if len(r.LeftAlone) != 1 || r.LeftAlone[0].Path != pages[1] || l.liveTitle(pages[0]) != "first" || l.liveTitle(pages[1]) != "corrected" {
		t.Errorf("left alone: %+v; live: %q and %q", r.LeftAlone, l.liveTitle(pages[0]), l.liveTitle(pages[1]))
	}
}

func TestStepsAndConditionsReachAReleasesMembers(t *testing.T) {
	for name, branches := range map[string]string{
		"any member needs legal":     `[{when: 'props.legal == "yes"', steps: [{participant: legal}]}, {default: true, steps: []}]`,
		"one cannot skip it for all": `[{when: 'props.legal != "yes"', steps: []}, {default: true, steps: [{participant: legal}]}]`,
	} {
		t.Run(name, func(t *testing.T) {
			l := newLaunch(t, servicetest.Options{})
			lou, pages := l.User("lou", "legal"), l.draft("spring", 3)
			l.Edit(l.ann, pages[1], "legal", "yes")
			l.Sync("id: m\nstarters: [everyone]\nsteps:\n  - or: " + branches + "\n  - {process: set, args: {jcr:title: stamped}}\n  - process: activate")
			l.submit(api.SubmitReleaseRequest{Name: "spring", Model: "m"})
			l.expect("spring", api.ReleaseInReview, 0)
			l.Complete(lou, "")
			l.expect("spring", api.ReleaseLive, 3)
			if title := l.liveTitle(pages[2]); title != "stamped" {
				t.Errorf("the step left %q", title)
			}
		})
	}
}

func TestAWorkflowPackageIsAReleaseOfItsMembers(t *testing.T) {
	l := newLaunch(t, servicetest.Options{})
	for _, page := range []string{"/content/a", "/content/a/below", "/content/b", "/content/b/below", "/var/workflow/packages/launch"} {
		l.Page(page, "first")
	}
	for name, props := range map[string]data.Map{
		"one": {"root": data.Text("/content/a"), "rules": data.Value(`["include:/content/a","include:/content/a/jcr:content(/.*)?"]`)},
		"two": {"root": data.Text("/content/b")},
	} {
		servicetest.Call(l.Workspace, l.Admin, api.AddNode, api.AddRequest{Path: "/var/workflow/packages/launch/jcr:content/vlt:definition/filter/" + name, Properties: props})
	}
	l.Start(l.Admin, "request_for_activation", "/var/workflow/packages/launch")
	l.Complete(l.rita, "Approve")
	l.expect("launch", api.ReleaseLive, 3)
}

func TestATargetGetsAReleaseInTheOrderOfItsNeeds(t *testing.T) {
	var mu sync.Mutex
	var taken []string
	var assetFails atomic.Bool
	target := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		if assetFails.Load() && strings.Contains(r.URL.Path, "/dam/") {
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		taken = append(taken, r.Method+" "+strings.TrimPrefix(r.URL.Path, "/content/"))
	}))
	defer target.Close()
	l := newLaunch(t, servicetest.Options{Configure: func(c *service.Config) {
		c.RemoteTargets = map[string]delivery.Target{"edge": delivery.HTTP{URL: target.URL, Timeout: time.Minute}}
	}})
	l.Start(l.Admin, "publish_example", l.Page("/content/a-old", "first"))
	servicetest.Call(l.Workspace, l.Admin, api.AddNode, api.AddRequest{Path: "/content/dam/z", Type: "dam:Asset"})
	l.Edit(l.ann, l.Page("/content/b", "first"), "link", "/content/c.html")
	l.Edit(l.ann, l.Page("/content/c", "first"), "image", "/content/dam/z")
	servicetest.Call(l.Workspace, l.ann, api.CreateRelease, api.ReleaseMembers{Name: "r", Paths: []string{"/content/b", "/content/c"}})
	servicetest.Call(l.Workspace, l.ann, api.AddToRelease, api.ReleaseMembers{Name: "r", Paths: []string{"/content/a-old"}, Withdraw: true})
	l.submit(api.SubmitReleaseRequest{Name: "r"})
	assetFails.Store(true)
	l.Complete(l.rita, "Approve")
	assetFails.Store(false)
	l.Advance(time.Minute)
	mu.Lock()
	defer mu.Unlock()
	if want := []string{"PUT a-old.json", "PUT dam/z.json", "PUT c.json", "PUT b.json", "DELETE a-old.json"}; !slices.Equal(taken, want) {
		t.Errorf("the target took %q, want %q", taken, want)
	}
}

func TestAnExportedReleaseInstallsExactlyItself(t *testing.T) {
	l, other := newLaunch(t, servicetest.Options{}), newLaunch(t, servicetest.Options{})
	pages := l.draft("spring", 2)
	l.Page(pages[0]+"/unreleased", "first")
	var written bytes.Buffer
	l.Must(api.ExportRelease.Download(t.Context(), l.ann, api.ReleaseRequest{Name: "spring"}, &written))
	result, err := api.Import.Upload(t.Context(), other.Admin, api.ImportRequest{Name: "spring.zip"}, &written)
	if err != nil || result.Pages != 2 || other.Props(pages[1])["jcr:title"].String() != "first" {
		t.Errorf("it installed %+v: %v", result, err)
	}
}

func TestAReleaseShowsOnlyToThoseWhoMayReadIt(t *testing.T) {
	l := newLaunch(t, servicetest.Options{})
	pages, partial := l.draft("spring", 2), l.User("pat")
	l.Grant("pat", access.Publish, pages[0])
	l.submit(api.SubmitReleaseRequest{Name: "spring", At: "1d"})
	_, err := api.ShowRelease.Call(t.Context(), partial, api.ReleaseRequest{Name: "spring"})
	listed := servicetest.Call(l.Workspace, partial, api.ListReleases, api.ListReleasesRequest{}).Items
	if calendar := servicetest.Call(l.Workspace, partial, api.ListCalendar, api.None{}); fault.CodeOf(err) != fault.NotFound || len(listed)+len(calendar) > 0 {
		t.Errorf("a reader of one page got %v, %+v and %+v", err, listed, calendar)
	}
}

func TestTheCalendarMovesAndCancelsEachKindOfEntry(t *testing.T) {
	l := newLaunch(t, servicetest.Options{})
	for _, name := range []string{"onTime", "offTime"} {
		l.Edit(l.ann, l.Page("/content/"+name, "first"), name, "2027-03-05T00:00:00Z")
		l.Start(l.Admin, "publish_example", "/content/"+name)
	}
	at := data.Map{"at": data.Text("2027-03-06 09:00 UTC")}
	servicetest.Call(l.Workspace, l.Admin, api.Start, api.StartRequest{Model: "scheduled_activation", Payload: l.Page("/content/later", "first"), Variables: at})
	l.draft("spring", 1)
	l.submit(api.SubmitReleaseRequest{Name: "spring", At: "9d", Until: "10d"})
	l.Complete(l.rita, "Approve")

	entries := servicetest.Call(l.Workspace, l.ann, api.ListCalendar, api.None{})
	for _, entry := range entries {
		if _, err := api.MoveCalendarEntry.Call(t.Context(), l.ann, api.CalendarRequest{ID: entry.ID, At: "20d"}); fault.CodeOf(err) != fault.Denied {
			t.Errorf("an author who moved %s got %v", entry.ID, err)
		}
		if entry.Action == api.Withdraw {
			servicetest.Call(l.Workspace, l.Admin, api.CancelCalendarEntry, api.CalendarRequest{ID: entry.ID})
		} else {
			servicetest.Call(l.Workspace, l.Admin, api.MoveCalendarEntry, api.CalendarRequest{ID: entry.ID, At: "1h"})
		}
	}
	l.Advance(time.Hour)
	l.expect("spring", api.ReleaseLive, 4)
	if left := servicetest.Call(l.Workspace, l.Admin, api.ListCalendar, api.None{}); len(entries) != 5 || len(left) != 0 {
		t.Errorf("the calendar had %+v, and is left with %+v", entries, left)
	}
}

func TestAMoveAndItsReferencesGoLiveAsOneRelease(t *testing.T) {
	l := newLaunch(t, servicetest.Options{})
	l.Page("/content/news.old", "another page")
	l.Edit(l.ann, l.Page("/content/home", "first"), "text", `<a href="/content/news.html#top">a</a> <a href="/content/news.old.html">b</a> /content/newsletter`)
	l.Start(l.Admin, "publish_example", "/content/home")
	l.Start(l.Admin, "publish_example", l.Page("/content/news", "first"))
	servicetest.Call(l.Workspace, l.ann, api.MoveNode, api.MoveRequest{Path: "/content/news", To: "/content/press room"})
	name := servicetest.Call(l.Workspace, l.ann, api.Relink, api.RelinkRequest{From: "/content/news", To: "/content/press room"}).Release
	want := `<a href="/content/press%20room.html#top">a</a> <a href="/content/news.old.html">b</a> /content/newsletter`
	if got := l.Props("/content/home")["text"].String(); got != want {
		t.Errorf("the text is %s", got)
	}
	l.submit(api.SubmitReleaseRequest{Name: name})
	l.Complete(l.rita, "Approve")
	if r := l.expect(name, api.ReleaseLive, 2); r.Publishes != 2 || r.Withdraws != 1 {
		t.Errorf("the entries are %+v", r.Entries)
	}
}
