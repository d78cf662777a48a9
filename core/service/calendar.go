package service

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/publishing/gate"
	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/publishing/release"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/workflow/engine"
)

func (in *view) listCalendar(api.None) ([]api.CalendarEntry, error) {
	entries := []api.CalendarEntry{}
	add := func(kind api.CalendarKind, key string, entry api.CalendarEntry) {
		entry.ID, entry.Kind = string(kind)+":"+key, kind
		if !entry.Time.IsZero() && (entry.Release != "" || in.user.Can(access.Read, entry.Path)) {
			entries = append(entries, entry)
		}
	}
	for _, r := range release.List(in.r, "") {
		if r.State != release.InReview && r.State != release.Scheduled && r.State != release.Live || !in.seesRelease(r) {
			continue
		}
		start, end := in.calendarOf(r)
		add(api.ReleaseStart, r.Name, start)
		add(api.ReleaseEnd, r.Name, end)
	}
	for path, request := range gate.ScheduledRequests(in.r) {
		entry := api.CalendarEntry{Time: request.Schedule.Due, Action: api.Publish, Path: path, Instance: formatID(request.ID), By: request.By, Note: request.Model}
		if request.Stage == gate.Withdrawing {
			entry.Action = api.Withdraw
		}
		if instance := engine.Get(in.r, request.ID); instance != nil {
			if _, failed := instance.Problem(); failed {
				entry.Note = "has failed; " + entry.Note
			}
		}
		add(api.Schedule, entry.Instance, entry)
	}
	for deferral := range gate.DueDeferrals.All(in.r) {
		by := deferral.Grounds.Origin.Requester.User
		onTime := api.CalendarEntry{Time: deferral.Schedule.Due, Action: api.Publish, Path: deferral.Path, By: by}
		if deferral.HasLapsed(in.r) {
			onTime.Note = cannotGoLive
		}
		add(api.OnTime, deferral.Path, onTime)
		offTime := deferral.ListedOffTime(in.r)
		add(api.OffTime, deferral.Path, api.CalendarEntry{Time: offTime, Action: api.Withdraw, Path: deferral.Path, By: by, Note: "once it is live"})
	}
	for publication := range live.Expiring.All(in.r) {
		add(api.OffTime, publication.Path, api.CalendarEntry{Time: publication.OffTime, Action: api.Withdraw, Path: publication.Path, By: publication.By})
	}
	slices.SortStableFunc(entries, func(a, b api.CalendarEntry) int { return a.Time.Compare(b.Time) })
	return entries, nil
}

const cannotGoLive = "cannot go live as things stand"

// calendarOf returns a release's start and end. Either has no time if it is not to come.
func (in *view) calendarOf(r *release.Release) (start, end api.CalendarEntry) {
	drawing := r.Drawing(in.r)
	summary := in.summariseRelease(r, &drawing.Manifest)
	start = api.CalendarEntry{Action: api.Publish, Release: r.Name, Instance: summary.Instance, By: r.Origin.Requester.User, Note: summary.Size()}
	end = start
	end.Time, end.Action, end.Note = r.Until, api.Withdraw, "it ends, and what it replaced comes back"
	if summary.Publishes == 0 {
		start.Action, end.Action = api.Withdraw, api.Publish
	}
	switch {
	case r.State == release.Live:
		return start, end
	case r.State == release.InReview:
		start.Note = "if it is approved; " + start.Note
	case slices.ContainsFunc(r.Conflicts(in.r, drawing, in.now), func(c release.Conflict) bool { return c.Blocks }):
		start.Note = cannotGoLive
	}
	start.Time = r.Time()
	return start, end
}

func (c *call) moveCalendarEntry(request api.CalendarRequest) (api.None, error) {
	at, err := read(c, func(in *view) (time.Time, error) { return in.readFuture(request.At) })
	if err != nil {
		return api.None{}, err
	}
	switch kind, key := splitCalendarID(request.ID); kind {
	case api.ReleaseStart:
		_, err = c.rescheduleRelease(api.RescheduleRequest{Name: key, At: request.At})
	case api.ReleaseEnd:
		_, err = c.rescheduleRelease(api.RescheduleRequest{Name: key, Until: request.At})
	default:
		err = c.retime(request.ID, at)
	}
	return api.None{}, err
}

func (c *call) cancelCalendarEntry(request api.CalendarRequest) (_ api.None, err error) {
	switch kind, key := splitCalendarID(request.ID); kind {
	case api.ReleaseStart:
		_, err = c.cancelRelease(api.ReleaseRequest{Name: key})
	case api.ReleaseEnd:
		_, err = c.rescheduleRelease(api.RescheduleRequest{Name: key, Until: api.Never})
	default:
		err = c.retime(request.ID, time.Time{})
	}
	return api.None{}, err
}

func splitCalendarID(id string) (api.CalendarKind, string) {
	kind, key, _ := strings.Cut(id, ":")
	return api.CalendarKind(kind), key
}

// retime moves a page's entry to a time, or with the zero time cancels it.
func (c *call) retime(id string, at time.Time) error {
	absent := fault.NotFound.New("the calendar has no entry %.200q; `wftui calendar` lists them", id)
	kind, key := splitCalendarID(id)
	detail := "cancelled"
	if !at.IsZero() {
		detail = "to " + at.Format(time.RFC3339)
	}
	_, err := write(c, func(change *engine.Change) (api.None, error) {
		c.audit(change, id, detail)
		if kind == api.Schedule {
			return api.None{}, c.retimeSchedule(change, key, at, absent)
		}
		path, err := content.CleanPath(key)
		if err != nil || kind != api.OnTime && kind != api.OffTime || !c.user.Can(access.Read, path) {
			return api.None{}, absent
		}
		if err := c.user.Need(access.Publish, path); err != nil {
			return api.None{}, err
		}
		if kind == api.OnTime {
			return api.None{}, change.Gate().SetOnTime(path, at)
		}
		return api.None{}, change.Gate().SetOffTime(path, at)
	})
	if err != nil {
		return err
	}
	return c.settle(false)
}

func (c *call) retimeSchedule(change *engine.Change, id string, at time.Time, absent error) error {
	in := c.over(change.Tx)
	instance, err := in.findInstance(id)
	if err != nil {
		return absent
	}
	path, _ := content.Split(instance.Payload)
	if stage := gate.RequestAt(change.Tx, path, instance.ID).Stage; stage != gate.Publishing && stage != gate.Withdrawing {
		return absent
	}
	mayTerminate := at.IsZero() && in.checkControl(api.ActionTerminate, instance) == nil
	if err := cmp.Or(c.user.Need(access.Publish, path), c.user.Need(access.Publish, cmp.Or(instance.Address, path))); err != nil && !mayTerminate {
		return err
	}
	if at.IsZero() {
		return change.Terminate(instance.ID, c.by, "cancelled in the calendar by "+c.by.User)
	}
	return change.Reschedule(instance.ID, c.by, at)
}
