package content

import (
	"fmt"
	"path"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/tui/draw"
	"github.com/wftui/wftui/tui/flowview"
	"github.com/wftui/wftui/tui/ui"
	"github.com/wftui/wftui/tui/widget"
)

// deleted lists what has been deleted below a folder.
type deleted struct {
	*widget.Browser[api.Deletion, api.Deletion]
	session *ui.Session
	layers  *layers
}

func newDeleted(l *layers, folder string) *deleted {
	session := l.tree.session
	return &deleted{session: session, layers: l, Browser: widget.NewBrowser(session, widget.Rows[api.Deletion]{
		Title: path.Base(folder) + " › Deleted", Noun: "deletion", Empty: "Nothing that you may read has been deleted here. Press esc to go back.",
		ID:   deletionID,
		Copy: func(d api.Deletion) string { return d.Path },
		Fetch: func(_ string, paging api.Paging) ui.Job[api.Page[api.Deletion]] {
			return ui.Call(api.ListDeleted, api.ListDeletedRequest{Path: folder, Paging: paging})
		},
		Columns: []widget.Column[api.Deletion]{
			{Title: "Path", Width: 24, Grow: 3, Path: true, Cell: func(d api.Deletion) draw.Line { return draw.Plain(d.Path) }},
			{Title: "Title", Width: 14, Grow: 2, Drop: 1, Cell: func(d api.Deletion) draw.Line { return draw.Plain(d.Title) }},
			{Title: "By", Width: 10, Cell: func(d api.Deletion) draw.Line { return draw.Plain(d.By) }},
			{Title: "Age", Width: 4, Right: true, Cell: func(d api.Deletion) draw.Line { return draw.Faint(session.Age(d.Time)) }},
		},
	}, widget.Details[api.Deletion, api.Deletion]{
		Load: widget.Itself[api.Deletion], Tabs: []widget.Tab[api.Deletion]{{Title: "Details", Draw: aboutDeletion}},
	})}
}

func deletionID(d api.Deletion) string { return fmt.Sprint(d.Time.UnixMilli(), d.Revision, d.Path) }

func aboutDeletion(d api.Deletion, width int) draw.Block {
	var public draw.Line
	if d.Live {
		public = draw.Warn("! still published")
	}
	return draw.Facts(width,
		draw.Fact{Label: "Path", Value: draw.Strong(d.Path)},
		draw.Fact{Label: "Title", Value: draw.Plain(d.Title)},
		draw.Fact{Label: "Type", Value: draw.Plain(d.Type)},
		draw.Fact{Label: "Deleted", Value: draw.Dotted(flowview.Moment(d.Time), draw.Plain(d.By))},
		draw.Fact{Label: "In public", Value: public})
}

func (d *deleted) Actions() []ui.Action {
	return append([]ui.Action{
		d.OnRow(ui.Action{Keys: "r", Name: "restore", Help: "Bring it back, with all that was deleted with it", Footer: true}, d.isTaken, func(row api.Deletion) {
			confirmRestore(d.session, api.RestoreContentRequest{Path: row.Path}, "")
		}),
		d.OnRow(ui.Action{Keys: "v", Name: "history", Help: "List its revisions", Footer: true}, nil, func(row api.Deletion) {
			d.layers.push(newTimeline(d.layers, row.Path))
		}),
		d.OnRow(ui.Action{Keys: "X", Name: "erase", Help: "Remove its revisions and binaries for good", Footer: true, Admin: true}, nil, d.confirmErasure),
		{Keys: "esc", Name: "back", Footer: true, Common: true, Run: d.layers.pop},
	}, d.Browser.Actions()...)
}

// isTaken refuses all but the latest deletion from a path, which is the one that a restore brings back.
func (d *deleted) isTaken(row api.Deletion) string {
	for _, later := range d.Loaded() {
		if later.Path == row.Path && later.Time.After(row.Time) {
			return "another node was deleted from that path later; v lists the revisions of both"
		}
	}
	return ""
}

func (d *deleted) confirmErasure(row api.Deletion) {
	ui.Do(d.session, ui.Call(api.EraseContent, api.EraseRequest{Path: row.Path, DryRun: true}), func(plan api.Erasure) {
		detail := "Every revision and binary of " + text.Count(plan.Documents, "document") + " goes for good. Earlier backups still hold them."
		widget.Confirm(d.session, widget.Question{Verb: "erase", Target: plan.Path, Detail: detail}, func() {
			ui.Do(d.session, ui.Call(api.EraseContent, api.EraseRequest{Path: row.Path}), func(done api.Erasure) {
				d.Remove(deletionID(row))
				d.session.Conclude("Erased "+done.Path, done.Warnings)
			})
		})
	})
}
