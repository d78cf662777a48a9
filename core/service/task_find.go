package service

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/storage"
)

// findTask returns an open task of the caller's. To someone who had it, it says what became of it.
func (in *view) findTask(id string) (engine.Task, error) {
	return in.findTaskIf(id, func(*flow.Instance) bool { return in.user.Admin })
}

// findVisibleTask also finds a task that the caller only oversees, and so may not decide.
func (in *view) findVisibleTask(id string) (engine.Task, error) {
	return in.findTaskIf(id, func(instance *flow.Instance) bool { return in.overseesWork(instance.Location()) })
}

// findTaskIf finds the caller's own tasks, and any task of an instance that passes a test.
func (in *view) findTaskIf(id string, anyTaskOf func(*flow.Instance) bool) (engine.Task, error) {
	absent := fault.NotFound.New("there is no open task %.80q for %s", id, in.user.Name)
	number, tokenID, wellFormed := parseTaskID(id)
	if !wellFormed {
		return engine.Task{}, fault.NotFound.New("there is no task %.80q; a task's id looks like 12.3, and `wftui inbox` lists them", id)
	}
	instance := engine.Get(in.r, number)
	if instance == nil {
		return engine.Task{}, absent
	}
	token := instance.Token(tokenID)
	if token != nil && token.Wait == flow.ForTask && (anyTaskOf(instance) || in.standsFor(token.Task.Assignee)) {
		if instance.State != flow.Running {
			return engine.Task{}, fault.Conflict.New("task %s is on hold, because instance %d is %s", id, number, instance.State)
		}
		return engine.Task{Instance: instance, Token: token}, nil
	}
	history := slices.DeleteFunc(slices.Clone(engine.History(in.r, instance)), func(e flow.Entry) bool { return e.Token != tokenID })
	if !slices.ContainsFunc(history, func(e flow.Entry) bool { return e.To != "" && (anyTaskOf(instance) || in.standsFor(e.To)) }) {
		return engine.Task{}, absent
	}
	if token != nil && token.Wait == flow.ForTask {
		return engine.Task{}, fault.Conflict.New("task %s is now with %s", id, token.Task.Assignee)
	}
	return engine.Task{}, fault.Conflict.New("task %s is no longer open: %s", id, fate(instance, history[len(history)-1]))
}

func parseTaskID(id string) (instance uint64, token int, wellFormed bool) {
	instanceID, visit, _ := strings.Cut(id, ".")
	instance, badInstance := strconv.ParseUint(instanceID, 10, 64)
	token, badToken := strconv.Atoi(visit)
	return instance, token, badInstance == nil && badToken == nil
}

// openTask returns a task that can be acted on now, whoever has it.
func openTask(r storage.Reader, instanceID uint64, tokenID int) (task engine.Task, open bool) {
	instance := engine.Get(r, instanceID)
	if instance == nil || instance.State != flow.Running {
		return task, false
	}
	token := instance.Token(tokenID)
	return engine.Task{Instance: instance, Token: token}, token != nil && token.Wait == flow.ForTask
}

// findDiscussed is findReview that also lets in a lead, and a requester. Their request's tasks were
// not given to a requester, so they need a grant of their own on the payload.
func (in *view) findDiscussed(id string) (*engine.Review, error) {
	instanceID, tokenID, _ := parseTaskID(id)
	task, open := openTask(in.r, instanceID, tokenID)
	if open && in.managesWork(task.Instance.Location()) {
		return in.findVisibleReview(id)
	}
	if !open || task.Instance.Initiator.User != in.user.Name || in.holds(task) {
		return in.findReview(id)
	}
	review, err := in.engine.ReviewOf(in.r, task)
	closed := func(entry manifest.Entry) bool {
		return !in.user.Can(access.Read, entry.Path) && entry.Reason == manifest.Requested
	}
	if err != nil || task.Instance.HasPath() && !in.user.Can(access.Read, task.Instance.Payload) ||
		review.Manifest != nil && slices.ContainsFunc(review.Manifest.Entries, closed) {
		return in.findReview(id) // which refuses it as it would to anyone
	}
	review.Manifest = in.visiblePart(review, review.Manifest)
	return review, nil
}

// holds reports whether the caller may act on a task, and not only talk about it.
func (in *view) holds(task engine.Task) bool {
	return in.user.Admin || in.standsFor(task.Task.Assignee)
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

// findReview is findTask for a caller who needs the task's manifest.
func (in *view) findReview(id string) (*engine.Review, error) {
	task, err := in.findTask(id)
	if err != nil {
		return nil, err
	}
	return in.engine.ReviewOf(in.r, task)
}

// reviewOf is for what can be done with a task even if its manifest cannot be drawn up. Opening it tells why.
func (in *view) reviewOf(task engine.Task) *engine.Review {
	review, _ := in.engine.ReviewOf(in.r, task)
	return review
}

// checkClaim refuses a task that someone else has claimed.
func (in *view) checkClaim(task engine.Task) error {
	claimant := in.claimant(task)
	if claimant == "" || claimant == in.user.Name || in.user.Admin || access.Substitute(in.r, claimant, in.now) == in.user.Name {
		return nil
	}
	return fault.Conflict.New("%s has claimed this task", claimant)
}

// checkTaskAction says why the caller may not take an action on a task that they can see.
func (in *view) checkTaskAction(action api.Action, task *engine.Review) error {
	steers := in.managesWork(task.Instance.Location()) && slices.Contains(leadActions, action)
	if action == api.ActionComment && task.Instance.Initiator.User == in.user.Name {
		return nil
	}
	if !steers && !in.holds(task.Task) {
		return fault.Denied.New("the task is with %s", task.Task.Task.Assignee)
	}
	if err := in.checkClaim(task.Task); err != nil && !steers && action != api.ActionComment {
		return err
	}
	switch {
	case action == api.ActionRelease && in.claimant(task.Task) == "":
		return fault.Conflict.New("nobody has claimed this task")
	case action == api.ActionBack:
		_, err := flow.PreviousTask(in.versionOf(task.Instance).Model, task.Instance, task.Token)
		return err
	case action == api.ActionComplete || action == api.ActionClaim:
		return cmp.Or(task.MayDecide(in.by, in.user.Admin, false), in.checkOutsider(task))
	default:
		return nil
	}
}

// unattended says why the people assigned cannot finish a task, or "".
func (in *view) unattended(task *engine.Review) string {
	assignee := task.Task.Task.Assignee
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
	missing := 1
	if assignee == task.Task.Task.Pool {
		missing = max(1, in.versionOf(task.Instance).Step(task.Step).Task.Approvals-len(task.Voters()))
	}
	for _, member := range in.members(assignee) {
		if in.mayApprove(task, member.Name) {
			missing--
		}
		if missing == 0 {
			return ""
		}
	}
	return fmt.Sprintf("too few people in %s may still decide it", assignee)
}

func (in *view) isAdmin(name string) bool {
	identity := access.Identify(in.r, name)
	return identity != nil && identity.Admin
}
