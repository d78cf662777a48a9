package publishing

import (
	"cmp"
	"strings"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/tui/draw"
	"github.com/wftui/wftui/tui/entries"
	"github.com/wftui/wftui/tui/preview"
	"github.com/wftui/wftui/tui/ui"
	"github.com/wftui/wftui/tui/widget"
)

type releases struct {
	*widget.Browser[api.Release, api.Release]
	session *ui.Session
}

func showRelease(name string) ui.Job[api.Release] {
	return ui.Call(api.ShowRelease, api.ReleaseRequest{Name: name})
}

func newReleases(session *ui.Session) *releases {
	r := &releases{session: session}
	r.Browser = widget.NewBrowser(session, widget.Rows[api.Release]{
		Title: "Releases", Noun: "release", Search: "name, owner or state",
		Empty: "There is no release. Press n to begin one, or mark pages in Content and press R.",
		ID:    func(row api.Release) string { return row.Name }, One: showRelease,
		Fetch: func(search string, paging api.Paging) ui.Job[api.Page[api.Release]] {
			return ui.Call(api.ListReleases, api.ListReleasesRequest{Search: search, Brief: true, Paging: paging})
		},
		Columns: []widget.Column[api.Release]{
			{Title: "Name", Width: 18, Grow: 3, Cell: func(row api.Release) draw.Line { return draw.Plain(row.Name) }},
			{Title: "State", Width: 13, Cell: func(row api.Release) draw.Line { return preview.ReleaseState(row.ReleaseSummary) }},
			{Title: "Entries", Width: 7, Right: true, Cell: func(row api.Release) draw.Line { return draw.Faint(text.Number(row.Publishes + row.Withdraws)) }},
			{Title: "Owner", Width: 9, Drop: 2, Cell: func(row api.Release) draw.Line { return draw.Faint(row.Owner) }},
			{Title: "When", Width: 10, Drop: 1, Cell: func(row api.Release) draw.Line {
				return draw.Faint(session.When(*cmp.Or(row.Finished, row.WentLive, row.At, &row.Created)))
			}},
		},
	}, widget.Details[api.Release, api.Release]{
		Load:   func(row api.Release) ui.Job[api.Release] { return showRelease(row.Name) },
		Header: releaseHeader,
		Tabs:   []widget.Tab[api.Release]{{Title: "Entries", Draw: r.describe}},
	})
	return r
}

func releaseHeader(r api.Release, width int) draw.Block {
	header := draw.Block{draw.Spread(draw.Dotted(draw.Strong(r.Name), draw.Faint(r.Size())), preview.ReleaseState(r.ReleaseSummary), width)}
	if times := preview.ReleaseTimes(r.ReleaseSummary); len(times) > 0 {
		header = append(header, times)
	}
	return header
}

func (r *releases) describe(release api.Release, width int) draw.Block {
	const listed = 200
	var trouble draw.Block
	if release.Problem != "" {
		trouble = draw.Hang(draw.Bad("✗ "), draw.Bad(ui.Sentence(release.Problem)), width)
	}
	for _, conflict := range release.Conflicts[:min(len(release.Conflicts), listed)] {
		glyph := draw.Warn("! ")
		if conflict.Blocks {
			glyph = draw.Bad("✗ cannot go live: ")
		}
		trouble = append(trouble, draw.Join(glyph, draw.Plain(conflict.Text)).Wrap(width)...)
	}
	list := preview.Manifest(r.session.Theme(), release.Entries[:min(len(release.Entries), listed)], width).Or("It is empty; a adds pages")
	if len(release.Entries) > listed {
		list = append(list, draw.Faint("and "+text.Number(len(release.Entries)-listed)+" more; V lists them all"))
	}
	return draw.Paragraphs(trouble, draw.Section("Left alone", preview.Omissions(release.LeftAlone, width), width), list,
		draw.Section("Left out", preview.Omissions(release.LeftOut, width), width),
		draw.Facts(width,
			draw.Fact{Label: "Owner", Value: draw.Plain(release.Owner)},
			draw.Fact{Label: "Through", Value: draw.Plain(release.Model)},
			draw.Fact{Label: "Approved by", Value: draw.Plain(strings.Join(release.Approvers, ", "))}))
}

// refusal says why an action is not allowed on the release whose details are on screen.
func (r *releases) refusal(action api.Action) func(api.Release) string {
	return func(api.Release) string {
		detail, loaded := r.Detail()
		if !loaded {
			return "the release is still loading"
		}
		return ui.Refusal(detail.Actions, action)
	}
}

func (r *releases) Actions() []ui.Action {
	on := func(keys, name, help string, action api.Action, run func(api.Release)) ui.Action {
		return r.OnRow(ui.Action{Keys: keys, Name: name, Help: help, Footer: true}, r.refusal(action), run)
	}
	return append([]ui.Action{
		on("s", "submit", "Open the release's one review", api.ActionSubmitRelease, r.submit),
		on("a", "add", "Put a page, a subtree or a query's matches in", api.ActionEditRelease, r.add),
		on("d", "remove", "Take a page out", api.ActionEditRelease, r.remove),
		on("m", "reschedule", "Move its times, without another review", api.ActionRescheduleRelease, r.reschedule),
		on("R", "roll back", "Put back what it has replaced", api.ActionRollBackRelease, r.rollBack),
		on("x", "cancel", "Call it off", api.ActionCancelRelease, r.cancel),
		r.OnRow(ui.Action{Keys: "V", Name: "entries", Help: "Read it entry by entry, with the changes", Footer: true}, nil,
			func(row api.Release) { entries.Show(r.session, row.Name) }),
		{Keys: "n", Name: "new", Help: "Begin a release", Footer: true, Run: func() { r.add(api.Release{}) }},
		r.Link(ui.Action{Keys: "i", Name: "open instance", Help: "Open the release's instance"}, ui.Instances, func(row api.Release) string { return row.Instance }),
	}, r.Browser.Actions()...)
}
