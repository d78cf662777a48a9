package overview

import (
	"context"
	"time"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/tui/draw"
	"github.com/wftui/wftui/tui/ui"
	"github.com/wftui/wftui/tui/widget"
)

// healthInterval is how often the visible list is fetched. It has to ask, since no commit announces
// a stalled store, a full disk or a due time that has passed.
const healthInterval = 3 * time.Second

// health lists what needs an administrator, above what is well.
type health struct {
	*widget.List[finding]
	session *ui.Session
	waiting bool // for the next fetch
}

func newHealth(session *ui.Session) *health {
	return &health{session: session, List: widget.NewList(session, widget.Rows[finding]{
		Title: "Health", Noun: "finding", Order: func() string { return "worst first" },
		ID:    func(f finding) string { return f.area + " " + f.key },
		Copy:  func(f finding) string { return f.text },
		Fetch: func(string, api.Paging) ui.Job[api.Page[finding]] { return examine },
		Columns: []widget.Column[finding]{
			{Title: "Area", Width: 10, Cell: finding.label},
			{Title: "Finding", Width: 20, Grow: 1, Cell: finding.line},
		},
	})}
}

func examine(ctx context.Context, client api.Client) (page api.Page[finding], err error) {
	var v vitals
	if v.status, err = api.GetStatus.Call(ctx, client, api.None{}); err != nil {
		return page, err
	}
	if v.failures, err = api.ListFailures.Call(ctx, client, api.FailuresRequest{}); err != nil {
		return page, err
	}
	if v.plugins, err = api.ListPlugins.Call(ctx, client, api.ListPluginsRequest{All: true}); err != nil {
		return page, err
	}
	v.overdue, err = api.Inbox.Call(ctx, client, api.InboxRequest{All: true, Overdue: true, Sort: "due", Paging: api.Paging{Limit: 1, Count: true}})
	return api.Page[finding]{Items: v.findings()}, err
}

// View also sets the next fetch, so that a list which nobody looks at costs nothing.
func (h *health) View(width, height int) draw.Block {
	if !h.waiting {
		h.waiting = true
		h.session.After(healthInterval, func() {
			h.waiting = false
			h.Refresh()
		})
	}
	return h.List.View(width, height)
}

func (h *health) Actions() []ui.Action {
	return append([]ui.Action{
		h.OnRow(ui.Action{Keys: "enter", Name: "explain", Help: "Show the whole finding, and what to do", Footer: true}, nil, h.explain),
		h.OnRow(ui.Action{Keys: "o", Name: "open", Help: "Go to the screen that deals with it", Footer: true}, h.whyNotOpen, func(f finding) {
			h.session.Open(f.place.Screen, f.place.ID)
		}),
	}, h.List.Actions()...)
}

func (h *health) whyNotOpen(f finding) string {
	if !h.session.Has(f.place.Screen) {
		return "no screen says more about this"
	}
	return ""
}

func (h *health) explain(f finding) {
	widget.Tell(h.session, f.area, func(width int) draw.Block {
		return draw.Paragraphs(f.line().Wrap(width), draw.Faint(f.remedy).Wrap(width))
	})
}
