package widget

import (
	"slices"

	"github.com/wftui/wftui/tui/draw"
	"github.com/wftui/wftui/tui/ui"
)

const (
	sideBySideWidth = 130 // the least at which the details stand beside the list
	stackedHeight   = 16  // the least at which they stand below it
	roomyHeight     = 32  // the least at which both have room enough, one above the other
	narrowestPane   = 64  // beside the list
)

// Browser is a Screen of a list and the details of its cursor's row. A screen embeds it, and puts
// its own actions before the browser's.
type Browser[R, D any] struct {
	*List[R]
	pane   pane[R, D]
	zoomed bool
}

// NewBrowser returns a browser that has fetched nothing yet.
func NewBrowser[R, D any](s *ui.Session, rows Rows[R], details Details[R, D]) *Browser[R, D] {
	b := &Browser[R, D]{List: NewList(s, rows), pane: pane[R, D]{Details: details, session: s}}
	b.moved = b.follow
	return b
}

// Detail returns the details on screen, once they have arrived.
func (b *Browser[R, D]) Detail() (detail D, ok bool) {
	return b.pane.detail, b.pane.loaded && b.pane.err == nil
}

// ShowTab turns to the tab with a title.
func (b *Browser[R, D]) ShowTab(title string) {
	b.pane.showTab(max(0, slices.IndexFunc(b.pane.Tabs, func(tab Tab[D]) bool { return tab.Title == title })))
}

// follow loads the details when the cursor is on another row, and again when rows have arrived.
func (b *Browser[R, D]) follow(refetched bool) {
	switch row, ok := b.shown(); {
	case !ok:
		b.pane.clear()
		b.zoomed = false
	case b.ID(row) != b.pane.id:
		b.pane.clear()
		b.pane.load(b.ID(row), row)
	case refetched:
		b.pane.loader.WhenIdle(b.reload)
	}
}

func (b *Browser[R, D]) reload() {
	if row, ok := b.shown(); ok {
		b.pane.load(b.ID(row), row)
	}
}

// Actions lists the keys of the list and of the details.
func (b *Browser[R, D]) Actions() []ui.Action {
	p := &b.pane
	var zoomed []ui.Action
	if b.zoomed && !b.gone {
		zoomed = p.actions()
	}
	if b.zoomed {
		zoomed = append(zoomed, ui.Action{Keys: "esc", Name: "back", Footer: true, Run: func() { b.zoomed = false }})
	}
	return common(slices.Concat(zoomed, b.List.Actions(), []ui.Action{
		{Keys: "]", Name: "next tab", Help: "Show the next tab of the details", Run: func() { p.showTab(p.tab + 1) }},
		{Keys: "[", Name: "previous tab", Help: "Show the previous tab", Run: func() { p.showTab(p.tab - 1) }},
		{Keys: "J ctrl+d", Name: "scroll down", Help: "Scroll the details down", Run: func() { p.scroll(max(1, p.visible/2)) }},
		{Keys: "K ctrl+u", Name: "scroll up", Help: "Scroll the details up", Run: func() { p.scroll(-max(1, p.visible/2)) }},
		{Keys: "z enter", Name: "zoom", Help: "Give the details the whole screen, or go back", Run: func() { b.zoomed = !b.zoomed && len(b.rows) > 0 }},
	}))
}

// View puts the details beside the list, below it, or behind a key, as room allows. A list that
// would cut its cells beside them takes the whole width.
func (b *Browser[R, D]) View(width, height int) draw.Block {
	wanted, widest := b.wantedWidth(), width-narrowestPane
	switch {
	case b.zoomed:
		return b.pane.view(draw.Frame{Focus: true, Status: b.status()}, width, height)
	case len(b.rows) == 0:
		return b.List.View(width, height)
	case width >= sideBySideWidth && (wanted <= widest || height < roomyHeight):
		left := min(max(wanted, width/2), widest)
		return draw.Beside(b.List.View(left, height), b.pane.view(draw.Frame{}, width-left, height))
	case height >= stackedHeight:
		top := height * 2 / 5
		return draw.Stack(b.List.View(width, top), b.pane.view(draw.Frame{}, width, height-top))
	default:
		return b.List.View(width, height)
	}
}
