// Package requests is the screen of what the user has asked for, and has decided.
package requests

import (
	"cmp"
	"slices"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/tui/draw"
	"github.com/wftui/wftui/tui/flowview"
	"github.com/wftui/wftui/tui/ui"
	"github.com/wftui/wftui/tui/widget"
)

// Entry registers the screen.
func Entry() ui.Entry {
	return ui.Entry{Title: "Requests", Topics: []api.Topic{api.TopicInstances, api.TopicTasks}, New: func(s *ui.Session) ui.Screen {
		return widget.NewSections(
			ui.Part{Title: "My requests", Screen: newRequests(s)},
			ui.Part{Title: "My decisions", Screen: newDecisions(s)})
	}}
}

type requests struct {
	*widget.Browser[api.Instance, api.Instance]
	session *ui.Session
	state   api.State // "" for all
}

func always() bool { return true }

func idOf(instance api.Instance) string { return instance.ID }

func payloadOf(instance api.Instance) string { return instance.Payload }

func newRequests(session *ui.Session) *requests {
	r := &requests{session: session}
	r.Browser = widget.NewBrowser(session, widget.Rows[api.Instance]{
		Title: "Requests", Noun: "request", Empty: "You have not asked for anything yet. Press n to start a request.",
		ID: idOf, Copy: payloadOf, Uncounted: always, Search: "title, path, model, person or latest comment",
		Fetch: func(search string, paging api.Paging) ui.Job[api.Page[api.Instance]] {
			filter := api.InstanceFilter{Initiator: session.Who.User, State: r.state}
			return ui.Call(api.ListInstances, api.ListInstancesRequest{InstanceFilter: filter, Paging: paging, Actions: true, Summary: true, Search: search})
		},
		Filter: func() string { return map[api.State]string{api.Running: "running"}[r.state] },
		Clear:  func() { r.state = "" },
		Columns: []widget.Column[api.Instance]{
			{Title: "State", Width: flowview.StateWidth, Cell: flowview.Status},
			{Title: "Payload", Width: 18, Grow: 3, Cell: func(i api.Instance) draw.Line { return draw.Plain(cmp.Or(i.PayloadTitle, i.Payload)) }},
			{Title: "Model", Width: 16, Grow: 1, Drop: 3, Cell: func(i api.Instance) draw.Line { return draw.Faint(cmp.Or(i.ModelTitle, i.Model)) }},
			{Title: "Waits at", Width: 14, Grow: 2, Drop: 2, Cell: flowview.Position},
			{Title: "With", Width: 10, Grow: 1, Cell: flowview.Holders},
			{Title: "Latest comment", Width: 18, Grow: 3, Drop: 1, Cell: latestComment},
			{Title: "Age", Width: 4, Right: true, Cell: func(i api.Instance) draw.Line { return draw.Faint(session.Age(i.Started)) }},
		},
	}, flowview.Details(session, idOf))
	return r
}

func latestComment(instance api.Instance) draw.Line {
	if instance.LatestComment == nil {
		return nil
	}
	return draw.Join(draw.Faint(instance.LatestComment.By+": "), draw.Plain(instance.LatestComment.Text))
}

func (r *requests) Actions() []ui.Action {
	return append([]ui.Action{
		{Keys: "n", Name: "new request", Help: "Start a model on a payload", Footer: true, Run: r.pickModel},
		r.OnRow(ui.Action{Keys: "x", Name: "withdraw", Help: "Withdraw the request", Footer: true},
			func(i api.Instance) string { return ui.Refusal(i.Actions, api.ActionTerminate) }, r.withdraw),
		{Keys: "f", Name: "running only", Help: "Show only running requests, or all again", Footer: true, Run: r.toggleRunning},
		r.Link(ui.Action{Keys: "t", Name: "open task", Help: "Open the task that waits for you, or else the review and its threads", Footer: true}, ui.Inbox, r.ownTask),
		r.Link(ui.Action{Keys: "o", Name: "open payload", Help: "Open the payload in Content"}, ui.Content, payloadOf),
	}, r.Browser.Actions()...)
}

func (r *requests) ownTask(instance api.Instance) string {
	for _, wait := range instance.Waiting {
		if wait.Holder == r.session.Who.User || slices.Contains(r.session.Who.Groups, wait.Holder) {
			return wait.Task
		}
	}
	for _, wait := range instance.Waiting { // a requester takes part in the review
		if wait.Task != "" {
			return wait.Task
		}
	}
	return ""
}

func (r *requests) toggleRunning() {
	r.state = map[api.State]api.State{"": api.Running}[r.state]
	r.Reset()
}

func (r *requests) withdraw(instance api.Instance) {
	question := widget.Question{Verb: "withdraw", Target: "the request for " + instance.Payload, Detail: "Its open tasks close, and this cannot be undone."}
	widget.ConfirmWithReason(r.session, question, func(reason string) {
		request := api.ControlRequest{Action: api.ActionTerminate, IDs: []string{instance.ID}, Comment: reason, NoWait: true}
		ui.Do(r.session, ui.Call(api.ControlInstances, request), func(api.ControlResult) {
			r.session.Success("Withdrew the request for %s", instance.Payload)
		})
	})
}
