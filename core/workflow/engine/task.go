package engine

import (
	"iter"
	"time"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/storage"
)

// strictTasks stands in for an assignee in the task index, and collects the tasks that not everyone
// assigned may be able to complete. No user or group has this name.
const strictTasks = "$strict"

// Task is an open task.
type Task struct {
	Instance *flow.Instance
	*flow.Token
}

// CameThroughGrant reports whether the assignee got the task by a grant of their own, as an initiator does,
// and not because the model names them.
func (t Task) CameThroughGrant() bool {
	return t.Task.ByGrant || t.Task.Assignee == t.Instance.Initiator.User
}

// OpenTasks visits an instance's tokens that a person can act on now.
func OpenTasks(i *flow.Instance) iter.Seq[*flow.Token] {
	return func(yield func(*flow.Token) bool) {
		for t := range i.Tokens {
			if i.State == flow.Running && i.Tokens[t].Wait == flow.ForTask && !yield(&i.Tokens[t]) {
				return
			}
		}
	}
}

// Assignees visits the users and groups that have open tasks, with how many.
func Assignees(r storage.Reader) iter.Seq2[string, int] {
	return func(yield func(string, int) bool) {
		for fields, count := range perAssignee.Scan(r) {
			if !yield(fields[0], count) {
				return
			}
		}
	}
}

// Tasks visits the open tasks of these assignees, oldest first, each with its position.
// With strict it adds everyone's tasks that need four eyes or several approvals.
func Tasks(r storage.Reader, assignees []string, strict bool, after string) iter.Seq2[string, Task] {
	const tokenAt = 8 + 1 + 8 // in a position: after the time, its end, and the instance's id
	prefixes := prefixesOf(assignees)
	if strict {
		prefixes = append(prefixes, storage.Fields(strictTasks))
	}
	return func(yield func(string, Task) bool) {
		for position, instance := range load(r, byTask.Merge(r, prefixes, after)) {
			token := instance.Token(int(storage.Number(position[tokenAt:])))
			if token != nil && token.Task != nil && !yield(position, Task{instance, token}) {
				return
			}
		}
	}
}

// The two orders of a step's tasks in byStep.
const sinceStep, sinceStart = "t", "i"

// Stalled visits the open tasks of a model's step that have waited since cutoff or longer, oldest first,
// each with the time since when. With fromStart, that is the start of the instance. It reads no other task.
func Stalled(r storage.Reader, model, step string, fromStart bool, cutoff time.Time) iter.Seq2[time.Time, Task] {
	const tokenAt = 8 + 1 // in a position: after the time and its end
	prefix := storage.Fields(model, step, sinceStep)
	if fromStart {
		prefix = storage.Fields(model, step, sinceStart)
	}
	return func(yield func(time.Time, Task) bool) {
		for entry, instance := range byStep.Scan(r, storage.Range{Prefix: prefix}) {
			position := entry[len(prefix):]
			since := time.UnixMilli(int64(storage.Number(position))).UTC()
			if since.After(cutoff) || !yield(since, Task{instance, instance.Token(int(storage.Number(position[tokenAt:])))}) {
				return
			}
		}
	}
}

// Claimant returns who holds a task's claim. That of someone who can no longer act on it does not count.
func Claimant(r storage.Reader, task *flow.Task, now time.Time) string {
	if task.ClaimedBy == "" {
		return ""
	}
	holder := access.Identify(r, task.ClaimedBy)
	if holder != nil && (holder.Admin || holder.Is(task.Assignee) || access.Substitute(r, task.Assignee, now) == holder.Name) {
		return task.ClaimedBy
	}
	return ""
}
