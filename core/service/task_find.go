package service

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/flow"
)

// findTask returns an open task of the caller's. To someone who had it, it says what became of it.
func (in *view) findTask(id string) (engine.Task, error) {
	absent := fault.NotFound.New("there is no open task %.80q for %s", id, in.user.Name)
	instanceID, visit, _ := strings.Cut(id, ".")
	number, badInstance := strconv.ParseUint(instanceID, 10, 64)
	tokenID, badToken := strconv.Atoi(visit)
	if badInstance != nil || badToken != nil {
		return engine.Task{}, fault.NotFound.New("there is no task %.80q; a task's id looks like 12.3, and `wftui inbox` lists them", id)
	}
	instance := engine.Get(in.r, number)
	if instance == nil {
		return engine.Task{}, absent
	}
	token := instance.Token(tokenID)
	if token != nil && token.Wait == flow.ForTask && (in.user.Admin || in.standsFor(token.Task.Assignee)) {
		if instance.State != flow.Running {
			return engine.Task{}, fault.Conflict.New("task %s is on hold, because instance %d is %s", id, number, instance.State)
		}
		return engine.Task{Instance: instance, Token: token}, nil
	}
	history := slices.DeleteFunc(slices.Clone(engine.History(in.r, instance)), func(e flow.Entry) bool { return e.Token != tokenID })
	if !slices.ContainsFunc(history, func(e flow.Entry) bool { return e.To != "" && (in.user.Admin || in.standsFor(e.To)) }) {
		return engine.Task{}, absent
	}
	if token != nil && token.Wait == flow.ForTask {
		return engine.Task{}, fault.Conflict.New("task %s is now with %s", id, token.Task.Assignee)
	}
	return engine.Task{}, fault.Conflict.New("task %s is no longer open: %s", id, fate(instance, history[len(history)-1]))
}

// fate puts a closed task's last entry into words.
func fate(instance *flow.Instance, last flow.Entry) string {
	who, when := last.By.User, last.Time.Format(time.RFC3339)
	if who == "" {
		who = "its timeout"
	}
	switch {
	case last.Kind == flow.StepCompleted && last.Route != "":
		return fmt.Sprintf("%s already decided %s at %s", who, last.Route, when)
	case last.Kind == flow.StepCompleted:
		return fmt.Sprintf("%s already completed it at %s", who, when)
	case last.Kind == flow.SteppedBack:
		return fmt.Sprintf("%s stepped back from it at %s", who, when)
	case instance.State == flow.Aborted:
		return "its instance was terminated: " + instance.Reason
	default:
		return fmt.Sprintf("it %s at %s", strings.Replace(last.Kind.String(), "cancelled", "was cancelled", 1), when)
	}
}

func (in *view) claimant(task engine.Task) string {
	if task.Task.ClaimedBy == in.user.Name {
		return in.user.Name
	}
	return engine.Claimant(in.r, task.Task, in.now)
}

var taskActions = []api.Action{
	api.ActionComplete, api.ActionClaim, api.ActionRelease, api.ActionComment, api.ActionDelegate, api.ActionBack,
}

// checkTaskAction says why the caller, who has a task, may not take an action on it at that revision.
func (in *view) checkTaskAction(action api.Action, task engine.Task, revision string) error {
	claimant, m := in.claimant(task), in.versionOf(task.Instance).Model
	mine := claimant == in.user.Name || claimant != "" && access.Substitute(in.r, claimant, in.now) == in.user.Name
	switch {
	case action == api.ActionComment:
		return nil
	case claimant != "" && !mine && !in.user.Admin:
		return fault.Conflict.New("%s has claimed this task", claimant)
	case action == api.ActionRelease && claimant == "":
		return fault.Conflict.New("nobody has claimed this task")
	case action == api.ActionBack:
		_, err := flow.PreviousTask(m, task.Instance, task.Token)
		return err
	case action == api.ActionComplete || action == api.ActionClaim:
		return flow.CheckDecider(m, task.Instance, task.Token, in.by, revision, in.relatedApprovers(task)...)
	default:
		return nil
	}
}

// relatedApprovers returns those whom four eyes exclude because of a parent, a child or a sibling.
func (in *view) relatedApprovers(task engine.Task) (approvers []flow.Approver) {
	if !task.Task.Strict {
		return nil
	}
	for _, relative := range engine.Kin(in.r, task.Instance) {
		// A stale one may have lost its version.
		if version := in.versionOf(relative); relative.ID != task.Instance.ID && version != nil {
			approvers = append(approvers, relative.Approvers(version.Model)...)
		}
	}
	return approvers
}

// unattended says why the people assigned cannot finish a task, or "".
func (in *view) unattended(task engine.Task) string {
	assignee := task.Task.Assignee
	if len(in.members(assignee)) == 0 {
		switch principal := access.Get(in.r, assignee); {
		case principal == nil:
			return fmt.Sprintf("there is no user or group %q", assignee)
		case principal.Kind == access.Group:
			return fmt.Sprintf("the group %s has no enabled member", assignee)
		default:
			return fmt.Sprintf("the %s %s cannot sign in", principal.Kind, assignee)
		}
	}
	if !task.Task.Strict {
		return ""
	}
	m, related := in.versionOf(task.Instance).Model, in.relatedApprovers(task)
	able := func(principal string) (count int) {
		for _, member := range in.members(principal) {
			if flow.CheckDecider(m, task.Instance, task.Token, flow.Person{User: member.Name}, task.Task.Opened.Revision, related...) == nil {
				count++
			}
		}
		return count
	}
	missing := max(1, m.Step(task.Step).Task.Approvals-len(task.Task.Votes))
	if able(assignee) == 0 || assignee == task.Task.Pool && able(assignee) < missing {
		return fmt.Sprintf("too few people in %s may still decide it", assignee)
	}
	return ""
}
