package flow

import (
	"cmp"
	"slices"
	"time"

	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/publishing/review"
)

//go:generate go tool msgp -io=false -tests=false
//msgp:vartuple Instance Person Approval Choice Typed
//msgp:shim time.Time as:int64 using:toMillis/fromMillis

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

// Instance is one run of a model's version on a payload.
type Instance struct {
	ID        uint64
	Model     string
	Version   int
	State     State
	Reason    string // why it is aborted, suspended or stale
	Payload   string // a content path or a URL
	Initiator Person
	Variables data.Map
	Started   time.Time
	Ended     time.Time

	Parent      uint64 // the instance whose container step waits for this one
	ParentToken int
	Depth       int  // how many instances lie between this one and the one that a person started
	Background  bool // nobody waits for it, so its work yields to people's

	Tokens    []Token
	LastToken int
	Jumps     int  // backwards, since it last waited for a person, a time or a callback
	Waited    bool // ever; a transient model's instance is stored like any other from then on

	Approvals []Approval // the tasks completed on the way here, oldest first
	Voided    string     // the approved revision that an edit last voided
	People    []string   // those who have acted on its tasks

	History  []Entry // the latest entries
	Archived int     // how many earlier entries are stored apart

	Run         uint64 // the bulk run that it, or its parent, belongs to
	Item        int    // which of that run's payloads
	NoLaunchers bool   // its edits fire none

	Launcher string // that started it, or its parent
	Origin   uint64 // names the outside change that it descends from by that change's first instance; 0 in that one
	Remains  uint64 // if its payload's removal launched it: the instance for which the last state is kept

	Children []uint64 // every instance that its container steps have started

	Pinned   string // the revision of the manifest that an activation publishes in place of the present one
	PinnedAt string // the wait that pinned it, or its container; "" if that was before a restart

	Choices     []Choice   // the branches that the payload's content has chosen on the way here
	Carried     []Approval // those that were jumped over to choose again; they count when their task is reached
	Override    string     // an administrator's reason for passing refusals, open reviews and protections
	SuspendedAt time.Time  // while it is suspended

	Member *Member `msg:"-"` // never stored

	// A take-down belongs to the page that was meant, and to its public address.
	Document  uint64 // the payload's number at the start, if the model may withdraw
	Displaced bool   // the payload has been moved or deleted, so its path is not that address
	Address   string // the path that it had then, if a take-down was scheduled

	LoopToken int // LastToken at the first of its Jumps

	Confined bool // it descends from a lead's bulk run, so its steps change nothing outside that lead's part

	Typed []Typed // the variables that hold what people chose

	Aimed bool // Document is settled, also if it is 0: a page that comes to the path later is not the one meant

	Submission uint64 // if the payload is a release: the instance that submitting it started, which is this one or a parent

	Inherited []string // the variables that it has from its parent, and has not set since

	// Written has each Typed.Source that its steps have written. It holds while the payload is as they left it.
	Written []string
	LeftAs  string // a Mark.Subject
}

// Person is who did something. Actor is set when an administrator acted in User's name.
type Person struct{ User, Actor string }

// SameAs reports whether one human may be behind both.
func (p Person) SameAs(other Person) bool { return review.Person(p).SameAs(review.Person(other)) }

// Approval is one person's completion of a task.
type Approval struct {
	Step       string
	By         Person
	Route      string
	Revision   string   // what was approved; "" if the step is not an approval
	Refuses    bool     // the route turns the request down, so this is no approval
	FourEyes   bool     // as its task had it
	Failed     bool     // nobody has refused: the step has failed, and the flow has gone on by its `on_error`
	Assignee   string   // of the task, if an expression or a chooser named them
	OwnChange  bool     // see review.Decision
	BarsAuthor bool     // likewise
	Seen       []string // the fingerprints of the variables that its task showed, and each Mark.Subject that it has covered
}

// Approves reports whether a manifest was approved.
func (a Approval) Approves() bool { return a.Revision != "" && !a.Refuses }

// Choice is a branch, a jump or an assignee that the payload's content has decided.
type Choice struct {
	Step     string
	Taken    int    // the branch's index, or jumpTaken or jumpSkipped
	Subject  string // see Mark
	Assignee string // of a task that went to whom the content named
}

// Typed says that a variable holds something that people chose: a value from a task's form, or a copy of the payload's
// content. An approval outlasts a step's edit only if it covers all such that the step can read.
type Typed struct {
	Variable string
	Source   string   // the fingerprint of the value that was given, or the Mark.Subject of what was copied
	Via      []string // the fingerprints of the variables that steps have made of it, up to this one
	By       string   // who gave it; "" for a copy
	InReview bool     // they gave it with a decision
}

// Live reports whether the instance has not ended.
func (i *Instance) Live() bool { return i.State != Completed && i.State != Aborted }

// HasContent reports whether the payload is a content path, and not one whose removal launched the instance.
func (i *Instance) HasContent() bool { return i.HasPath() && i.Remains == 0 }

// Priority is the variable priority, or else urgency.
func (i *Instance) Priority() string {
	return cmp.Or(i.Variables["priority"].String(), i.Variables["urgency"].String())
}

// Token returns the token with that id, or nil.
func (i *Instance) Token(id int) *Token {
	for t := range i.Tokens {
		if i.Tokens[t].ID == id {
			return &i.Tokens[t]
		}
	}
	return nil
}

// First returns the first token that waits in that way, or nil.
func (i *Instance) First(wait Wait) *Token {
	for t := range i.Tokens {
		if i.Tokens[t].Wait == wait {
			return &i.Tokens[t]
		}
	}
	return nil
}

// Due returns when the instance next needs a Tick, or the zero time.
func (i *Instance) Due() (due time.Time) {
	if i.State == Running {
		for t := range i.Tokens {
			due = earlier(due, i.Tokens[t].Alarm())
		}
	}
	return due
}

// HasPath reports whether the payload is a content path, whether or not anything is there.
func (i *Instance) HasPath() bool { return i.Payload != "" && i.Payload[0] == '/' }

// UnderReview reports whether the payload's revision matters to an approval, a pin or an open task.
func (i *Instance) UnderReview() bool {
	return (i.HasContent() || i.IsRelease()) && (len(i.Approvals)+len(i.Carried) > 0 || i.Pinned != "" || i.First(ForTask) != nil)
}

// clone copies all that the machine changes in place. History is only appended to, and so is shared:
// two lines of change from one instance must not run at once unless one starts from Fork.
func (i *Instance) clone() *Instance {
	copied := *i
	copied.Tokens = slices.Clone(i.Tokens)
	copied.Approvals, copied.Carried, copied.Choices = slices.Clone(i.Approvals), slices.Clone(i.Carried), slices.Clone(i.Choices)
	copied.Typed = slices.Clone(i.Typed)
	for t, token := range copied.Tokens {
		if token.Task != nil {
			task := *token.Task
			task.Votes = slices.Clone(task.Votes)
			copied.Tokens[t].Task = &task
		}
	}
	return &copied
}

// Fork returns a copy that can be changed while the original is too.
func (i *Instance) Fork() *Instance {
	copied := i.clone()
	copied.History = append(make([]Entry, 0, max(usualHistory, len(i.History))), i.History...)
	return copied
}

// earlier takes the zero time for never.
func earlier(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}
