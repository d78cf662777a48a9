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
	if pool == "" && in.holds(task.Task) && in.barredGiver(task) != "" {
		pool = task.Task.Task.Pool
	}
	if pool == "" || to == pool {
		return nil
	}
	if delegate := access.Identify(in.r, to); delegate == nil || to == in.user.Name || !delegate.Is(pool) && !delegate.Admin {
		return fault.Denied.New("four eyes: you may not decide this, so you can hand it only to someone else in %s", pool)
	}
	return nil
}

// checkOutsider keeps someone outside a review's group from deciding it, if they have it from one who may not.
func (in *view) checkOutsider(task *engine.Review) error {
	if giver := in.barredGiver(task); giver != "" {
		return fault.Denied.New("four eyes: you have this from %s, who may not decide it, so someone in %s must", giver, task.Task.Task.Pool)
	}
	return nil
}

// barredGiver returns someone who is confined to a review's group, and has let the caller have it outside that: as
// their substitute, or by a delegation from before they were. It is "" if there is none.
func (in *view) barredGiver(task *engine.Review) string {
	open := task.Task.Task
	if in.user.Admin || in.user.Is(open.Pool) {
		return ""
	}
	var givers []flow.Person
	if !in.user.Is(open.Assignee) {
		givers = append(givers, flow.Person{User: open.Assignee})
	}
	for _, entry := range slices.Backward(engine.History(in.r, task.Instance)) {
		if entry.Token != task.ID || entry.Kind != flow.TaskDelegated {
			continue
		}
		if delegate := access.Identify(in.r, entry.To); entry.To == open.Pool || delegate != nil && delegate.Is(open.Pool) {
			break
		}
		givers = append(givers, entry.By)
		if by := access.Identify(in.r, entry.By.User); by != nil && by.Can(access.Manage, in.payloadPath(task.Instance)) {
			break // a lead has chosen afresh
		}
	}
	for _, giver := range givers {
		if in.confiningPool(task, giver) != "" {
			return giver.User
		}
	}
	return ""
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
