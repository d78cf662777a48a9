package service

import (
	"iter"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/publishing/gate"
	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/publishing/release"
	"github.com/wftui/wftui/core/publishing/review"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/workflow/engine"
)

func (in *view) listReleases(request api.ListReleasesRequest) (api.Page[api.Release], error) {
	list := func(after string) iter.Seq2[string, *release.Release] { return release.List(in.r, after) }
	wanted := func(r *release.Release) bool {
		words := strings.ToLower(r.Name + " " + r.Owner + " " + string(r.State) + " " + r.State.Words())
		return strings.Contains(words, strings.ToLower(request.Search)) && in.seesRelease(r)
	}
	return pageOf(request.Paging, where(list, wanted), nil, func(r *release.Release) api.Release {
		drawn := &r.Drawing(in.r).Manifest
		if request.Brief {
			return api.Release{ReleaseSummary: in.summariseRelease(r, drawn), Entries: []api.ManifestEntry{}}
		}
		return in.presentRelease(r, drawn)
	})
}

func (in *view) showRelease(request api.ReleaseRequest) (api.Release, error) {
	r, err := in.findRelease(request.Name)
	if err != nil {
		return api.Release{}, err
	}
	drawing, err := r.Draw(in.r)
	if err != nil {
		return api.Release{}, err
	}
	shown := in.detailRelease(r, drawing)
	shown.Conflicts = in.presentConflicts(r, drawing)
	return shown, nil
}

// shownRelease answers a request that has changed a release, which the caller has been allowed to.
func (c *call) shownRelease(name string) (api.Release, error) {
	if err := c.settle(false); err != nil {
		return api.Release{}, err
	}
	return read(c, func(in *view) (api.Release, error) {
		r := release.Get(in.r, name)
		shown := in.detailRelease(r, r.Drawing(in.r))
		shown.Conflicts = in.presentConflicts(r, r.Drawing(in.r))
		shown.Undelivered = in.undeliveredOfRelease(r)
		return shown, nil
	})
}

func (in *view) detailRelease(r *release.Release, drawing *release.Drawing) api.Release {
	shown := in.presentRelease(r, &drawing.Manifest)
	viewed := in.viewedIn(r)
	byPath := map[string]bool{}
	for _, entry := range drawing.Manifest.Entries {
		if viewed(entry) {
			byPath[entry.Path] = true
		}
	}
	for i := range shown.Entries {
		shown.Entries[i].Viewed = byPath[shown.Entries[i].Path]
	}
	shown.Actions = api.Permits{}
	for _, action := range releaseActions {
		shown.Actions[action] = permitOf(in.checkReleaseAction(action, r))
	}
	return shown
}

func (in *view) summariseRelease(r *release.Release, drawn *manifest.Manifest) api.ReleaseSummary {
	summary := api.ReleaseSummary{
		Name: r.Name, State: api.ReleaseState(r.State), Owner: r.Owner, Created: r.Created, Model: r.Model(), Problem: r.Problem,
		At: optionalTime(r.Time()), Until: optionalTime(r.Until), WentLive: optionalTime(r.WentLive), Finished: optionalTime(r.Finished),
	}
	if r.Problem != "" && r.Need(in.r, in.user, access.Read) != nil && !in.reviewsRelease(r) {
		summary.Problem = "there is one, which is shown to those who may read all of the release"
	}
	if r.Origin.Request != 0 {
		summary.Instance = formatID(r.Origin.Request)
	}
	if r.Grounds != nil {
		summary.Approvers = review.Names(r.Grounds.Approvers)
	}
	for _, entry := range drawn.Entries {
		if entry.Action == manifest.Publish {
			summary.Publishes++
		} else {
			summary.Withdraws++
		}
	}
	return summary
}

func (in *view) presentRelease(r *release.Release, drawn *manifest.Manifest) api.Release {
	reads := in.readerOf(r)
	shown := api.Release{
		ReleaseSummary: in.summariseRelease(r, drawn), Entries: make([]api.ManifestEntry, 0, len(drawn.Entries)),
		LeftOut: presentOmissions(drawn.LeftOut, reads),
	}
	showUndo(&shown, r.Undone(in.r), reads)
	for _, entry := range inReadingOrder(drawn) {
		if entry.With != "" && !reads(entry.With) {
			entry.With = ""
		}
		if reads(entry.Path) {
			shown.Entries = append(shown.Entries, presentEntry(entry))
		}
	}
	return shown
}

func showUndo(shown *api.Release, undo *gate.Undo, reads func(path string) bool) {
	shown.LeftAlone, shown.Breaks = presentOmissions(undo.Manifest.LeftOut, reads), presentBreaks(undo.Breaks, reads)
}

