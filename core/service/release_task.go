package service

import (
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/publishing/gate"
	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/publishing/release"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/core/workflow/model"
)

// describedInTask bounds the publications whose changes come with a release's task, and the withdrawals whose users do.
const describedInTask = 100

// refreshReleasesOf brings the release that a task of the caller's is about, or one that they oversee, up to date with its pages.
func (c *call) refreshReleasesOf(taskID string) error {
	name, err := read(c, func(in *view) (string, error) {
		if len(gate.Claims(in.r)) == 0 {
			return "", nil
		}
		if task, absent := in.findVisibleTask(taskID); absent == nil {
			return model.ReleaseOf(task.Instance.Payload), nil
		}
		return "", nil
	})
	if err != nil || name == "" {
		return err
	}
	return c.engine.RefreshRelease(c.ctx, name)
}

// showReleaseTask is showManifest for a release. It lists every entry, and describes the first that are new to the caller.
func (in *view) showReleaseTask(detail *api.TaskDetail, task *engine.Review, r *release.Release) {
	m, viewed := task.Manifest, in.viewedIn(r)
	described := in.describeEntries(r, m, firstUnread(m, viewed))
	for _, entry := range inReadingOrder(m) {
		shown, found := described[entry.Path]
		if !found {
			shown = presentEntry(entry)
		}
		shown.Viewed = viewed(entry)
		detail.Manifest = append(detail.Manifest, shown)
	}
	detail.Concerns = append(detail.Concerns, in.concernsOf(m, task.Request.ID())...)
	detail.Release, detail.ThenWithdraws = new(in.summariseRelease(r, m)), m.ThenWithdraws
	detail.LeftOut = presentOmissions(m.LeftOut, func(string) bool { return true })
}

// firstUnread returns the entries that a task describes to someone who has viewed some.
func firstUnread(m *manifest.Manifest, viewed func(manifest.Entry) bool) (unread []manifest.Entry) {
	counts := map[manifest.Action]int{}
	for _, entry := range inReadingOrder(m) {
		if !entry.Unchanged && !viewed(entry) && counts[entry.Action] < describedInTask {
			counts[entry.Action]++
			unread = append(unread, entry)
		}
	}
	return unread
}

// readBeforeDeciding returns the entries that whoever decided on a manifest, which may be nil, had no more to
// read of: those without changes, and the first others, which their task described unless they had viewed them.
func readBeforeDeciding(m *manifest.Manifest) []manifest.Entry {
	if m == nil {
		return nil
	}
	entries := firstUnread(m, func(manifest.Entry) bool { return false })
	for _, entry := range m.Entries {
		if entry.Unchanged {
			entries = append(entries, entry)
		}
	}
	return entries
}

// viewedIn returns a test of whether the caller has read one of a release's entries as it is.
func (in *view) viewedIn(r *release.Release) func(manifest.Entry) bool {
	var last flow.Entry
	for _, instance := range engine.Lineage(in.r, r.Origin.Request) {
		for _, entry := range engine.History(in.r, instance) {
			decided := entry.Kind == flow.StepCompleted || entry.Kind == flow.TaskApproved
			if decided && entry.By.User == in.user.Name && entry.Revision != "" && !entry.Time.Before(last.Time) {
				last = entry
			}
		}
	}
	return r.Viewed(in.r, in.user.Name, readBeforeDeciding(gate.Kept(in.r, r.Origin.Request, last.Revision)))
}

func (c *call) markViewed(request api.ViewedRequest) (api.None, error) {
	if len(request.Paths) > api.MaxPageSize {
		return api.None{}, fault.Invalid.New("mark at most %d entries at once", api.MaxPageSize)
	}
	if err := c.refreshDraft(request.Name); err != nil {
		return api.None{}, err
	}
	return write(c, func(change *engine.Change) (api.None, error) {
		in := c.over(change.Tx)
		r, err := in.findRelease(request.Name)
		if err != nil {
			return api.None{}, err
		}
		lastRead := in.lastReadOf(r)
		for _, path := range request.Paths {
			entry, err := in.findEntry(r, r.Drawing(in.r), path)
			if err != nil {
				return api.None{}, err
			}
			if !request.Viewed {
				r.MarkUnread(change.Tx, c.user.Name, entry.Path)
			} else if err := r.MarkViewed(change.Tx, c.user.Name, *entry, lastRead); err != nil {
				return api.None{}, err
			}
		}
		return api.None{}, nil
	})
}

// refreshDraft stores the manifest of a release that is a draft, whose entries are shown as they are now.
func (c *call) refreshDraft(name string) error {
	r, err := read(c, func(in *view) (*release.Release, error) { return in.findRelease(name) })
	if err != nil || r.State != release.Draft {
		return err
	}
	return c.engine.RefreshRelease(c.ctx, r.Name)
}

// lastReadOf returns the manifest that a decision of the caller's on a release would name, or nil if no task is open.
func (in *view) lastReadOf(r *release.Release) *manifest.Manifest {
	var latest gate.Reading
	for _, instance := range engine.Lineage(in.r, r.Origin.Request) {
		for token := range engine.OpenTasks(instance) {
			task := engine.Review{Task: engine.Task{Instance: instance, Token: token}, Request: in.engine.RequestOf(in.r, instance)}
			if reading := task.Reading(in.user.Name); reading.Time.After(latest.Time) {
				latest = reading
			}
		}
	}
	return gate.Kept(in.r, r.Origin.Request, latest.Revision)
}

// membersOf returns the pages that a task's release is to publish, or nil for any other payload.
func membersOf(task *engine.Review) (paths []string) {
	if !task.Instance.IsRelease() || task.Manifest == nil {
		return nil
	}
	for _, entry := range task.Manifest.Entries {
		if entry.Action == manifest.Publish && entry.Reason == manifest.Requested {
			paths = append(paths, entry.Path)
		}
	}
	return paths
}

// askRuleOfEach is askRule for a payload that may be a release, which passes if each of its members does.
func (c *call) askRuleOfEach(rule model.Check, call engine.TrialCall, members []string) api.Check {
	if model.ReleaseOf(call.Payload) == "" {
		return c.askRule(rule, call)
	}
	for _, call.Payload = range members {
		if result := c.askRule(rule, call); !result.OK {
			result.Message = call.Payload + ": " + result.Message
			return result
		}
	}
	return api.Check{Name: rule.Name, Required: rule.Required, OK: true}
}
