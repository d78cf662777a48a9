package admin

import (
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/tui/ui"
	"github.com/wftui/wftui/tui/widget"
)

var noticeWords = map[api.Notices]string{
	api.NoticesNow:   "by email, at once",
	api.NoticesDaily: "in one email each morning",
	api.NoticesNever: "in the console only",
}

func askNotices(s *ui.Session) {
	var choices []widget.Choice
	for _, choice := range []api.Notices{api.NoticesNow, api.NoticesDaily, api.NoticesNever} {
		choices = append(choices, widget.Choice{Value: string(choice), Detail: noticeWords[choice]})
	}
	widget.Pick(s, widget.Picker{Title: "Email me about tasks, decisions and comments", Choices: choices}, func(choice string) {
		ui.Do(s, ui.Call(api.SetNotices, api.NoticesRequest{Notices: api.Notices(choice)}), func(user api.User) {
			s.Success("Notices now come %s", noticeWords[user.Notices])
		})
	})
}
