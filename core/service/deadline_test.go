package service_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/service"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/core/workflow/workdays"
)

// newOffice starts on Monday 1 March 2027 at 10:00 in Berlin. That Tuesday is a holiday.
func newOffice(t *testing.T) *servicetest.Workspace {
	calendar, err := workdays.Settings{Timezone: "Europe/Berlin", Hours: "09:00-17:00", Holidays: []string{"2027-03-02"}}.Calendar()
	w := servicetest.NewWith(t, servicetest.Options{Configure: func(config *service.Config) { config.Calendar = calendar }})
	w.Must(err)
	w.Page(page, "News")
	return w
}

func dueOf(task api.Task) string {
	if task.Due == nil {
		return "never"
	}
	return task.Due.UTC().Format("Mon 15:04")
}

func eventsOf(instance api.Instance, kind string) []api.Event {
	return slices.DeleteFunc(slices.Clone(instance.History), func(e api.Event) bool { return e.Event != kind })
}

func TestADueTimeInEachOfItsForms(t *testing.T) {
	w := newOffice(t)
	w.Edit(w.Admin, page, "launch", "2027-03-05 12:00")
	for due, want := range map[string]string{
		"3d": "Thu 09:00", "2 business days": "Thu 09:00", "8 business hours": "Wed 09:00",
		"${props.launch}": "Fri 11:00", "${now() + duration('2h')}": "Mon 11:00", "${1 + 2} business days": "Fri 09:00",
		"${props.absent}": "never", "${payload}": "never",
	} {
		w.Sync(`{id: m, steps: [{participant: admin, due: "` + due + `"}]}`)
		w.Start(w.Admin, "m", page)
		if got := dueOf(w.Inbox(w.Admin)[0]); got != want {
			t.Errorf("%s is due %s, want %s", due, got, want)
		}
		if opened := eventsOf(w.Show(w.Complete(w.Admin, "").ID), "opened")[0]; due == "${payload}" {
			wantText(t, opened.Detail, "neither a time nor a duration")
		}
	}
}

func TestAnOverdueTaskIsChasedEachBusinessDayAndRecordedAsLate(t *testing.T) {
	w := newOffice(t)
	w.Sync(`{id: m, steps: [{participant: admin, due: 2 business days, timeout: [{after: due, every: 1 business day, notify: admin}, {after: 30d, fail: true}]}]}`)
	prompt := w.Start(w.Admin, "m", page).ID
	w.Complete(w.Admin, "")
	late := w.Start(w.Admin, "m", page).ID
	for day, want := range []int{0, 0, 1, 2, 2, 2, 3} { // from Tuesday to Monday
		w.Advance(text.Day)
		w.Restart()
		if got := len(eventsOf(w.Show(late), "timed_out")); got != want {
			t.Fatalf("on day %d it has timed out %d times, want %d", day+1, got, want)
		}
	}
	w.Advance(14 * text.Day) // what was missed counts once
	if fired := len(eventsOf(w.Show(late), "timed_out")); fired != 4 || !w.Inbox(w.Admin)[0].Overdue {
		t.Errorf("it has timed out %d times, and is %+v", fired, w.Inbox(w.Admin)[0])
	}
	w.Complete(w.Admin, "")
	if eventsOf(w.Show(prompt), "completed")[0].Late || !eventsOf(w.Show(late), "completed")[0].Late {
		t.Error("the history does not tell the late decision from the prompt one")
	}
}

func TestSuspensionPutsOffADueSpanButNotADate(t *testing.T) {
	for due, want := range map[string]string{"1d": "Wed 09:00", "${'2027-03-02 10:00'}": "Tue 09:00"} {
		w := newOffice(t)
		w.Sync(`{id: m, steps: [{participant: admin, due: "` + due + `"}]}`)
		ids := []string{w.Start(w.Admin, "m", page).ID}
		servicetest.Call(w, w.Admin, api.ControlInstances, api.ControlRequest{Action: api.ActionSuspend, IDs: ids})
		w.Advance(24 * time.Hour)
		servicetest.Call(w, w.Admin, api.ControlInstances, api.ControlRequest{Action: api.ActionResume, IDs: ids})
		if got := dueOf(w.Inbox(w.Admin)[0]); got != want {
			t.Errorf("%s is due %s, want %s", due, got, want)
		}
	}
}

func TestTheInboxFiltersAndSortsByDueTime(t *testing.T) {
	w := newOffice(t)
	for _, due := range []string{"9d", "${nil}", "2d", "1d"} {
		w.Sync(`{id: m, steps: [{participant: admin, due: "` + due + `"}]}`)
		w.Start(w.Admin, "m", page)
	}
	w.Advance(3 * text.Day)
	for want, request := range map[string]api.InboxRequest{"34": {Overdue: true}, "4312": {Sort: "due"}, "3412": {GroupBy: "due"}} {
		var instances []string
		for _, task := range servicetest.Call(w, w.Admin, api.Inbox, request).Items {
			instances = append(instances, task.Instance)
		}
		if got := strings.Join(instances, ""); got != want {
			t.Errorf("%+v lists the instances %s, want %s", request, got, want)
		}
	}
}
