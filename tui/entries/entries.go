// Package entries is the dialog in which a release is read entry by entry: each with its changes, and a
// mark once it has been viewed. The Inbox and the Publishing screen open it.
package entries

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/tui/draw"
	"github.com/wftui/wftui/tui/preview"
	"github.com/wftui/wftui/tui/ui"
	"github.com/wftui/wftui/tui/widget"
)

// Show opens the entries of a release above the screen.
func Show(session *ui.Session, release string) {
	d := &dialog{session: session, release: release}
	d.Browser = widget.NewBrowser(session, widget.Rows[api.ManifestEntry]{
		Title: "Release " + release, Noun: "path", Search: "path", Marks: true,
		Empty: "There is nothing left to read here. Press esc to go back, or u to list all.",
		ID:    func(e api.ManifestEntry) string { return e.Path }, Fetch: d.fetch,
		Filter: d.describeFilter, Clear: func() { d.unreadOnly = false },
		Columns: []widget.Column[api.ManifestEntry]{
			{Title: "Viewed", Width: 6, Cell: viewed},
			{Title: "Action", Width: 10, Cell: func(e api.ManifestEntry) draw.Line { return preview.Action(e.Action) }},
			{Title: "Path", Width: 24, Grow: 3, Path: true, Cell: func(e api.ManifestEntry) draw.Line { return draw.Plain(e.Path) }},
			{Title: "State", Width: 12, Drop: 1, Cell: state},
		},
	}, widget.Details[api.ManifestEntry, api.ManifestEntry]{
		Load: func(e api.ManifestEntry) ui.Job[api.ManifestEntry] {
			return ui.Call(api.ShowReleaseEntry, api.ReleaseEntryRequest{Name: release, Path: e.Path})
		},
		Tabs: []widget.Tab[api.ManifestEntry]{{Title: "Changes", Draw: func(e api.ManifestEntry, width int) draw.Block {
			return preview.Manifest(session.Theme(), []api.ManifestEntry{e}, width)
		}}},
	})
	session.Show(d)
	d.Refresh()
}

type dialog struct {
	*widget.Browser[api.ManifestEntry, api.ManifestEntry]
	session    *ui.Session
	release    string
	unreadOnly bool
}

func viewed(e api.ManifestEntry) draw.Line {
	if e.Viewed {
		return draw.Good("✓")
	}
	return draw.Faint("○")
}

func state(e api.ManifestEntry) draw.Line {
	e.With = ""
	return draw.Faint(e.Summary())
}

func (d *dialog) fetch(search string, _ api.Paging) ui.Job[api.Page[api.ManifestEntry]] {
	unreadOnly := d.unreadOnly
	all := ui.Map(ui.Call(api.ShowRelease, api.ReleaseRequest{Name: d.release}), func(r api.Release) []api.ManifestEntry {
		return slices.DeleteFunc(r.Entries, func(e api.ManifestEntry) bool { return unreadOnly && e.Viewed })
	})
	return widget.Whole(all, search, func(e api.ManifestEntry) string { return e.Path })
}

func (d *dialog) describeFilter() string {
	if d.unreadOnly {
		return "not viewed"
	}
	return ""
}

func (d *dialog) Actions() []ui.Action {
	closing := ui.Action{Keys: "q", Name: "close", Footer: true, Run: func() {
		d.session.Close(d)
		d.session.Refresh()
	}}
	browsing := d.Browser.Actions()
	zoomed := slices.ContainsFunc(browsing, func(a ui.Action) bool { return a.Keys == "esc" && a.Footer })
	if !zoomed && len(d.Marked()) == 0 && d.SearchText() == "" {
		closing.Keys = "esc q"
	}
	return append([]ui.Action{
		d.OnTargets(ui.Action{Keys: "v", Name: "viewed", Help: "Mark as viewed and go on, or clear the mark", Footer: true}, nil, d.toggleViewed),
		{Keys: "u", Name: "unread only", Help: "List only what you have not viewed, or all again", Footer: true, Run: d.toggleFilter},
		closing,
	}, browsing...)
}

func (d *dialog) toggleFilter() {
	d.unreadOnly = !d.unreadOnly
	d.Reset()
}

func (d *dialog) toggleViewed(chosen []api.ManifestEntry) {
	request := api.ViewedRequest{Name: d.release, Viewed: !chosen[0].Viewed}
	for _, entry := range chosen {
		request.Paths = append(request.Paths, entry.Path)
	}
	rows := d.Loaded()
	next := rows[min(len(rows)-1, 1+slices.IndexFunc(rows, func(e api.ManifestEntry) bool { return e.Path == chosen[len(chosen)-1].Path }))]
	ui.Do(d.session, ui.Call(api.MarkViewed, request), func(api.None) {
		d.Unmark()
		if request.Viewed && d.SearchText() == "" {
			d.Seek(next.Path)
		} else {
			d.Reset()
		}
	})
}

func (*dialog) Input(tea.Msg) {}
