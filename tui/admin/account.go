package admin

import (
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/tui/draw"
	"github.com/wftui/wftui/tui/ui"
	"github.com/wftui/wftui/tui/widget"
)

// AccountEntry registers the Account screen.
func AccountEntry() ui.Entry {
	return ui.Entry{Title: "Account", Topics: []api.Topic{api.TopicAccess}, New: func(s *ui.Session) ui.Screen {
		return &account{session: s}
	}}
}

type account struct {
	session *ui.Session
	loader  ui.Loader
	user    api.UserDetail
}

func (a *account) Refresh() {
	ui.Load(a.session, &a.loader, ui.Call(api.ShowUser, api.NameRequest{}), func(user api.UserDetail, err error) {
		if err != nil {
			a.session.Fail(err)
			return
		}
		a.user = user
	})
}

func (a *account) Actions() []ui.Action {
	s, me := a.session, a.user.User
	me.Name = s.Who.User // known before the rest has arrived
	return []ui.Action{
		{Keys: "a", Name: "away", Help: "Name your substitute for a period", Footer: true, Run: func() { askAbsence(s, me) }},
		{Keys: "A", Name: "end absence", Help: "End or cancel your absence", Footer: true,
			Disabled: func() string { return present(me) }, Run: func() { endAbsence(s, me) }},
		{Keys: "n", Name: "notices", Help: "Choose to be emailed at once, daily or never", Footer: true, Run: func() { askNotices(s) }},
		{Keys: "enter", Name: "show all", Help: "Scroll through what does not fit", Run: func() { widget.Tell(s, "Your account", a.describe) }},
	}
}

func (a *account) describe(width int) draw.Block {
	if a.user.Name == "" {
		return nil
	}
	return describeUser(a.session, a.user, width)
}

func (a *account) View(width, height int) draw.Block {
	frame, content := draw.Frame{Title: draw.Strong("Your account"), Focus: true}, a.describe(width-draw.FrameWidth)
	if len(content) > height-draw.FrameHeight {
		frame.Status = draw.Join(draw.Accent("enter"), draw.Faint(" shows all"))
	}
	return frame.Around(content, width, height)
}
