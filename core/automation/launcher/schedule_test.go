package launcher_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/automation/launcher"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/core/text"
)

const yearly = `{id: yearly, schedule: "0 6 * * *", timezone: Europe/Berlin, model: yearly,
  query: "path=/content/site&type=cq:Page&relativedaterange.property=jcr:content/reviewed&relativedaterange.upperBound=-1y"}`

func (w site) show(id string) api.Launcher {
	return servicetest.Call(w.Workspace, w.Admin, api.ShowLauncher, api.LauncherRequest{ID: id})
}

func TestAScheduledLauncherReviewsEachPageOnceAYear(t *testing.T) {
	w := newSite(t)
	w.Page("/content/site/never-reviewed", "Other")
	const stamp = `{process: set, args: {reviewed: "${now()}"}}`
	w.Sync(`{id: stamp, steps: [` + stamp + `]}`)
	w.Sync(`{id: yearly, steps: [{participant: admin}, ` + stamp + `]}`)
	w.Start(w.Admin, "stamp", news)
	w.save(yearly)

	w.Advance(300 * text.Day)
	w.expect("yearly", 0)
	w.Advance(70 * text.Day)
	if instance, last := w.expect("yearly", 1)[0], w.show("yearly").LastRun; instance.Payload != news || last.Started != 1 {
		t.Errorf("it started on %s, and its last run is %+v", instance.Payload, last)
	}
	w.Restart()
	w.Advance(3 * text.Day) // the review is still open
	w.expect("yearly", 1)
	w.Complete(w.Admin, "")
	w.Advance(3 * text.Day)
	w.expect("yearly", 1)

	servicetest.Call(w.Workspace, w.Admin, api.SwitchLaunchers, api.SwitchLaunchersRequest{All: true})
	w.Advance(370 * text.Day)
	w.expect("yearly", 1)
	servicetest.Call(w.Workspace, w.Admin, api.SwitchLaunchers, api.SwitchLaunchersRequest{All: true, Enabled: true})
	w.Advance(text.Day)
	w.expect("yearly", 2)
}

func TestAScheduledLauncherWithoutItsModelStartsNothingAndSaysWhy(t *testing.T) {
	w := newSite(t)
	w.save(`{id: daily, schedule: "@daily", model: absent, query: "type=cq:Page"}`)
	w.Advance(text.Day)
	w.expect("", 0)
	if last := w.show("daily").LastRun; last == nil || !strings.Contains(last.Problem, "absent") {
		t.Errorf("its last run is %+v", last)
	}
}

func TestAMistakeInAScheduleIsNamed(t *testing.T) {
	for keys, want := range map[string]string{
		`schedule: "@daily"`:                                  "has no `query`",
		`query: "type=cq:Page"`:                               "has no `schedule`",
		`schedule: often, query: "type=cq:Page"`:              "is not a schedule",
		`schedule: "@daily", query: "type=cq:Page", glob: /a`: "by its query alone",
		`schedule: "@daily", event: modified, glob: /a`:       "reacts to changes",
	} {
		if _, err := launcher.Parse([]byte("{id: l, model: m, " + keys + "}")); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s gives %v", keys, err)
		}
	}
}

func TestAConditionMayNameTheContentThatItIsTestedOn(t *testing.T) {
	w := newSite(t)
	for id, condition := range map[string]string{"equal": "jcr:content/jcr:title==Edited", "unequal": "jcr:content/jcr:title!=Edited"} {
		w.Sync(fmt.Sprintf("{id: %s, steps: [{process: noop}]}", id))
		w.save(fmt.Sprintf("{id: %s, event: modified, node_type: cq:PageContent, glob: /content/.*, model: %[1]s, conditions: [%q]}", id, condition))
	}
	w.Edit(w.Admin, news, "jcr:title", "Edited")
	w.expect("equal", 1)
	w.expect("unequal", 0)
}

func TestALauncherOpensNoSecondReviewOfAPage(t *testing.T) {
	for name, keys := range map[string]string{
		"on a schedule": `schedule: "@daily", query: "type=cq:Page", model: yearly`,
		"on an edit":    `event: modified, glob: /content/site, model: request_for_activation`,
	} {
		for _, inRelease := range []bool{false, true} {
			t.Run(fmt.Sprint(name, ", in a release: ", inRelease), func(t *testing.T) {
				w := newSite(t)
				rita := w.User("rita", "reviewers")
				w.Sync(`{id: yearly, steps: [{participant: reviewers}, {process: activate}]}`)
				if inRelease {
					servicetest.Call(w.Workspace, w.Admin, api.CreateRelease, api.ReleaseMembers{Name: "r", Paths: []string{news}})
					servicetest.Call(w.Workspace, w.Admin, api.SubmitRelease, api.SubmitReleaseRequest{Name: "r"})
				} else {
					w.Start(w.Admin, "request_for_activation", news)
				}
				w.save("{id: l, " + keys + "}")
				w.Edit(w.Admin, news, "jcr:title", "Later")
				w.Advance(text.Day)
				w.expect("", 1)
				servicetest.Call(w.Workspace, rita, api.ShowTask, api.TaskRequest{ID: w.Inbox(rita)[0].ID})
				if request := w.Complete(rita, "Approve"); request.State != api.Completed {
					t.Errorf("the approved request is %s: %+v", request.State, request.Failure)
				}
			})
		}
	}
}
