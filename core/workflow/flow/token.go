package flow

import "time"

//go:generate go tool msgp -io=false -tests=false
//msgp:vartuple Token Task Mark
//msgp:shim time.Time as:int64 using:toMillis/fromMillis

// Wait is what a token waits for. Its numbers are stored.
type Wait uint8

// What a token can wait for.
const (
	entering    Wait = iota // nothing: it is about to begin its step
	leaving                 // nothing: it has finished its step
	ForCall                 // the engine, to call a step, a chooser or a rule
	ForRetry                // the end of a long backoff
	ForTask                 // a person
	ForTimer                // a time
	ForCallback             // an outside job
	ForChild                // a container's instance
	ForBranches             // the other side of an `and`
	ForRepair               // an administrator: the step has failed for good
	ForReviews              // those in the other branches of an `and`, before its step publishes

	dropped Wait = 255 // nothing: its branch has ended. It is never stored
)

// Token is a visit to a step. An instance has one, or one in each branch of an `and` and one at the split.
type Token struct {
	ID     int // new for each visit
	Parent int // the token at the enclosing `and`, or 0
	Step   string
	Wait   Wait
	Since  time.Time
	Due    time.Time // when the timer, the next attempt or the next poll is due
	Error  string    // of the last attempt

	Deadline time.Time // of the next timeout
	Timeouts int       // how often one has fired

	Turn     int    // counts the calls asked for, so that a late answer is known as such
	Failures int    // attempts that have failed in a row
	Route    string // picked by this step for the `or` that follows, or on an `or`, by the step before
	Branch   int    // of an `or`: how many branches have been ruled out

	Secret     string // of an external step's callback
	JobStarted bool   // an external step's first call has succeeded
	Child      uint64
	Task       *Task

	Holder uint64 // the process that makes its call, where several share the store; the engine sets it

	Paused time.Duration // for which its instance has been suspended since the visit began

	Deadlines []time.Time // of each of the step's timeouts; zero for one that will not fire
}

// Task is what a token that waits for a person adds.
type Task struct {
	Assignee  string
	Pool      string // the assignee before any delegation
	ClaimedBy string
	Opened    Mark       // the manifest then, moved along by the instance's own edits
	Votes     []Approval // where several must agree, those who have so far
	Strict    bool       // not everyone assigned may be able to complete it
	ByGrant   bool       // Assignee was handed it because of a read grant, so it shows them nothing without one

	Due          time.Time // zero without a due time
	Instructions string    // if they were computed; see InstructionsOf

	Seen []string // the fingerprints of the Typed variables that it has shown all along
}

// Overdue reports whether the task's due time has passed.
func (t *Task) Overdue(now time.Time) bool { return !t.Due.IsZero() && now.After(t.Due) }

// Mark names a request's manifest at some moment. It is zero for a URL.
type Mark struct {
	Revision string
	Edit     uint64 // not used since format 2
	Subject  string // see manifest.Manifest
}

// Alarm returns when the token next needs a Tick, or the zero time.
func (t *Token) Alarm() time.Time {
	switch t.Wait {
	case ForTimer, ForRetry, ForCallback:
		return earlier(t.Due, t.Deadline)
	case ForCall, ForTask, ForChild, ForBranches:
		return t.Deadline
	default:
		return time.Time{}
	}
}

// Moving reports whether the token waits for nothing but its instance to be resumed.
func (t *Token) Moving() bool { return t.Wait == entering || t.Wait == leaving }

// DueOrDeadline returns when a token's task is due, or without a due time, when it next times out.
func (t *Token) DueOrDeadline() time.Time {
	if t.Task != nil && !t.Task.Due.IsZero() {
		return t.Task.Due
	}
	return t.Deadline
}
