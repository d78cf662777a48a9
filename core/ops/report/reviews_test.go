package report_test

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/core/text"
)

const withRework = `
id: review
starters: [everyone]
steps:
  - {id: legal, participant: legal, due: 1d}
  - or:
      - route: Approve
        steps: [{process: activate}]
      - route: Reject
        steps: [{id: rework, participant: $initiator}, {goto: legal}]
`

// sameAfterPurge returns some reports, and checks that purging every ended instance changes none of them.
func sameAfterPurge(t *testing.T, w *servicetest.Workspace, requests ...api.ReportRequest) (reports []api.Report) {
	t.Helper()
	for _, request := range requests {
		reports = append(reports, servicetest.Call(w, w.Admin, api.GetReport, request))
	}
	if purged := servicetest.Call(w, w.Admin, api.PurgeInstances, api.PurgeRequest{OlderThan: "0s"}); purged.Purged == 0 {
		t.Fatal("nothing was purged")
	}
	w.Restart()
	for i, request := range requests {
		if after := servicetest.Call(w, w.Admin, api.GetReport, request); !reflect.DeepEqual(after, reports[i]) {
			t.Errorf("a purge has changed %+v from\n%+v\nto\n%+v", request, reports[i], after)
		}
	}
	return reports
}

func TestReviewsByModelGroupAndReviewer(t *testing.T) {
	t.Parallel()
	w := servicetest.New(t)
	strict, lenient, author := w.User("strict", "legal"), w.User("lenient", "legal"), w.User("author")
	w.Grant("author", access.Write, "/content")
	model := w.Sync(withRework)

	w.Start(author, model, w.Page("/content/north/a", "A")) // rejected after 2h, approved 30h later
	w.Advance(2 * time.Hour)
	w.Complete(strict, "Reject")
	w.Complete(author, "")
	w.Advance(30 * time.Hour)
	w.Complete(lenient, "Approve")
	w.Start(author, model, w.Page("/content/south/b", "B")) // approved after 4h
	w.Advance(4 * time.Hour)
	w.Complete(strict, "Approve")
	waiting := w.Start(author, model, w.Page("/content/south/c", "C")) // claimed, and left
	servicetest.Call(w, strict, api.ActOnTask, api.TaskActionRequest{ID: waiting.Waiting[0].Task, Action: api.ActionClaim})
	w.Advance(2 * text.Day)

	reports := sameAfterPurge(t, w, api.ReportRequest{}, api.ReportRequest{Payload: "/content/south"},
		api.ReportRequest{Period: api.Period{Since: "53h", Until: "51h"}})
	hours := time.Hour.Milliseconds()
	all := api.ReviewFigures{
		Requests: 2, Rounds: 1.5, MaxRounds: 2, WentLive: 2, ToLiveMedianMS: 4 * hours, ToLiveP90MS: 32 * hours,
		Decisions: 3, Rejections: 1, RejectionRate: 1.0 / 3, Deadlines: 4, MissedDeadlines: 2,
	}
	named := func(name string, figures api.ReviewFigures) []api.ReviewFigures {
		figures.Name = name
		return []api.ReviewFigures{figures}
	}
	ofLenient := api.ReviewFigures{
		Name: "lenient", Requests: 1, Rounds: 2, MaxRounds: 2, WentLive: 1, ToLiveMedianMS: 32 * hours, ToLiveP90MS: 32 * hours,
		Decisions: 1, Deadlines: 1, MissedDeadlines: 1,
	}
	ofStrict := all
	ofStrict.Name, ofStrict.Decisions, ofStrict.RejectionRate, ofStrict.Deadlines, ofStrict.MissedDeadlines = "strict", 2, 0.5, 3, 1
	want := api.Reviews{Total: all, ByModel: named("review", all), ByGroup: named("legal", all), ByReviewer: []api.ReviewFigures{ofLenient, ofStrict}}
	if got := reports[0].Reviews; !reflect.DeepEqual(got, want) || reports[0].Tasks.Overdue != 1 {
		t.Errorf("the reviews are\n%+v\nwant\n%+v", got, want)
	}
	if south := reports[1].Reviews.Total; south.Requests != 1 || south.Rejections != 0 || south.Deadlines != 2 || south.MissedDeadlines != 1 {
		t.Errorf("the south has %+v", south)
	}
	// A began before these two hours, and went live within them.
	if got := reports[2].Reviews.ByGroup; !reflect.DeepEqual(got, named("legal", ofLenient)) {
		t.Errorf("a short period has %+v", got)
	}
}

func TestAContainersReviewCountsForTheRequestThatGoesLiveMuchLater(t *testing.T) {
	t.Parallel()
	w := servicetest.New(t)
	counsel := w.User("counsel", "legal")
	w.Sync("{id: inner, steps: [{participant: legal}]}")
	w.Start(w.Admin, w.Sync("{id: outer, steps: [{container: inner}, {wait: 10d}, {process: activate}]}"), w.Page("/content/p", "Page"))
	w.Complete(counsel, "")
	w.Advance(10 * text.Day)
	w.Advance(time.Hour)

	got := sameAfterPurge(t, w, api.ReportRequest{})[0].Reviews
	if len(got.ByModel) != 1 || got.ByModel[0].Name != "outer" || len(got.ByReviewer) != 1 ||
		got.Total.Decisions != 0 || got.Total.WentLive != 1 || got.Total.ToLiveMedianMS != (10*text.Day).Milliseconds() {
		t.Errorf("the reviews are %+v", got)
	}
}

func TestARejectionStaysOneAfterItsStepIsRenamed(t *testing.T) {
	t.Parallel()
	w := servicetest.New(t)
	strict := w.User("strict", "legal")
	instance := w.Start(w.Admin, w.Sync(withRework), w.Page("/content/a", "A"))
	w.Complete(strict, "Reject")
	w.Sync(strings.NewReplacer("id: legal", "id: counsel", "goto: legal", "goto: counsel").Replace(withRework))
	servicetest.Call(w, w.Admin, api.MigrateInstances, api.MigrateRequest{IDs: []string{instance.ID}, Map: map[string]string{"legal": "counsel"}})
	if total := servicetest.Call(w, w.Admin, api.GetReport, api.ReportRequest{}).Reviews.Total; total.Rejections != 1 {
		t.Errorf("the report has %+v", total)
	}
}
