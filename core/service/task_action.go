package service

import (
	"cmp"
	"fmt"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/flow"
)

func (c *call) actOnTask(request api.TaskActionRequest) (api.Instance, error) {
	if request.Action == api.ActionComment {
		commented, err := c.commentOnTask(api.CommentRequest{ID: request.ID, Text: request.Comment, NoWait: request.NoWait})
		return commented.Instance, err
	}
	if err := checkComment(request.Comment); err != nil {
		return api.Instance{}, err
	}
	id, err := write(c, func(change *engine.Change) (uint64, error) {
		in := c.over(change.Tx)
		task, err := in.findVisibleTask(request.ID)
		if err != nil {
			return 0, err
		}
		review := in.reviewOf(task)
		if err := in.checkTaskAction(request.Action, review); err != nil {
			return 0, err
		}
		event, err := in.taskEvent(review, request)
		if err != nil {
			return 0, err
		}
		_, err = change.Apply(task.Instance.ID, event)
		return task.Instance.ID, err
	})
	return c.settled(id, request.NoWait, err)
}

func (in *view) taskEvent(task *engine.Review, request api.TaskActionRequest) (flow.Event, error) {
	on := flow.OnTask{Token: task.ID, By: in.by, Comment: request.Comment}
	switch request.Action {
	case api.ActionClaim:
		return flow.Claim{OnTask: on}, nil
	case api.ActionRelease:
		return flow.Release{OnTask: on}, nil
	case api.ActionBack:
		return flow.StepBack{OnTask: on}, nil
	case api.ActionDelegate:
		return flow.Delegate{OnTask: on, To: request.To, ByGrant: in.delegatesByGrant(task.Task, request.To)}, in.checkDelegate(task, request.To)
	default:
		return nil, fault.Invalid.New("%.80q is not an action on a task", request.Action)
	}
}

// checkStaffed refuses a principal who could not take a task. Only administrators are told of similar names.
func (in *view) checkStaffed(name string) error {
	if len(in.members(name)) > 0 {
		return nil
	}
	if _, err := access.Find(in.r, name); err != nil && in.user.Admin {
		return err
	}
	return fault.Conflict.New("nobody could act on a task given to %.200s", name)
}

func (in *view) listDelegates(request api.TaskRequest) ([]string, error) {
	task, err := in.findTaskIf(request.ID, func(instance *flow.Instance) bool { return in.managesWork(instance.Location()) })
	if err != nil {
		return nil, err
	}
	names, review := []string{}, in.reviewOf(task)
	for _, name := range access.Names(in.r) {
		if in.checkDelegate(review, name) == nil && (in.user.Admin || in.checkInsider(review, name) == nil) {
			names = append(names, name)
		}
	}
	return names, nil
}

func (c *call) reassignTasks(request api.ReassignRequest) (api.ReassignResult, error) {
	if err := checkComment(request.Comment); err != nil {
		return api.ReassignResult{}, err
	}
	barred, err := read(c, func(in *view) (int, error) { return in.countBarred(request), nil })
	if err != nil {
		return api.ReassignResult{}, err
	}
	return writeUnless(request.DryRun, c, func(change *engine.Change) (api.ReassignResult, error) {
		in, result := c.over(change.Tx), api.ReassignResult{Barred: barred}
		if err := in.checkStaffed(request.To); err != nil {
			return result, err
		}
		if request.From == request.To {
			return result, fault.Invalid.New("the tasks are with %s already", request.To)
		}
		// A group's review is still that group's while one person holds it, for the four-eyes rules.
		staysInPool := in.isGroup(request.From) && !in.isGroup(request.To)
		for task := range in.managedTasksOf(request.From) {
			on := flow.OnTask{Token: task.ID, By: c.by, Comment: request.Comment}
			var event flow.Event = flow.Delegate{OnTask: on, To: request.To, ForGood: task.Task.Pool == request.From && !staysInPool}
			if task.Task.Assignee != request.From {
				event = flow.Release{OnTask: on}
				result.Released++
			} else if err := in.checkSuccessor(task, request.To); err != nil {
				return result, err
			}
			if _, err := change.Apply(task.Instance.ID, event); err != nil {
				return result, err
			}
			result.Count++
		}
		c.audit(change, request.From, fmt.Sprintf("%s to %s", text.Count(result.Count, "task"), request.To))
		return result, nil
	})
}

// checkSuccessor spares an administrator, whom nothing bars, the drawing of each task's manifest.
func (in *view) checkSuccessor(task engine.Task, to string) error {
	if in.user.Admin {
		return nil
	}
	return cmp.Or(in.checkHandover(task, to), in.checkOwnHandover(in.reviewOf(task), to))
}

// countBarred counts the tasks that a successor could not approve. They move all the same, as their holder is leaving.
func (in *view) countBarred(request api.ReassignRequest) (barred int) {
	for task := range in.managedTasksOf(request.From) {
		if task.Task.Assignee == request.From && in.checkDecider(in.reviewOf(task), request.To) != nil {
			barred++
		}
	}
	return barred
}
