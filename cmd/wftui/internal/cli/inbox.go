package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/wftui/wftui/core/api"
)

func inboxCommand(s *session) *cobra.Command {
	var request api.InboxRequest
	command := listCommand(s, "inbox", "List your open tasks, oldest first", `
		wftui inbox
		wftui inbox --overdue --sort due
		wftui inbox --all --group-by assignee
		wftui inbox --search "spring campaign" --sort urgency --json`,
		listing[api.Task]{
			empty:   "No open tasks.",
			columns: []string{"TASK", "AGE", "DUE", "STEP", "PAYLOAD", "WITH", "ROUTES"},
			row: func(t api.Task) []string {
				return []string{t.ID, age(t.Created), dueIn(t), t.Title, t.Payload, holder(t), commas(t.Routes)}
			},
			heading: func(t api.Task) string {
				return when(request.GroupBy != "", request.GroupBy+": "+cmp.Or(t.Group, "none"))
			},
			page: func(_ []string, paging api.Paging) (api.Page[api.Task], error) {
				request.Paging = paging
				return api.Inbox.Call(s.ctx, s, request)
			},
		})
	flags := command.Flags()
	flags.BoolVar(&request.All, "all", false, "list everyone's tasks; for a lead or an auditor, those in their part")
	flags.BoolVar(&request.Overdue, "overdue", false, "only tasks that are past their due time")
	flags.StringVar(&request.Search, "search", "", "only tasks with these `WORDS` in any text, variable or payload property")
	flags.StringVar(&request.Model, "model", "", "only tasks of this `MODEL`")
	flags.StringVar(&request.Step, "step", "", "only tasks of this `STEP`")
	flags.StringVar(&request.Sort, "sort", "", "order by `KEY`: age, due, model, step, payload, assignee, initiator, priority, a variable or a property")
	flags.BoolVar(&request.Reverse, "reverse", false, "turn the order round")
	flags.StringVar(&request.GroupBy, "group-by", "", "group by `KEY`, as for --sort")
	return command
}

func dueIn(task api.Task) string {
	switch {
	case task.Due == nil:
		return ""
	case task.Overdue:
		return age(*task.Due) + " late"
	default:
		return "in " + age(*task.Due)
	}
}

func holder(task api.Task) string {
	return cmp.Or(task.ClaimedBy, task.Assignee) + when(task.Unattended != "", " (unattended)")
}

func requestsCommand(s *session) *cobra.Command {
	var filter api.InstanceFilter
	var search string
	command := listCommand(s, "requests", "List the instances that you started, and who holds each", `
		wftui requests
		wftui requests --state running`,
		instanceListing(func(paging api.Paging) (api.Page[api.Instance], error) {
			if filter.Initiator == "" {
				caller, err := api.WhoAmI.Call(s.ctx, s, api.None{})
				if err != nil {
					return api.Page[api.Instance]{}, err
				}
				filter.Initiator = caller.User
			}
			return api.ListInstances.Call(s.ctx, s, api.ListInstancesRequest{InstanceFilter: filter, Paging: paging, Summary: true, Search: search})
		}))
	stateFlag(command, &filter)
	command.Flags().StringVar(&search, "search", "", "only those with these `WORDS` in their title, path, model, holder or latest comment")
	return command
}

func decisionsCommand(s *session) *cobra.Command {
	return listCommand(s, "decisions", "List the tasks that you completed, newest first", `
		wftui decisions --limit 20`,
		listing[api.Decision]{
			empty:   "No decision of yours is on record; those of purged instances are not listed.",
			columns: []string{"INSTANCE", "AGE", "STEP", "PAYLOAD", "ROUTE", "NOW", "COMMENT"},
			row: func(d api.Decision) []string {
				return []string{d.Instance, age(d.Time), d.Title, d.Payload, d.Route, string(d.State), d.Comment}
			},
			page: func(_ []string, paging api.Paging) (api.Page[api.Decision], error) {
				return api.ListDecisions.Call(s.ctx, s, paging)
			},
		})
}
