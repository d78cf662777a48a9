package service

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/publishing/gate"
	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/publishing/review"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/model"
)

// showManifest adds all that a request would change in public to its task.
func (in *view) showManifest(detail *api.TaskDetail, task *engine.Review) {
	m := task.Manifest
	if r := task.Request.Release(); r != nil {
		in.showReleaseTask(detail, task, r)
		return
	}
	detail.Concerns = append(detail.Concerns, in.concernsOf(m, task.Request.ID())...)
	if len(m.Deletes) > 0 {
		detail.Concerns = append(detail.Concerns, in.presentDeletion(task))
	}
	if !task.Request.ChangesPublic() {
		return
	}
	if missed := task.Request.MissedTime(task.Instance.Variables, in.now); !missed.IsZero() {
		detail.Concerns = slices.Insert(detail.Concerns, 0, api.Concern{
			Path: task.Instance.Payload, Kind: api.ConcernLate, Time: missed, Text: "has missed its time, so it will not wait once approved",
		})
	}
	if !task.Request.Effects.Has(model.Publishes | model.Withdraws) {
		detail.Concerns = append(detail.Concerns, api.Concern{
			Path: task.Instance.Payload, Kind: api.ConcernPlugin, Time: task.Instance.Started,
			Text: "may be published or withdrawn by a plugin's step of this request",
		})
	}
	m = task.Request.Forecast(m, in.now)
	detail.Manifest, detail.ThenWithdraws = in.presentChanges(gate.Describe(in.r, m, in.now)), m.ThenWithdraws
	for _, omission := range m.LeftOut {
		detail.LeftOut = append(detail.LeftOut, api.Omission{Path: omission.Path, Reason: omission.Why})
	}
}

func (c *call) presentChanges(changes iter.Seq[gate.Change]) []api.ManifestEntry {
	entries, room := []api.ManifestEntry{}, int64(maxShownBytes)
	for change := range changes {
		entry := presentEntry(change.Entry)
		entry.Authors, entry.UsedBy = review.Names(change.Authors), change.UsedBy
		if change.After != nil {
			entry.Changes = append(c.fileChanges(change.Path, change.Before, change.After, &room), presentDifferences(change.Differences())...)
		}
		if change.After != nil && change.AtOldAddress != nil {
			entry.OldAddress, entry.SinceOldAddress = change.OldAddress, differences(change.AtOldAddress, change.After)
		}
		entries = append(entries, entry)
	}
	return entries
}

// concernsOf lists what a reviewer should know of a manifest's paths, besides their changes.
func (in *view) concernsOf(m *manifest.Manifest, request uint64) (concerns []api.Concern) {
	for _, entry := range m.Entries {
		if entry.ExpiresFirst(in.now) {
			concerns = append(concerns, api.Concern{
				Path: entry.Path, Kind: api.ConcernWithdrawal, Time: entry.OffTime, Text: "comes down instead of going live, as its offTime comes first",
			})
		}
	}
	for _, concern := range gate.Concerns(in.r, m, request) {
		concerns = append(concerns, presentConcern(concern))
	}
	return concerns
}

