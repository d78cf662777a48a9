// Package overview is the screen of health and charts: what is wrong, how much work there is, and where it waits.
package overview

import (
	"cmp"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/tui/draw"
	"github.com/wftui/wftui/tui/ui"
	"github.com/wftui/wftui/tui/widget"
)

// Entry registers the screen. It follows only the servers: a report after every commit would slow a busy server.
func Entry() ui.Entry {
	return ui.Entry{Title: "Overview", Needs: api.Overseers, Topics: []api.Topic{api.TopicPlugins}, New: func(session *ui.Session) ui.Screen {
		shared := &scope{session: session}
		parts := []ui.Part{
			{Title: "Activity", Screen: &activity{scope: shared}},
			{Title: "Time in steps", Screen: newSteps(shared)},
			{Title: "Reviews", Screen: newReviews(shared)},
			{Title: "Trail", Screen: newTrail(shared)},
		}
		if session.Who.Admin {
			parts = slices.Insert(parts, 0, ui.Part{Title: "Health", Screen: newHealth(session), Admin: true})
			parts = append(parts, ui.Part{Title: "Servers", Screen: newServers(session)})
		}
		return widget.NewSections(parts...)
	}}
}

// scope is what the reports cover.
type scope struct {
	session *ui.Session
	request api.ReportRequest
}

func (s *scope) report() ui.Job[api.Report] { return ui.Call(api.GetReport, s.request) }

func (s *scope) describe() string {
	period := "last 7d"
	if s.request.Period != (api.Period{}) {
		period = cmp.Or(s.request.Since, "a week") + " to " + cmp.Or(s.request.Until, "now")
	}
	return draw.Dotted(draw.Plain(period), draw.Plain(s.request.Model), draw.Plain(s.request.Payload)).String()
}

func (s *scope) actions() []ui.Action {
	return []ui.Action{
		{Keys: "f", Name: "period and model", Help: "Choose the period, the model and the subtree", Footer: true, Run: s.ask},
		{Keys: "e", Name: "export trail", Help: "Export the audit trail of a page or a period", Footer: true, Admin: true, Run: func() {
			widget.AskTrail(s.session, api.TrailRequest{Period: s.request.Period})
		}},
	}
}

func (s *scope) ask() {
	var request api.ReportRequest
	fields := slices.Concat(widget.PeriodFields(s.request.Period), []widget.Field{
		{Name: "model", Value: s.request.Model, Hint: "a model's id"},
		{Name: "payload", Value: s.request.Payload, Hint: "a path and what is below it"},
	})
	widget.Ask(s.session, widget.Form{Title: "Report on", Verb: "show", Fields: fields}, func(values widget.Values) ui.Job[api.Report] {
		request = api.ReportRequest{Period: widget.PeriodOf(values), Model: strings.TrimSpace(values["model"]), Payload: strings.TrimSpace(values["payload"])}
		return ui.Call(api.GetReport, request) // so that a mistake is shown in the form
	}, func(api.Report) {
		s.request = request
		s.session.Refresh()
	})
}
