package service

import (
	"iter"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/automation/notify"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/flow"
)

// leadActions are what a lead may do with other people's tasks. None of them decides anything.
var leadActions = []api.Action{api.ActionComment, api.ActionDelegate, api.ActionRelease}

// findShown is findDiscussed that also lets in an auditor, who may only read.
func (in *view) findShown(id string) (*engine.Review, error) {
	instanceID, _, _ := parseTaskID(id)
	if instance := engine.Get(in.r, instanceID); instance != nil && in.overseesWork(instance.Location()) {
		return in.findVisibleReview(id)
	}
	return in.findDiscussed(id)
}

// findVisibleReview is findReview for a task that the caller may only oversee.
func (in *view) findVisibleReview(id string) (*engine.Review, error) {
	task, err := in.findVisibleTask(id)
	if err != nil {
		return nil, err
	}
	review, err := in.engine.ReviewOf(in.r, task)
	review.Manifest = in.visiblePart(review, review.Manifest)
	return review, err
}

// checkHandover keeps a lead from taking a task for themselves, since approving it would let them publish.
func (in *view) checkHandover(task engine.Task, to string) error {
	if in.standsFor(to) && !in.holds(task) && !in.standsFor(task.Task.Pool) {
		return fault.Denied.New("%s does not belong to %s, and a manage grant gives no right to decide its tasks; name someone else", in.user.Name, task.Task.Pool)
	}
	return nil
}

// managedTasksOf visits the tasks that a user or group is assigned or has claimed, and the caller manages.
func (in *view) managedTasksOf(holder string) iter.Seq[engine.Task] {
	return func(yield func(engine.Task) bool) {
		for _, instance := range engine.Involving(in.r, []string{holder}, "") {
			for token := range engine.OpenTasks(instance) {
				held := token.Task.Assignee == holder || token.Task.ClaimedBy == holder && holder != ""
				if held && in.managesWork(instance.Location()) && !yield(engine.Task{Instance: instance, Token: token}) {
					return
				}
			}
		}
	}
}

func (c *call) chaseTasks(request api.ChaseRequest) (api.Chased, error) {
	if err := checkComment(request.Comment); err != nil {
		return api.Chased{}, err
	}
	ids, err := read(c, func(in *view) ([]string, error) { return in.tasksToChase(request) })
	if err != nil {
		return api.Chased{}, err
	}
	chased, err := write(c, func(change *engine.Change) (api.Chased, error) {
		var tasks []engine.Task
		for _, id := range ids {
			task, err := c.noteChase(change, id, request.Comment)
			if err == nil {
				tasks = append(tasks, task)
			} else if !request.Overdue || fault.CodeOf(err) == fault.Internal { // an overdue one may just have been decided
				return api.Chased{}, err
			}
		}
		holders, missing, err := c.reminders.Chase(c.post(change), tasks, c.by.User, request.Comment)
		return api.Chased{Count: len(tasks), Holders: orEmpty(holders), Warnings: orEmpty(missing)}, err
	})
	if err != nil {
		return chased, err
	}
	return chased, c.settle(request.NoWait)
}

func (in *view) tasksToChase(request api.ChaseRequest) ([]string, error) {
	if request.Overdue == (len(request.Tasks) > 0) {
		return nil, fault.Invalid.New("name the tasks to chase, or ask for all that are overdue")
	}
	ids := slices.Compact(slices.Sorted(slices.Values(request.Tasks)))
	if request.Overdue {
		for _, task := range watched(in, in.tasksOf(true).oldestFirst)("") {
			if task.Task.Overdue(in.now) && in.managesWork(task.Instance.Location()) {
				ids = append(ids, engine.VisitID(task.Instance.ID, task.ID))
			}
		}
	}
	if len(ids) > MaxTasksAtOnce {
		return nil, fault.Invalid.New("that is %s, and at most %d are chased at once; use a reminder rule", text.Count(len(ids), "task"), MaxTasksAtOnce)
	}
	return ids, nil
}

// noteChase puts a chase into a task's history.
func (c *call) noteChase(change *engine.Change, id, comment string) (engine.Task, error) {
	in := c.over(change.Tx)
	task, err := in.findVisibleTask(id)
	if err != nil {
		return task, err
	}
	if !in.managesWork(task.Instance.Location()) {
		return task, fault.Denied.New("%s has no manage grant on the payload of task %s", c.user.Name, id)
	}
	note := strings.TrimSuffix("Reminded "+notify.Holder(change.Tx, task.Task, change.Now)+": "+comment, ": ")
	_, err = change.Apply(task.Instance.ID, flow.Comment{OnTask: flow.OnTask{Token: task.ID, By: c.by, Comment: note}})
	return task, err
}
