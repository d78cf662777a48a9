package flow

import "time"

//go:generate go tool msgp -io=false -tests=false
//msgp:vartuple Entry
//msgp:shim time.Time as:int64 using:toMillis/fromMillis

// usualHistory is how many entries an instance has room for at first.
const usualHistory = 8

// Entry is one line of an instance's history.
type Entry struct {
	Time     time.Time
	Kind     EntryKind
	Step     string
	Token    int
	By       Person
	To       string // who has the task from here on
	Route    string
	Revision string
	Comment  string // in a person's or a step's words
	Detail   string // in the engine's

	Due time.Time // of the task that was opened or decided, if it had a due time
	// Refuses says that Route turned the request down, which a later version of the model may no longer tell.
	Refuses bool
}

// Late reports whether the entry is of a task that was decided after its due time.
func (e Entry) Late() bool { return e.Kind != TaskOpened && !e.Due.IsZero() && e.Time.After(e.Due) }

// EntryKind is what an Entry records. Its numbers are stored.
type EntryKind uint8

// What can happen.
const (
	WasStarted EntryKind = iota
	TaskOpened
	StepCompleted
	TaskApproved
	TaskClaimed
	TaskReleased
	TaskDelegated
	TaskCommented
	SteppedBack
	Routed
	Jumped
	Split
	Joined
	BeganWaiting
	WillRetry
	StepFailed
	StepRetried
	TimedOut
	ApprovalVoided
	StepCancelled
	WasMoved
	WasSuspended
	WasResumed
	WasRestarted
	BecameStale
	WasTerminated
	Finished
	WasMigrated
)

var entryKindNames = [...]string{
	WasStarted: "started", TaskOpened: "opened", StepCompleted: "completed", TaskApproved: "approved",
	TaskClaimed: "claimed", TaskReleased: "released", TaskDelegated: "delegated", TaskCommented: "commented",
	SteppedBack: "stepped_back", Routed: "routed", Jumped: "jumped", Split: "split", Joined: "joined",
	BeganWaiting: "waiting", WillRetry: "retrying", StepFailed: "failed", StepRetried: "retried",
	TimedOut: "timed_out", ApprovalVoided: "voided", StepCancelled: "cancelled", WasMoved: "moved",
	WasSuspended: "suspended", WasResumed: "resumed", WasRestarted: "restarted", BecameStale: "stale",
	WasTerminated: "terminated", Finished: "finished", WasMigrated: "migrated",
}

func (k EntryKind) String() string { return entryKindNames[k] }
