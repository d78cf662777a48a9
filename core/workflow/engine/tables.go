package engine

import (
	"slices"
	"strconv"

	"github.com/wftui/wftui/core/internal/scheduler"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/storage"
)

// An instance is one record, so a step writes one key. The indexes below change only when an instance
// starts, ends or begins to wait in another way; ready work, tasks and timers have no records of their own.
var (
	// Instances is keyed so that the newest comes first.
	Instances = storage.NewTable("instance", func(i *flow.Instance) string { return Key(i.ID) }).ShortLived()

	byStatus = Instances.Index("status", func(i *flow.Instance, keys *storage.Keys) {
		keys.Add(string(StatusOf(i)), i.Model)
	})
	perStatus = Instances.Counter("status", func(i *flow.Instance, keys *storage.Keys) {
		keys.Add(string(StatusOf(i)), i.Model, strconv.Itoa(i.Version))
	})
	byPayload = Instances.Index("payload", addPayloadKey)
	// A move or a removal looks for these in the commit loop, however many have ended there.
	liveByPayload = Instances.Index("live payload", func(i *flow.Instance, keys *storage.Keys) {
		if i.Live() && i.HasContent() {
			addPayloadKey(i, keys)
		}
	})
	byPerson = Instances.Index("person", func(i *flow.Instance, keys *storage.Keys) {
		// What a launcher or a bulk run starts becomes its initiator's request once it waits, as for a review.
		if (!i.Background || i.Waited) && i.Parent == 0 {
			keys.Add(i.Initiator.User)
		}
		for _, person := range i.People {
			keys.Add(person)
		}
		for token := range OpenTasks(i) {
			keys.Add(token.Task.Assignee)
		}
	})
	byTask = Instances.Index("task", func(i *flow.Instance, keys *storage.Keys) {
		for token := range OpenTasks(i) {
			since, id := storage.Moment(token.Since), storage.Ascending(i.ID)+storage.Ascending(uint64(token.ID))
			keys.Add(token.Task.Assignee, since, id)
			if token.Task.Strict {
				keys.Add(strictTasks, since, id)
			}
		}
	})
	byStep = Instances.Index("step", func(i *flow.Instance, keys *storage.Keys) {
		for token := range OpenTasks(i) {
			id := storage.Ascending(uint64(token.ID))
			keys.Add(i.Model, token.Step, sinceStep, storage.Moment(token.Since), id)
			keys.Add(i.Model, token.Step, sinceStart, storage.Moment(i.Started), id)
		}
	})
	perAssignee = Instances.Counter("assignee", func(i *flow.Instance, keys *storage.Keys) {
		for token := range OpenTasks(i) {
			keys.Add(token.Task.Assignee)
		}
	})
	timers = scheduler.Declare(Instances, "timers", (*flow.Instance).Due)
)

// addPayloadKey runs at each step, so it does not build the text of content.Below.
func addPayloadKey(i *flow.Instance, keys *storage.Keys) {
	keys.AddJoined(i.Payload, content.BelowSuffix(i.Payload))
}

const instanceIDs storage.Sequence = "instance"

// Key returns an instance's key in Instances.
func Key(id uint64) string { return storage.Descending(id) }

// Get returns an instance, or nil.
func Get(r storage.Reader, id uint64) *flow.Instance { return Instances.Get(r, Key(id)) }

// GetAll returns those that exist of some instances, given oldest first. It reads them in the order of
// their keys, which is the quicker one.
func GetAll(r storage.Reader, ids []uint64) []*flow.Instance {
	instances := make([]*flow.Instance, 0, len(ids))
	for _, id := range slices.Backward(ids) {
		if instance := Get(r, id); instance != nil {
			instances = append(instances, instance)
		}
	}
	slices.Reverse(instances)
	return instances
}

// Status is an instance's state, with RUNNING told apart by whether it has a call to make and whether
// it has failed. One index on it serves the lists, the counts and the recovery of ready work.
type Status string

// The statuses of a running instance. Any other's is its state.
const (
	Working       Status = "working"
	Waiting       Status = "waiting"
	Failed        Status = "failed"
	FailedWorking Status = "failed and working" // in different branches
)

// StatusOf returns an instance's status.
func StatusOf(i *flow.Instance) Status {
	if i.State != flow.Running {
		return Status(i.State)
	}
	switch working, failed := i.First(flow.ForCall) != nil, i.First(flow.ForRepair) != nil; {
	case working && failed:
		return FailedWorking
	case working:
		return Working
	case failed:
		return Failed
	default:
		return Waiting
	}
}

// State returns the state of the instances with this status.
func (s Status) State() flow.State {
	if s == Working || s == Waiting || s.HasFailed() {
		return flow.Running
	}
	return flow.State(s)
}

// HasFailed reports whether instances with this status have a failed step.
func (s Status) HasFailed() bool { return s == Failed || s == FailedWorking }

// HasWork reports whether instances with this status have a call to make.
func (s Status) HasWork() bool { return s == Working || s == FailedWorking }