func presentBreaks(breaks []gate.Breakage, reads func(path string) bool) (shown []api.Breakage) {
	for _, breakage := range breaks {
		if len(shown) < api.MaxListed && (reads(breakage.Page) || reads(breakage.Missing)) { // the other is or was public
			shown = append(shown, api.Breakage(breakage))
		}
	}
	return shown
}

// inReadingOrder returns a release's entries with the withdrawals last.
func inReadingOrder(m *manifest.Manifest) []manifest.Entry {
	first := slices.IndexFunc(m.Entries, func(e manifest.Entry) bool { return e.Action == manifest.Publish })
	return slices.Concat(m.Entries[max(first, 0):], m.Entries[:max(first, 0)])
}

func presentEntry(entry manifest.Entry) api.ManifestEntry {
	return api.ManifestEntry{
		Path: entry.Path, Action: api.PublicAction(entry.Action), Reason: string(entry.Reason), With: entry.With,
		Revision: entry.Revision, Live: entry.Live, Unchanged: entry.Unchanged, OnTime: optionalTime(entry.OnTime), OffTime: optionalTime(entry.OffTime),
	}
}

func presentOmissions(omissions []manifest.Omission, reads func(path string) bool) (shown []api.Omission) {
	for _, omission := range omissions {
		if reads(omission.Path) {
			shown = append(shown, api.Omission{Path: omission.Path, Reason: omission.Why})
		}
	}
	return shown
}

// presentConflicts lists those that block the release first.
func (in *view) presentConflicts(r *release.Release, drawing *release.Drawing) (shown []api.ReleaseConflict) {
	reads := in.readerOf(r)
	for _, conflict := range r.Conflicts(in.r, drawing, in.now) {
		if reads(conflict.Path) {
			shown = append(shown, api.ReleaseConflict(conflict))
		}
	}
	return shown
}

// showReleaseEntry also notes what the caller has been shown, since only that can be marked as viewed.
func (c *call) showReleaseEntry(request api.ReleaseEntryRequest) (api.ManifestEntry, error) {
	var note func(*engine.Change)
	shown, err := read(c, func(in *view) (api.ManifestEntry, error) {
		r, err := in.findRelease(request.Name)
		if err != nil {
			return api.ManifestEntry{}, err
		}
		entry, shown, err := in.describeEntry(r, request.Path)
		if err == nil && r.IsNewTo(in.r, c.user.Name, *entry) {
			note = func(change *engine.Change) { r.NoteShown(change.Tx, c.user.Name, *entry) }
		}
		return shown, err
	})
	if err != nil || note == nil {
		return shown, err
	}
	err = c.engine.Do(c.ctx, c.work, func(change *engine.Change) error {
		note(change)
		return nil
	})
	if err != nil { // say on a full disk. Reading goes on
		c.Logger.Warn("what a release has shown could not be noted", "release", request.Name, "error", err)
	}
	return shown, nil
}

func (in *view) describeEntry(r *release.Release, path string) (entry *manifest.Entry, shown api.ManifestEntry, err error) {
	drawing := r.Drawing(in.r)
	if r.State == release.Draft { // in a review, it is the entry that the task has listed
		if drawing, err = r.Draw(in.r); err != nil {
			return nil, shown, err
		}
	}
	if entry, err = in.findEntry(r, drawing, path); err != nil {
		return nil, shown, err
	}
	shown = presentEntry(*entry)
	if described, found := in.describeEntries(r, &drawing.Manifest, []manifest.Entry{*entry})[entry.Path]; found {
		shown = described
	}
	shown.Viewed = in.viewedIn(r)(*entry)
	return entry, shown, nil
}

func (in *view) findEntry(r *release.Release, drawing *release.Drawing, path string) (*manifest.Entry, error) {
	path, _ = content.Split(strings.TrimSuffix(path, "/"))
	if entry := drawing.Entry(path); entry != nil && in.readerOf(r)(path) {
		return entry, nil
	}
	return nil, fault.NotFound.New("the release %s has no entry %.200q", r.Name, path)
}

// describeEntries returns some of a release's entries with their changes, by path.
func (in *view) describeEntries(r *release.Release, whole *manifest.Manifest, entries []manifest.Entry) map[string]api.ManifestEntry {
	replaced := map[string]bool{}
	for _, entry := range whole.Entries {
		replaced[entry.Path] = entry.Action == manifest.Withdraw || !entry.Unchanged
	}
	changes := gate.Describe(in.r, &manifest.Manifest{Entries: entries}, in.now)
	if !r.WentLive.IsZero() {
		changes = gate.DescribeLogged(in.r, entries, r.FirstRow, r.LastRow)
	}
	described := map[string]api.ManifestEntry{}
	for _, entry := range in.presentChanges(changes) {
		entry.UsedBy = slices.DeleteFunc(entry.UsedBy, func(user string) bool { return replaced[user] })
		described[entry.Path] = entry
	}
	return described
}
