package simulation

import (
	"slices"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
)

// chooseTask picks an open task and someone to act on it, who mostly is one of its assignees.
func (s *sim) chooseTask(c *choices) (api.Task, string) {
	task := s.now.tasks[c.oneOf(sortedKeys(s.now.tasks)...)]
	candidates := append([]string{admin}, people...)
	for _, user := range append([]string{admin}, people...) {
		if user == task.Assignee || user == task.ClaimedBy || slices.Contains(groups[user], task.Assignee) {
			candidates = append(candidates, slices.Repeat([]string{user}, 10)...)
		}
	}
	return task, c.oneOf(candidates...)
}

func (s *sim) look(c *choices) error { return s.show(s.chooseTask(c)) }

func (s *sim) decide(c *choices) error {
	task, user := s.chooseTask(c)
	route := ""
	if len(task.Routes) > 1 {
		route = c.oneOf("Approve", "Approve", "Approve", "Reject")
	}
	actor, client := "", s.client(user)
	if user != admin && c.oneOf("self", "self", "self", "self", "self", "via-admin") == "via-admin" {
		actor, client = admin, api.As(s.w.Admin, user)
	}
	how, run := c.oneOf("after-looking", "after-looking", "naming-last-look", "naming-nothing"), s.checkpoint.choose(c)
	if how == "after-looking" {
		if err := s.show(task, user); err != nil {
			return err
		}
	}
	r, shown := s.byInstance[task.Instance], api.Shown{ID: task.ID}
	last, looked := s.tasks[task.ID].looks[user]
	if !looked {
		last = s.tasks[task.ID].opened
	}
	if looked && how != "naming-nothing" {
		shown.Revision = last.revision
	}
	err := run(func() error {
		outcomes, err := api.CompleteTasks.Call(s.ctx, client, api.CompleteRequest{Tasks: []api.Shown{shown}, Route: route})
		if err == nil && outcomes[0].Instance == nil {
			return fault.Conflict.New("%s", outcomes[0].Error)
		}
		return err
	})
	if err == nil && task.Step != "revise" {
		s.recordDecision(r, approval{review: task.Step, by: user, actor: actor, saw: last}, route == "Reject")
	}
	return err
}

func (s *sim) recordDecision(r *request, a approval, rejected bool) {
	r.rejected = rejected
	if rejected {
		r.approvals = slices.DeleteFunc(r.approvals, func(earlier approval) bool { return earlier.review == a.review })
		if _, stands := s.refused[r.document]; !stands && !r.withdraws {
			s.refused[r.document] = hold{since: s.tick, of: s.content[s.content.pathOf(r.document)]}
		}
		return
	}
	r.approvals = append(r.approvals, a)
	for _, v := range a.saw.publishes {
		delete(s.refused, v.name())
	}
}

func (s *sim) delegate(c *choices) error {
	task, user := s.chooseTask(c)
	to := c.oneOf(people...)
	err := send(s, user, api.ActOnTask, api.TaskActionRequest{ID: task.ID, Action: api.ActionDelegate, To: to})
	if err == nil {
		s.byInstance[task.Instance].delegates[task.Step+" "+to] = true
	}
	return err
}

// suggest has someone propose a new text for a task's page, which its requester applies. That is the
// requester's own edit, so the suggester may still approve it.
func (s *sim) suggest(c *choices) error {
	task, user := s.chooseTask(c)
	page, text := s.content[task.Payload], c.unique("text")
	commented, err := api.CommentOnTask.Call(s.ctx, s.client(user), api.CommentRequest{ID: task.ID, Quote: page[textField], Suggest: &text})
	if err != nil {
		return err
	}
	if err := send(s, task.Initiator, api.AcceptSuggestion, api.AcceptRequest{ID: task.ID, Thread: commented.Thread}); err != nil {
		return err
	}
	return s.wrote(task.Initiator, task.Payload, page.with(textField, text), nil)
}
