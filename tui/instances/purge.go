package instances

import (
	"cmp"
	"fmt"
	"time"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/tui/ui"
	"github.com/wftui/wftui/tui/widget"
)

// askPurge always makes a dry run first, and asks with its count.
func (s *screen) askPurge() {
	request, scope := api.PurgeRequest{Filter: s.filter}, cmp.Or(s.describeFilter(), "no filter")
	widget.Ask(s.session, widget.Form{Title: "Purge ended instances: " + scope, Verb: "dry run", Fields: []widget.Field{
		{Name: "age", Label: "older than", Required: true, Hint: "such as 30d", Check: func(typed string) error {
			_, err := text.ParseAge(typed)
			return err
		}},
	}}, func(values widget.Values) ui.Job[api.PurgeResult] {
		request.OlderThan = values["age"]
		count := request
		count.DryRun = true
		return ui.Call(api.PurgeInstances, count)
	}, func(plan api.PurgeResult) {
		age, _ := text.ParseAge(request.OlderThan) // the form has checked it
		if plan.Purged+plan.Runs+plan.Emails == 0 {
			s.session.Inform("No instance that matches ended %s ago or earlier", text.SpellDuration(age))
			return
		}
		widget.Confirm(s.session, widget.Question{
			Verb: "purge", Target: plan.Summary() + " (" + scope + ")",
			Detail: fmt.Sprintf("They ended at least %s ago, by %s UTC. Instances are written to an archive first. A purged bulk run cannot be undone.",
				text.SpellDuration(age), s.session.Now().Add(-age).UTC().Format(time.DateTime)),
		}, func() { s.purge(request) })
	})
}

func (s *screen) purge(request api.PurgeRequest) {
	ui.Do(s.session, ui.Call(api.PurgeInstances, request), func(result api.PurgeResult) {
		s.Reset()
		s.session.Success("Purged %s and reclaimed %s", result.Summary(), text.Bytes(result.Reclaimed))
	})
}
