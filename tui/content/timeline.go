package content

import (
	"path"
	"slices"
	"strconv"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/tui/draw"
	"github.com/wftui/wftui/tui/flowview"
	"github.com/wftui/wftui/tui/preview"
	"github.com/wftui/wftui/tui/ui"
	"github.com/wftui/wftui/tui/widget"
)

// timeline lists a page's revisions, newest first.
type timeline struct {
	*widget.Browser[revision, comparison]
	session *ui.Session
	path    string
	leave   func()
}

// revision is a row of the timeline.
type revision struct {
	api.Version
	number  int    // from 1 for the oldest, since revisions with the same content share a name
	earlier string // the name of the revision before it, or ""
}

// comparison is a revision, and how it differs from the one before.
type comparison struct {
	revision
	diff api.Diff
}

// short is enough of a revision's name for any command.
func short(name string) string { return name[:min(len(name), 8)] }

func newTimeline(l *layers, node string) *timeline {
	session := l.tree.session
	t := &timeline{session: session, path: node, leave: l.pop}
	t.Browser = widget.NewBrowser(session, widget.Rows[revision]{
		Title: path.Base(node) + " › History", Noun: "revision", Empty: "It has no revision. Press esc to go back.",
		Search: "who, what or which revision", Marks: true,
		ID:   func(r revision) string { return strconv.Itoa(r.number) },
		Copy: func(r revision) string { return r.Revision },
		Fetch: func(search string, _ api.Paging) ui.Job[api.Page[revision]] {
			all := ui.Map(ui.Call(api.ListVersions, api.NodeRequest{Path: node}), numbered)
			return widget.Whole(all, search, func(r revision) string { return r.By + " " + r.Summary() + " " + r.Label + " " + r.Revision })
		},
		Columns: []widget.Column[revision]{
			{Title: "Revision", Width: 8, Drop: 2, Cell: func(r revision) draw.Line { return draw.Faint(short(r.Revision)) }},
			{Title: "Change", Width: 18, Grow: 3, Cell: change},
			{Title: "By", Width: 10, Grow: 1, Cell: func(r revision) draw.Line { return draw.Plain(r.By) }},
			{Title: "Live", Width: 8, Cell: liveness},
			{Title: "Age", Width: 4, Right: true, Cell: func(r revision) draw.Line { return draw.Faint(session.Age(r.Time)) }},
		},
	}, widget.Details[revision, comparison]{
		Load: t.load,
		Header: func(c comparison, width int) draw.Block {
			return draw.Block{draw.Spread(draw.Dotted(draw.Strong(c.By), flowview.Moment(c.Time)), liveness(c.revision), width)}
		},
		Tabs: []widget.Tab[comparison]{{Title: "Changes", Draw: t.changes}, {Title: "Details", Draw: aboutRevision}},
	})
	return t
}

func numbered(versions []api.Version) []revision {
	rows, earlier := make([]revision, len(versions)), ""
	for i, version := range slices.Backward(versions) {
		rows[i] = revision{Version: version, number: len(versions) - i, earlier: earlier}
		if version.Action != "" { // a version with parts is no step in the page's own history
			earlier = version.Revision
		}
	}
	return rows
}

func change(r revision) draw.Line {
	if r.Live && r.Label == "published" { // which has a column of its own
		return draw.Plain(r.Summary())
	}
	return draw.Dotted(draw.Plain(r.Summary()), draw.Faint(r.Label))
}

func liveness(r revision) draw.Line {
	switch {
	case r.Live:
		return draw.Good("✓ live")
	case r.WasLive:
		return draw.Faint("was live")
	default:
		return nil
	}
}

func (t *timeline) load(r revision) ui.Job[comparison] {
	if r.earlier == "" || r.earlier == r.Revision {
		return widget.Itself(comparison{revision: r})
	}
	return ui.Map(t.diff(r.earlier, r.Revision), func(diff api.Diff) comparison { return comparison{r, diff} })
}

func (t *timeline) diff(from, to string) ui.Job[api.Diff] {
	return ui.Call(api.DiffContent, api.DiffRequest{Path: t.path, From: from, To: to})
}

func (t *timeline) changes(c comparison, width int) draw.Block {
	if c.earlier == "" {
		return draw.Faint("This is the oldest revision; c compares it with the present one").Wrap(width)
	}
	return t.drawDiff(c.diff, width).Or("Its content is that of the revision before")
}

func (t *timeline) drawDiff(diff api.Diff, width int) draw.Block {
	return draw.Paragraphs(
		draw.Section("Text", preview.Words(t.session.Theme(), diff.Words, width), width),
		draw.Section("Every difference", preview.Differences(t.session.Theme(), diff.Differences, width), width))
}

func aboutRevision(c comparison, width int) draw.Block {
	return draw.Facts(width,
		draw.Fact{Label: "Revision", Value: draw.Plain(c.Revision)},
		draw.Fact{Label: "Change", Value: draw.Plain(c.Summary())},
		draw.Fact{Label: "Label", Value: draw.Plain(c.Label)},
		draw.Fact{Label: "Through", Value: draw.Plain(c.Actor)},
		draw.Fact{Label: "Credited to", Value: draw.Plain(c.Credited)})
}

func (t *timeline) Actions() []ui.Action {
	actions := []ui.Action{
		t.OnTargets(ui.Action{Keys: "c", Name: "compare", Help: "Compare the two marked revisions, or one with the present", Footer: true}, nil, t.compare),
		t.OnRow(ui.Action{Keys: "r", Name: "restore", Help: "Make this revision the present one, as a new edit", Footer: true}, nil, func(r revision) {
			confirmRestore(t.session, api.RestoreContentRequest{Path: t.path, Revision: r.Revision}, "to revision "+short(r.Revision))
		}),
		t.Link(ui.Action{Keys: "b", Name: "open run", Help: "Open the bulk run that wrote it"}, ui.Bulk, func(r revision) string { return r.Run }),
		t.Link(ui.Action{Keys: "i", Name: "open instance", Help: "Open the instance that wrote it"}, ui.Instances, func(r revision) string { return r.Instance }),
	}
	if len(t.Marked()) == 0 && t.SearchText() == "" {
		actions = append(actions, ui.Action{Keys: "esc", Name: "back", Footer: true, Common: true, Run: t.leave})
	}
	return append(actions, t.Browser.Actions()...)
}

func (t *timeline) compare(chosen []revision) {
	if len(chosen) > 2 {
		t.session.Warn("Mark two revisions to compare, or none")
		return
	}
	slices.SortFunc(chosen, func(a, b revision) int { return a.number - b.number })
	to := ""
	if len(chosen) == 2 {
		to = chosen[1].Revision
	}
	ui.Do(t.session, t.diff(chosen[0].Revision, to), func(diff api.Diff) {
		widget.Tell(t.session, "From "+short(diff.From)+" to "+short(diff.To), func(width int) draw.Block {
			return t.drawDiff(diff, width).Or("They are the same")
		})
	})
}