func presentConcern(c gate.Concern) api.Concern {
	shown := api.Concern{Path: c.Path}
	switch {
	case c.Hold != nil:
		shown.Kind, shown.Instance, shown.Model, shown.By = api.ConcernReview, formatID(c.Hold.Request), c.Hold.Model, c.Hold.By
		shown.Time, shown.Comment, shown.Text = c.Hold.Time, c.Hold.Comment, c.Hold.String()
		if c.Hold.Kind == review.Refused {
			shown.Kind = api.ConcernRefusal
		}
		if c.OfOriginal {
			shown.Text = "has an original that " + shown.Text
		}
	case c.Request != nil:
		shown.Instance, shown.Model, shown.By, shown.Time = formatID(c.Request.ID), c.Request.Model, c.Request.By, c.Request.Schedule.Due
		shown.Kind, shown.Text = api.ConcernPublication, "is to be published by instance "+shown.Instance+" of "+shown.Model
		if c.Request.Stage == gate.Withdrawing {
			shown.Kind, shown.Text = api.ConcernWithdrawal, "is to be withdrawn by instance "+shown.Instance+" of "+shown.Model
		}
	case c.Claim != nil:
		shown.Kind, shown.Instance, shown.Model, shown.By, shown.Time = api.ConcernPublication, formatID(c.Claim.Request), c.Claim.Model, c.Claim.By, c.Claim.Due
		shown.Text = "is in the release " + c.Claim.Release + ", which is scheduled"
	case c.TakenBack != nil:
		shown.Kind, shown.By, shown.Time = api.ConcernTakenBack, c.TakenBack.Grounds.Origin.Requester.User, c.TakenBack.Time
		shown.Text = "was " + takingBack(c.TakenBack) + " after this was requested"
	case c.Deferral != nil:
		shown.Kind, shown.By, shown.Time = api.ConcernPublication, c.Deferral.Grounds.Origin.Requester.User, c.Deferral.Schedule.Due
		shown.Text = "has a revision that goes live at its onTime"
	default:
		shown.Kind, shown.Time, shown.Text = api.ConcernWithdrawal, c.Expiring.OffTime, "comes down at the offTime of what is live"
	}
	return shown
}

func takingBack(row *live.Row) string {
	switch origin := row.Grounds.Origin; {
	case row.Grounds.Cause != review.ByRollback:
		return "withdrawn by " + origin.Requester.User
	case origin.Release != "":
		return "taken back with the release " + origin.Release
	default:
		return "rolled back by " + origin.Requester.User
	}
}

// presentDeletion names what would be deleted with a payload, which the entries do only for what is live there.
func (in *view) presentDeletion(task *engine.Review) api.Concern {
	const listed = 20
	documents, instance := task.Manifest.Deletes, task.Instance
	var paths []string
	for _, document := range documents[:min(len(documents), listed)] {
		paths = append(paths, strings.TrimPrefix(repository.PathOf(in.r, document), content.Below(instance.Payload)))
	}
	if len(documents) > listed {
		paths = append(paths, fmt.Sprintf("and %d more", len(documents)-listed))
	}
	return api.Concern{
		Path: instance.Payload, Kind: api.ConcernDeletion, Instance: formatID(instance.ID), Model: instance.Model,
		By: instance.Initiator.User, Time: instance.Started, Text: "can be deleted with all below it: " + strings.Join(paths, ", "),
	}
}

// editsSince compares a task's manifest with one that its request has kept.
func (in *view) editsSince(task *engine.Review, revision string) []api.Difference {
	earlier := task.Request.Kept(revision)
	if earlier == nil || task.Manifest == nil || revision == task.Revision {
		return nil
	}
	document, _ := content.Split(task.Instance.Payload)
	return presentDifferences(gate.Differences(in.r, in.visiblePart(task, earlier), task.Manifest, document))
}

// visiblePart returns one of a request's manifests as the caller may see it. A task opens all of it to
// those who are to decide, and anyone else needs a grant on each entry.
func (in *view) visiblePart(task *engine.Review, m *manifest.Manifest) *manifest.Manifest {
	if m == nil || in.holds(task.Task) {
		return m
	}
	visible := m.Without(func(entry manifest.Entry) string {
		if in.user.Can(access.Read, entry.Path) {
			return ""
		}
		return "is closed to the caller"
	})
	visible.LeftOut = slices.DeleteFunc(slices.Clone(visible.LeftOut), func(o manifest.Omission) bool {
		return o.Why != manifest.Withheld && !in.user.Can(access.Read, o.Path)
	})
	return visible
}

// warnOfUsers names the live pages that use something which has been moved or deleted.
func (in *view) warnOfUsers(path string) []string {
	const listed = 10
	users := live.UsersWithin(in.r, path)
	if len(users) == 0 {
		return nil
	}
	names := strings.Join(users[:min(len(users), listed)], ", ")
	if len(users) > listed {
		names += fmt.Sprintf(" and %d more", len(users)-listed)
	}
	return []string{fmt.Sprintf("withdrawing %s will break the live pages that use it: %s", path, names)}
}
