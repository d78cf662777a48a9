package inbox

import (
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/tui/draw"
	"github.com/wftui/wftui/tui/ui"
	"github.com/wftui/wftui/tui/widget"
)

// What sending a composer's text does.
const (
	verbComment = "comment"
	verbReply   = "reply"
	verbSuggest = "suggest"
	verbSave    = "save"
)

// composer is text being written about a task. It takes the keys as a dialog does, but the reading
// draws it below the page, which stays in view and scrolls.
type composer struct {
	title, verb string
	about       string     // tells apart what is kept when it is closed unsent
	place       *api.Place // of the passage, if about is its text
	text        string     // at first
	line        int        // that the cursor starts on; 0 for the end
	hint        string
	wholeScreen bool // and enter is a new line
	send        func(typed string) ui.Job[api.None]

	reading  *reading
	area     *widget.TextArea
	setAside string // what was typed before starting afresh
	sending  bool
	err      error
}

func (r *reading) compose(c composer) {
	c.reading = r
	c.area = widget.NewTextArea("", c.text, c.line)
	c.text = c.area.Value()
	c.restore()
	r.composer, r.following = &c, true
	r.session.Show(r.composer)
}

func (c *composer) Dock() {}

func (c *composer) Actions() []ui.Action {
	r := c.reading
	actions := []ui.Action{{Keys: "ctrl+s", Name: c.verb, Run: c.submit}}
	if !c.wholeScreen {
		actions = []ui.Action{
			{Keys: "enter ctrl+s", Name: c.verb, Run: c.submit},
			{Keys: "pgup", Name: "page up", Run: func() { r.scroll(-max(1, r.visible/2)) }},
			{Keys: "pgdown", Name: "page down", Run: func() { r.scroll(max(1, r.visible/2)) }},
		}
	}
	return append(actions,
		ui.Action{Keys: "ctrl+r", Name: "start afresh", Run: c.startAfresh},
		ui.Action{Keys: "esc ctrl+c", Name: "close", Run: c.close})
}

func (c *composer) Input(msg tea.Msg) {
	if !c.sending {
		c.area.Input(msg)
		c.remember()
	}
}

// View draws the footer.
func (c *composer) View(width, _ int) draw.Block {
	var hints []draw.Line
	for _, action := range c.Actions() {
		hints = append(hints, keyHint(action.Key(), action.Name))
	}
	return draw.Block{draw.Join(draw.Space(1), draw.Between(draw.Space(2), hints...)).Fit(width)}
}

func (c *composer) view(width, height int) draw.Block {
	inner := width - draw.FrameWidth
	var problem draw.Block
	if c.err != nil {
		problem = draw.Bad("✗ " + ui.Sentence(c.err.Error())).Wrap(inner)
		problem = problem[:min(len(problem), 2)]
	}
	if fault.CodeOf(c.err) == fault.Conflict {
		problem = append(problem, draw.Faint("Press esc and open it again; your text is kept."))
	}
	text := c.area.View(inner, max(1, height-draw.FrameHeight-len(problem)))
	return draw.Frame{Title: draw.Strong(c.title), Status: draw.Faint(c.hint), Focus: true}.Around(draw.Stack(text, problem), width, height)
}

func (c *composer) submit() {
	typed, session := c.area.Value(), c.reading.session
	switch {
	case c.sending:
		return
	case strings.TrimSpace(typed) == strings.TrimSpace(c.text):
		c.forget()
		c.close()
		return
	}
	c.sending = true
	ui.Go(session, c.send(typed), func(_ api.None, err error) {
		c.sending, c.err = false, err
		if err == nil {
			c.forget()
			c.close()
			session.Refresh()
		} else if c.reading.composer != c {
			session.Fail(err)
		}
	})
}

// startAfresh sets what was typed aside, and brings it back if nothing has been typed since.
func (c *composer) startAfresh() {
	typed := c.area.Value()
	switch {
	case typed != c.text:
		c.setAside, c.area = typed, widget.NewTextArea("", c.text, c.line)
		c.reading.session.Inform("ctrl+r again brings back what you typed")
	case c.setAside != "":
		c.setAside, c.area = "", widget.NewTextArea("", c.setAside, c.line)
	}
	c.remember()
}

func (c *composer) close() {
	if c.reading.session.Close(c) {
		c.reading.composer = nil
	}
}
