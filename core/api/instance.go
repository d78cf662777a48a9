package api

import (
	"fmt"
	"strings"
	"time"

	"github.com/wftui/wftui/core/data"
)

// Operations on instances. Users see those that they started, hold or held a task in, or whose
// payload they may read. Initiators may terminate their own; other actions are for administrators.
var (
	Start            = declare[StartRequest, Instance]("instance.start", Users, Writes|Waits)
	ListInstances    = declare[ListInstancesRequest, Page[Instance]]("instance.list", Users, Reads)
	ShowInstance     = declare[ShowInstanceRequest, Instance]("instance.show", Users, Reads)
	ControlInstances = declare[ControlRequest, ControlResult]("instance.control", Users, Writes|Waits)
	Callback         = declare[CallbackRequest, CallbackResult]("instance.callback", Anyone, Writes|Waits)
)

// State is where an instance is in its life.
type State string

// The states.
const (
	Running   State = "RUNNING"
	Suspended State = "SUSPENDED"
	Completed State = "COMPLETED"
	Aborted   State = "ABORTED"
	Stale     State = "STALE"
)

// Purged stands for the state in the answer to a request whose instance has since ended and been purged.
const Purged State = "PURGED"

// States lists every state.
var States = []State{Running, Suspended, Completed, Aborted, Stale}

// Instance is one run of a model on a payload.
type Instance struct {
	ID         string     `json:"id"`
	Model      string     `json:"model"`
	ModelTitle string     `json:"model_title"`
	Version    int        `json:"version"`
	State      State      `json:"state"`
	Reason     string     `json:"reason,omitempty"` // why it is ABORTED, SUSPENDED or STALE
	Remedy     string     `json:"remedy,omitempty"` // what an administrator can do about a STALE one
	Payload    string     `json:"payload"`
	Initiator  string     `json:"initiator"`
	Parent     string     `json:"parent,omitempty"`
	Variables  data.Map   `json:"variables"`
	Started    time.Time  `json:"started"`
	Ended      *time.Time `json:"ended"`
	Failure    *Failure   `json:"failure"`
	Waiting    []Waiting  `json:"waiting"`
	Actions    Permits    `json:"actions,omitempty"` // in lists, only if asked for
	History    []Event    `json:"history,omitempty"` // oldest first; not in lists
	Diagram    []Step     `json:"diagram,omitempty"` // if asked for, and the version still exists
	// These two are only in lists, and only if a summary was asked for.
	PayloadTitle  string  `json:"payload_title,omitempty"`
	LatestComment *Remark `json:"latest_comment,omitempty"`
	// Notice tells whoever caused work that the rest of it needs a running server or console.
	Notice string `json:"notice,omitempty"`
	// Undelivered is only for whoever caused work.
	Undelivered Undelivered `json:"undelivered,omitempty"`
}

// Undelivered names the targets that have failed to take what a command has published or withdrawn.
type Undelivered []string

// Err says so, or is nil if there are none.
func (u Undelivered) Err() error {
	if len(u) == 0 {
		return nil
	}
	return fmt.Errorf("the change is saved, but has not reached %s; it is tried again, and `wftui status` says why", strings.Join(u, ", "))
}

// Trouble says why the instance's work is not done and will not go on by itself, or is nil.
func (i Instance) Trouble() error {
	if i.Failure != nil && i.Ended == nil {
		remedy := ""
		if i.Actions[ActionRetry].Allowed {
			remedy = "\nOnce the cause is fixed, run 'wftui instance retry " + i.ID + "'."
		}
		return fmt.Errorf("step %s failed: %s%s", i.Failure.Step, i.Failure.Message, remedy)
	}
	for _, place := range i.Waiting {
		if place.Holdup != nil {
			return fmt.Errorf("step %s is held up, since %s", place.Step, place.Holdup)
		}
	}
	return i.Undelivered.Err()
}

// Remark is what a person wrote with an action on an instance.
type Remark struct {
	Time time.Time `json:"time"`
	By   string    `json:"by"`
	Text string    `json:"text"`
}

// Failure is a step that failed for good.
type Failure struct {
	Step    string `json:"step"`
	Message string `json:"message"`
}

// WaitKind says what an instance is waiting for.
type WaitKind string

// The kinds of wait.
const (
	WaitTask     WaitKind = "task"
	WaitProcess  WaitKind = "process" // a step, chooser or rule is queued or running
	WaitRetry    WaitKind = "retry"
	WaitTimer    WaitKind = "timer"
	WaitExternal WaitKind = "external"
	WaitChild    WaitKind = "container"
	WaitFailed   WaitKind = "failed"
)

// Waiting is one place where an instance stands.
type Waiting struct {
	Step     string     `json:"step"`
	Title    string     `json:"title"`
	Stage    string     `json:"stage,omitempty"`
	Kind     WaitKind   `json:"kind"`
	Since    time.Time  `json:"since"`
	Due      *time.Time `json:"due,omitempty"`    // the next timer, retry, poll or timeout
	Task     string     `json:"task,omitempty"`   // at a container, the child's first open one
	Holder   string     `json:"holder,omitempty"` // who claimed the task, or else its assignee
	Child    string     `json:"child,omitempty"`
	Token    string     `json:"token,omitempty"`   // an external step's, for administrators
	Message  string     `json:"message,omitempty"` // the last error, or the step's own progress report
	Progress float64    `json:"progress,omitempty"`
	Holdup   *Holdup    `json:"holdup,omitempty"` // at a container of a running instance
}

