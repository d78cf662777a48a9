package service

import (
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
		task, err := in.findTask(request.ID)
		if err != nil {
			return 0, err
		}
		event, err := in.taskEvent(task, request)
		if err != nil {
			return 0, err
		}
		if err := in.checkTaskAction(request.Action, in.reviewOf(task)); err != nil {
			return 0, err
		}
		_, err = change.Apply(task.Instance.ID, event)
		return task.Instance.ID, err
	})
	return c.settled(id, request.NoWait, err)
}

func (in *view) taskEvent(task engine.Task, request api.TaskActionRequest) (flow.Event, error) {
	on := flow.OnTask{Token: task.ID, By: in.by, Comment: request.Comment}
	switch request.Action {
	case api.ActionClaim:
		return flow.Claim{OnTask: on}, nil
	case api.ActionRelease:
		return flow.Release{OnTask: on}, nil
	case api.ActionBack:
		return flow.StepBack{OnTask: on}, nil
	case api.ActionDelegate:
		return flow.Delegate{OnTask: on, To: request.To, ByGrant: in.delegatesByGrant(task, request.To)}, in.checkDelegate(task, request.To)
	default:
		return nil, fault.Invalid.New("%.80q is not an action on a task", request.Action)
	}
}

// checkDelegate keeps a task from showing its payload to someone new, unless an administrator says so.
func (in *view) checkDelegate(task engine.Task, to string) error {
	if to == task.Task.Assignee {
		return fault.Conflict.New("the task is with %s already", to)
	}
	if in.user.Admin {
		return in.checkStaffed(to)
	}
	if to == task.Task.Pool && len(in.members(to)) > 0 {
		return nil
	}
	delegate := access.Identify(in.r, to)
	if delegate == nil || delegate.Service ||
		!delegate.Admin && !delegate.Is(task.Task.Pool) && (!task.Instance.HasContent() || !delegate.Can(access.Read, task.Instance.Payload)) {
		return fault.Denied.New("a delegate must be a user who belongs to %s or can already read the payload, and %.80q is not", task.Task.Pool, to)
	}
	return nil
}

// delegatesByGrant reports whether checkDelegate lets a task go to someone only because they can read its payload.
func (in *view) delegatesByGrant(task engine.Task, to string) bool {
	delegate := access.Identify(in.r, to)
	return !in.user.Admin && delegate != nil && !delegate.Is(task.Task.Pool)
}

// checkStaffed refuses, to an administrator, a principal who could not take a task.
func (in *view) checkStaffed(name string) error {
	_, err := access.Find(in.r, name)
	if err == nil && len(in.members(name)) == 0 {
		err = fault.Conflict.New("nobody could act on a task given to %s", name)
	}
	return err
}

func (in *view) listDelegates(request api.TaskRequest) ([]string, error) {
	task, err := in.findTask(request.ID)
	if err != nil {
		return nil, err
	}
	names := []string{}
	for _, name := range access.Names(in.r) {
		if in.checkDelegate(task, name) == nil {
			names = append(names, name)
		}
	}
	return names, nil
}

func (c *call) reassignTasks(request api.ReassignRequest) (api.ReassignResult, error) {
	if err := checkComment(request.Comment); err != nil {
		return api.ReassignResult{}, err
	}
	return writeUnless(request.DryRun, c, func(change *engine.Change) (result api.ReassignResult, err error) {
		if err := c.over(change.Tx).checkStaffed(request.To); err != nil {
			return result, err
		}
		if request.From == request.To {
			return result, fault.Invalid.New("the tasks are with %s already", request.To)
		}
		for _, instance := range engine.Involving(change.Tx, []string{request.From}, "") {
			for token := range engine.OpenTasks(instance) {
				on := flow.OnTask{Token: token.ID, By: c.by, Comment: request.Comment}
				var event flow.Event
				switch request.From {
				case token.Task.Assignee:
					event = flow.Delegate{OnTask: on, To: request.To, ForGood: token.Task.Pool == request.From}
				case token.Task.ClaimedBy:
					event = flow.Release{OnTask: on}
					result.Released++
				default:
					continue
				}
				if _, err := change.Apply(instance.ID, event); err != nil {
					return result, err
				}
				result.Count++
			}
		}
		c.audit(change, request.From, fmt.Sprintf("%s to %s", text.Count(result.Count, "task"), request.To))
		return result, nil
	})
}
