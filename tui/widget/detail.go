package widget

import (
	"context"
	"slices"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/tui/draw"
	"github.com/wftui/wftui/tui/ui"
)

// Details describes the pane that says more about the cursor's row.
type Details[R, D any] struct {
	Load func(R) ui.Job[D] // Itself, if the row says it all
	Tabs []Tab[D]

	// The rest is optional.
	Header func(detail D, width int) draw.Block // stays above every tab
	// Reloaded is told when newer details replace those on screen for the same row.
	Reloaded func(before, after D)
}

// Tab is one view of the details. Draw is called again after each job, each minute and on
// Session.Redraw.
type Tab[D any] struct {
	Title string
	Draw  func(detail D, width int) draw.Block
	Flag  func(D) bool // optional; puts a dot on the tab when it deserves a look
	// Anchor, which is optional, finds the line that the tab opens at.
	Anchor func(draw.Line) bool
}

// Label is the tab's title in a strip of tabs.
func (t Tab[D]) Label(detail D, current bool) draw.Line {
	label := draw.Faint(t.Title)
	if current {
		label = draw.Accent(t.Title)
	}
	if t.Flag != nil && t.Flag(detail) {
		label = draw.Join(label, draw.Warn("•"))
	}
	return label
}

// Itself is the Load of rows that are their own details.
func Itself[R any](row R) ui.Job[R] {
	return func(context.Context, api.Client) (R, error) { return row, nil }
}

// pane shows one row's details.
type pane[R, D any] struct {
	Details[R, D]
	scroller
	session *ui.Session
	loader  ui.Loader

	id     string // of the row
	detail D
	loaded bool
	err    error
	tab    int

	placed   bool // the tab has been scrolled to its anchor
	drawnFor drawing
	drawn    draw.Block
}

// drawing is all that a tab's content depends on, so that scrolling lays nothing out again.
type drawing struct{ epoch, tab, width int }

func (p *pane[R, D]) clear() {
	var none D
	p.loader.Cancel()
	p.id, p.detail, p.loaded, p.err, p.drawn = "", none, false, nil, nil
	p.showTab(p.tab)
}

func (p *pane[R, D]) load(id string, row R) {
	p.id = id
	ui.Load(p.session, &p.loader, p.Load(row), func(detail D, err error) {
		if p.err = err; err != nil {
			return
		}
		if p.loaded && p.Reloaded != nil {
			p.Reloaded(p.detail, detail)
		}
		p.detail, p.loaded = detail, true
	})
}

func (p *pane[R, D]) showTab(tab int) {
	p.tab, p.offset, p.placed = (tab+len(p.Tabs))%len(p.Tabs), 0, false
}

func (p *pane[R, D]) view(frame draw.Frame, width, height int) draw.Block {
	inner := width - draw.FrameWidth
	frame.Title = p.tabStrip(inner - 2)
	if keys := hint("[ ]", "tabs"); len(p.Tabs) > 1 && frame.Title.Width()+keys.Width()+5 <= inner {
		frame.Note = keys
	}
	switch code := fault.CodeOf(p.err); {
	case code == fault.NotFound || code == fault.Conflict: // the service says what became of it
		fate := draw.Paragraphs(draw.Warn(ui.Sentence(p.err.Error())).Wrap(inner), draw.Block{hint("j k", "move on")})
		return frame.Around(fate.Centre(inner, height-draw.FrameHeight), width, height)
	case p.err != nil:
		return frame.Around(failure(p.err, inner).Centre(inner, height-draw.FrameHeight), width, height)
	case !p.loaded: // a word would only flicker
		return frame.Around(nil, width, height)
	}
	if now := (drawing{p.session.Epoch(), p.tab, inner}); now != p.drawnFor || p.drawn == nil {
		p.drawnFor, p.drawn = now, p.Tabs[p.tab].Draw(p.detail, inner)
	}
	var header draw.Block
	if p.Header != nil {
		header = append(p.Header(p.detail, inner), draw.Rule(inner))
	}
	if anchor := p.Tabs[p.tab].Anchor; anchor != nil && !p.placed {
		p.offset, p.placed = offsetToShow(slices.IndexFunc(p.drawn, anchor), height-draw.FrameHeight-len(header)), true
	}
	if len(header)+len(p.drawn) > height-draw.FrameHeight && frame.Status == nil {
		frame.Status = draw.Dotted(hint("J K", "scroll"), hint("z", "zoom"))
	}
	return p.scroller.view(frame, header, p.drawn, width, height)
}

// offsetToShow centres a line, unless it shows from the top with some lines after it: what stands above it is worth reading too.
func offsetToShow(line, rows int) int {
	const after = 2
	if line+after < rows {
		return 0
	}
	return line - rows/2
}

func (p *pane[R, D]) tabStrip(width int) draw.Line {
	tabs := make([]draw.Line, len(p.Tabs))
	for i, tab := range p.Tabs {
		if !p.loaded {
			tab.Flag = nil
		}
		tabs[i] = tab.Label(p.detail, i == p.tab).OnClick(func() { p.showTab(i) })
	}
	return draw.Strip(tabs, p.tab, draw.Join(draw.Space(1), draw.Rule(1), draw.Space(1)), width)
}
