package service

import (
	"cmp"
	"fmt"
	"slices"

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
		if err := in.checkTaskAction(request.Action, in.reviewOf(task)); err != nil {
			return 0, err
		}
		event, err := in.taskEvent(task, request)
		if err != nil {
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
		refusal := cmp.Or(in.checkDelegate(task, request.To), in.ownHandoverCheck(task)(request.To), in.deciderCheck(task)(request.To))
		return flow.Delegate{OnTask: on, To: request.To, ByGrant: in.delegatesByGrant(task, request.To)}, refusal
	default:
		return nil, fault.Invalid.New("%.80q is not an action on a task", request.Action)
	}
}

// checkDelegate keeps a task from showing its payload to someone new, unless an administrator or a lead says so.
func (in *view) checkDelegate(task engine.Task, to string) error {
	if to == task.Task.Assignee {
		return fault.Conflict.New("the task is with %s already", to)
	}
	if in.managesWork(task.Instance.Location()) {
		return cmp.Or(in.checkStaffed(to), in.checkHandover(task, to))
	}
	return in.checkInsider(task, to)
}

// ownHandoverCheck returns a check of whom the caller hands a group's review to. Someone who may not decide it,
// as its author may not, can only pass it to others in that group, or they would choose their own approver.
func (in *view) ownHandoverCheck(task engine.Task) func(to string) error {
	pool := access.Get(in.r, task.Task.Pool)
	barred := !in.user.Admin && pool != nil && pool.Kind == access.Group &&
		fault.CodeOf(in.reviewOf(task).MayDecide(in.by, false, false)) == fault.Denied
	return func(to string) error {
		if !barred || to == pool.Name {
			return nil
		}
		if delegate := access.Identify(in.r, to); delegate == nil || to == in.user.Name || !delegate.Is(pool.Name) && !delegate.Admin {
			return fault.Denied.New("four eyes: you may not decide this, so you can hand it only to someone else in %s", pool.Name)
		}
		return nil
	}
}

// deciderCheck returns a check that a task does not go to people whom the four-eyes rules all keep from approving it.
func (in *view) deciderCheck(task engine.Task) func(to string) error {
	if rules := in.rulesOf(task); !rules.Approval && !rules.FourEyes {
		return func(string) error { return nil }
	}
	review := in.reviewOf(task)
	mayApprove := func(member *access.Principal) bool {
		person := flow.Person{User: member.Name}
		return review.MayDecide(person, false, false) == nil || in.isAdmin(member.Name) && review.MayDecide(person, true, false) == nil
	}
	return func(to string) error {
		if to == task.Task.Pool || slices.ContainsFunc(in.members(to), mayApprove) {
			return nil
		}
		return fault.Denied.New("four eyes: %.200s could not approve this, having requested, written or already approved it; name someone else", to)
	}
}

// checkInsider refuses a delegate who has nothing to do with a task or its payload.
func (in *view) checkInsider(task engine.Task, to string) error {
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
	return !in.managesWork(task.Instance.Location()) && delegate != nil && !delegate.Is(task.Task.Pool)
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
	names, checkOwn, checkDecider := []string{}, in.ownHandoverCheck(task), in.deciderCheck(task)
	for _, name := range access.Names(in.r) {
		if in.checkDelegate(task, name) == nil && checkOwn(name) == nil && (in.user.Admin || in.checkInsider(task, name) == nil) &&
			checkDecider(name) == nil {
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
		in := c.over(change.Tx)
		if err := in.checkStaffed(request.To); err != nil {
			return result, err
		}
		if request.From == request.To {
			return result, fault.Invalid.New("the tasks are with %s already", request.To)
		}
		for task := range in.managedTasksOf(request.From) {
			on := flow.OnTask{Token: task.ID, By: c.by, Comment: request.Comment}
			var event flow.Event = flow.Delegate{OnTask: on, To: request.To, ForGood: task.Task.Pool == request.From}
			if task.Task.Assignee != request.From {
				event = flow.Release{OnTask: on}
				result.Released++
			} else if err := cmp.Or(in.checkHandover(task, request.To), in.ownHandoverCheck(task)(request.To)); err != nil {
				return result, err
			} else if in.deciderCheck(task)(request.To) != nil { // a leaver's other tasks must still move
				result.Barred++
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
