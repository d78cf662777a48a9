package report_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/core/text"
)

const oneReview = "{id: %s, steps: [{id: look, title: Look, participant: admin}]}"

const instantModel = "{id: instant, steps: [{process: require, args: 'true'}]}"

func TestAReportTimesParallelStepsApartAndFindsTheBottleneck(t *testing.T) {
	t.Parallel()
	w := servicetest.New(t)
	legal, brand := w.User("counsel", "legal"), w.User("designer", "brand")
	w.Sync(`{id: signoff, steps: [{and: [{steps: [{id: legal, participant: legal}]}, {steps: [{id: brand, participant: brand}]}]}, {id: embargo, wait: 1d}]}`)
	page := w.Page("/content/p", "Page")
	for hours := range time.Duration(10) {
		w.Start(w.Admin, "signoff", page)
		w.Advance(time.Hour)
		w.Complete(brand, "")
		w.Advance(hours * time.Hour)
		w.Complete(legal, "")
	}
	w.Start(w.Admin, w.Sync(fmt.Sprintf(oneReview, "other")), page)
	w.Advance(2 * text.Day)

	report := servicetest.Call(w, w.Admin, api.GetReport, api.ReportRequest{})
	waits, signoff := report.Models[0], report.Models[1]
	steps := signoff.Steps
	if steps[0].Median() != 5*time.Hour || steps[0].P90() != 9*time.Hour || steps[1].P90() != time.Hour || steps[2].Median() < text.Day {
		t.Errorf("the times are %+v", steps)
	}
	if !signoff.Diagram[0].Branches[0].Steps[0].Time.Bottleneck || steps[2].Bottleneck {
		t.Errorf("the bottleneck is not the legal review: %+v", steps)
	}
	if waiting := waits.Steps[0]; waiting.Waiting != 1 || waiting.Median() != 2*text.Day {
		t.Errorf("the step that still waits has %+v", waiting)
	}
	if flow := report.Throughput; flow.Started != 11 || flow.Completed != 10 || flow.Estimated {
		t.Errorf("throughput is %+v", flow)
	}
	if tasks := report.Tasks; tasks.Open != 1 || tasks.Ages[1].Open != 1 || tasks.Assignees[0].Assignee != "admin" {
		t.Errorf("the open tasks are %+v", tasks)
	}
	for request, want := range map[api.ReportRequest]int{
		{Model: "other"}: 1, {Period: api.Period{Since: "1d"}}: 0, {Period: api.Period{Since: "2d10h", Until: "2d"}}: 1, {Period: api.Period{Since: "1990-01-01"}}: 11,
	} {
		if got := servicetest.Call(w, w.Admin, api.GetReport, request).Throughput.Started; got != want {
			t.Errorf("%+v counts %d starts, want %d", request, got, want)
		}
	}
	for _, request := range []api.ReportRequest{{Model: "nope"}, {Period: api.Period{Since: "lately"}}, {Period: api.Period{Since: "1d", Until: "2d"}}} {
		if _, err := api.GetReport.Call(t.Context(), w.Admin, request); err == nil || fault.CodeOf(err) == fault.Internal {
			t.Errorf("%+v gives %v", request, err)
		}
	}
}

func TestABusyPeriodIsCountedExactlyBeforeAndAfterAPurge(t *testing.T) {
	t.Parallel()
	w := servicetest.New(t)
	models := []string{w.Sync(instantModel), w.Sync(fmt.Sprintf(oneReview, "waits"))}
	w.StartMany(1500, func(i int) api.StartRequest { return api.StartRequest{Model: models[i%2]} })
	w.Advance(time.Hour)
	all := sameAfterPurge(t, w, api.ReportRequest{}, api.ReportRequest{Model: "instant"})
	if flow := all[0].Throughput; flow.Started != 1500 || flow.Completed != 750 || all[0].Tasks.Open != 750 {
		t.Errorf("throughput is %+v, and %d tasks are open", flow, all[0].Tasks.Open)
	}
	if one := all[1]; one.Throughput.Started != 750 || one.Models[0].Steps[0].Visits != 750 || one.Tasks.Open != 0 {
		t.Errorf("one model has %+v", one)
	}
}
