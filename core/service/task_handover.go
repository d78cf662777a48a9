package service

import (
	"cmp"
	"slices"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/flow"
)

// checkDelegate says why the caller may not hand a task to someone. Only an administrator or a lead can have it
// show its payload to someone new.
func (in *view) checkDelegate(task *engine.Review, to string) (err error) {
	switch {
	case to == task.Task.Task.Assignee:
		err = fault.Conflict.New("the task is with %s already", to)
	case in.managesWork(task.Instance.Location()):
		err = cmp.Or(in.checkStaffed(to), in.checkHandover(task.Task, to))
	default:
		err = in.checkInsider(task, to)
	}
	return cmp.Or(err, in.checkOwnHandover(task, to), in.checkDecider(task, to))
}

// checkOwnHandover keeps a caller who may not decide a group's review from handing it out of that group.
func (in *view) checkOwnHandover(task *engine.Review, to string) error {
	pool := in.confiningPool(task, in.by)
	if pool == "" && !in.managesWork(task.Instance.Location()) {
		pool = in.standInsPool(task)
	}
	if pool == "" || to == pool {
		return nil
	}
	if delegate := access.Identify(in.r, to); delegate == nil || to == in.user.Name || !delegate.Is(pool) && !delegate.Admin {
		return fault.Denied.New("four eyes: you may not decide this, so you can hand it only to someone else in %s", pool)
	}
	return nil
}

// checkStandIn keeps a substitute from deciding a review that may not leave its group.
func (in *view) checkStandIn(task *engine.Review) error {
	if pool := in.standInsPool(task); pool != "" {
		return fault.Denied.New("four eyes: %s may not decide this, so their substitute may only if they are in %s", task.Task.Task.Assignee, pool)
	}
	return nil
}

// standInsPool is the holder's confiningPool, if the caller has a task only as their substitute.
func (in *view) standInsPool(task *engine.Review) string {
	open := task.Task.Task
	if in.user.Admin || in.user.Is(open.Assignee) || in.user.Is(open.Pool) {
		return ""
	}
	return in.confiningPool(task, flow.Person{User: open.Assignee})
}

// confiningPool returns the group that a person must keep its review in, or "". Someone who may not decide it,
// as its author may not, would otherwise choose their own approver.
func (in *view) confiningPool(task *engine.Review, person flow.Person) string {
	pool := task.Task.Task.Pool
	if !in.isGroup(pool) || in.isAdmin(person.User) || fault.CodeOf(task.MayDecide(person, false, false)) != fault.Denied {
		return ""
	}
	return pool
}

func (in *view) isGroup(name string) bool {
	principal := access.Get(in.r, name)
	return principal != nil && principal.Kind == access.Group
}

// checkDecider keeps a task from people whom the four-eyes rules all keep from approving it.
func (in *view) checkDecider(task *engine.Review, to string) error {
	rules := in.rulesOf(task.Task)
	mayApprove := func(member *access.Principal) bool { return in.mayApprove(task, member.Name) }
	if !rules.Approval && !rules.FourEyes || to == task.Task.Task.Pool || slices.ContainsFunc(in.members(to), mayApprove) {
		return nil
	}
	return fault.Denied.New("four eyes: %.200s could not approve this, having requested, written or already approved it; name someone else", to)
}

func (in *view) mayApprove(task *engine.Review, user string) bool {
	person := flow.Person{User: user}
	return task.MayDecide(person, false, false) == nil || in.isAdmin(user) && task.MayDecide(person, true, false) == nil
}

// checkInsider refuses a delegate from outside a task's group, to whom it would show something that is closed to them.
func (in *view) checkInsider(task *engine.Review, to string) error {
	pool, delegate := task.Task.Task.Pool, access.Identify(in.r, to)
	isUser := delegate != nil && !delegate.Service
	if to == pool && len(in.members(to)) > 0 || isUser && (delegate.Admin || delegate.Is(pool)) {
		return nil
	}
	if !isUser || !task.Instance.HasContent() || !delegate.Can(access.Read, task.Instance.Payload) {
		return fault.Denied.New("a delegate must be a user who belongs to %s or can already read the payload, and %.80q is not", pool, to)
	}
	for _, entry := range cmp.Or(task.Manifest, new(manifest.Manifest)).Entries {
		if entry.Reason == manifest.Referenced && !entry.Unchanged && !delegate.Can(access.Read, entry.Path) {
			return fault.Denied.New("%s is not in %s, and may not read %s, which goes along", to, pool, entry.Path)
		}
	}
	return nil
}

// delegatesByGrant reports whether checkDelegate lets a task go to someone only because they can read its payload.
func (in *view) delegatesByGrant(task engine.Task, to string) bool {
	delegate := access.Identify(in.r, to)
	return !in.managesWork(task.Instance.Location()) && delegate != nil && !delegate.Is(task.Task.Pool)
}