// Holdup is a child, at any depth, that will not go on until an administrator acts.
type Holdup struct {
	Instance string `json:"instance"`
	State    State  `json:"state"`            // RUNNING if a step has failed
	Reason   string `json:"reason,omitempty"` // only for those who may see the child
}

// String says which child stands still, and why.
func (h Holdup) String() string {
	condition := " is " + strings.ToLower(string(h.State))
	if h.State == Running {
		condition = " has failed"
	}
	return strings.TrimSuffix("instance "+h.Instance+condition+": "+h.Reason, ": ")
}

// Event is one line of an instance's history. Its Event is one of started, opened, completed,
// approved (one of several approvals), claimed, released, delegated, commented, stepped_back,
// routed, jumped, split, joined, waiting, retrying, failed, retried, timed_out, voided, cancelled,
// moved, suspended, resumed, restarted, migrated, stale, terminated and finished.
type Event struct {
	Time     time.Time  `json:"time"`
	Step     string     `json:"step"`
	Title    string     `json:"title,omitempty"` // of the step
	Event    string     `json:"event"`
	By       string     `json:"by"`
	Actor    string     `json:"actor,omitempty"` // the administrator who acted as By
	Route    string     `json:"route,omitempty"`
	Revision string     `json:"revision,omitempty"`
	Comment  string     `json:"comment"`
	Detail   string     `json:"detail,omitempty"` // in the engine's words: the error, the delegate, the plugin's version
	Due      *time.Time `json:"due,omitempty"`    // of the task that was opened or decided
	Late     bool       `json:"late,omitempty"`   // it was decided after that
}

// StartRequest starts a model. Like every write that causes work, it is answered once that work
// has come to rest, or with NoWait as soon as it is durable.
type StartRequest struct {
	Model     string   `json:"model"`
	Payload   string   `json:"payload"` // a path, a node id or a URL
	Variables data.Map `json:"variables,omitempty"`
	Key       string   `json:"key,omitempty"` // a repeated key gives the first instance
	Comment   string   `json:"comment,omitempty"`
	// Override is an administrator's reason for publishing past a refusal, an open review or a protection.
	Override string `json:"override,omitempty"`
	NoWait   bool   `json:"no_wait,omitempty"`
}

// InstanceFilter selects instances. Empty fields select everything.
type InstanceFilter struct {
	State     State  `json:"state,omitempty"` // in any letter case
	Model     string `json:"model,omitempty"`
	Payload   string `json:"payload,omitempty"` // this path and what is below it, or a URL
	Initiator string `json:"initiator,omitempty"`
	Failed    bool   `json:"failed,omitempty"`
	Step      string `json:"step,omitempty"`  // that failed
	Cause     string `json:"cause,omitempty"` // a CauseGroup's whole cause, or its id
}

// ListInstancesRequest lists instances, newest first; with Payload, in order of payload.
type ListInstancesRequest struct {
	InstanceFilter
	Paging
	Actions bool `json:"actions,omitempty"` // also say what the caller may do with each
	Summary bool `json:"summary,omitempty"` // also give each one's title and latest comment
	// Search keeps those that have each of its words in their path, title, model, state, step, holder or latest comment.
	Search string `json:"search,omitempty"`
}

// ShowInstanceRequest asks for one instance with its history.
type ShowInstanceRequest struct {
	ID      string `json:"id"`
	Diagram bool   `json:"diagram,omitempty"`
}

// ControlRequest takes an action on the instances named, all of them or none; or with All, on every
// instance that matches the filter and allows the action.
type ControlRequest struct {
	Action  Action         `json:"action"`
	IDs     []string       `json:"ids,omitempty"`
	All     bool           `json:"all,omitempty"`
	Filter  InstanceFilter `json:"filter,omitzero"`
	Comment string         `json:"comment,omitempty"`
	DryRun  bool           `json:"dry_run,omitempty"` // only count, for a confirmation
	NoWait  bool           `json:"no_wait,omitempty"`
}

// ControlResult says how many instances an action reached.
type ControlResult struct {
	Count     int        `json:"count"`
	Instances []Instance `json:"instances"`        // those named by id
	Failed    int        `json:"failed,omitempty"` // with All: how many of them now have a failed step
}

// CallbackRequest finishes an external step. Its token works once.
type CallbackRequest struct {
	Token     string   `json:"token"`
	Variables data.Map `json:"variables,omitempty"`
	Route     string   `json:"route,omitempty"`
	Fail      string   `json:"fail,omitempty"` // fails the step with this message
	NoWait    bool     `json:"no_wait,omitempty"`
}

// CallbackResult tells the holder of a token no more than that it worked.
type CallbackResult struct {
	ID     string `json:"id"` // of the instance
	State  State  `json:"state"`
	Notice string `json:"notice,omitempty"`
	Failed bool   `json:"failed,omitempty"` // a step has failed since; the caller has no name, and is not told why
}
