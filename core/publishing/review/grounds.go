package review

import (
	"slices"
	"time"
)

//go:generate go tool msgp -io=false -tests=false
//msgp:vartuple Person Origin Grounds Schedule
//msgp:newtime
//msgp:timezone utc

// Person is who did something. Actor is set when an administrator acted in User's name.
type Person struct{ User, Actor string }

// SameAs reports whether one human may be behind both.
func (p Person) SameAs(other Person) bool {
	return p.User != "" && (p.User == other.User || p.User == other.Actor) ||
		p.Actor != "" && (p.Actor == other.User || p.Actor == other.Actor)
}

// Names returns the users among some people, in order and each once.
func Names(people []Person) []string {
	names := []string{}
	for _, person := range people {
		if !slices.Contains(names, person.User) {
			names = append(names, person.User)
		}
	}
	return names
}

// Origin says who asks for a change, and through what.
type Origin struct {
	Requester Person
	Request   uint64   // the outermost instance; 0 if none is stored
	Models    []string // the step's model, and then those that contain it
	Run       uint64
	Release   string
	Override  string // an administrator's reason for passing every hold
	Item      int    // the number of the Run's payload
	Ended     bool   // the Release came to its end, rather than being rolled back by someone
}

// Uses reports whether the change comes through one of some models.
func (o Origin) Uses(models []string) bool {
	return slices.ContainsFunc(o.Models, func(model string) bool { return slices.Contains(models, model) })
}

// Cause says what allowed a change.
type Cause string

// The causes.
const (
	ByReview   Cause = "review"
	ByTimeout  Cause = "timeout"  // the model approves when nobody decides in time
	ByRight    Cause = "right"    // to publish without a review
	ByOffTime  Cause = "offTime"  // of the revision that was live
	ByRollback Cause = "rollback" // to what was live before
	Unknown    Cause = "unknown"  // it happened before the log was kept
)

// Grounds are why a change was cleared. The log keeps them.
type Grounds struct {
	Origin    Origin
	Cause     Cause
	Approvers []Person
}

// Schedule is a decision that takes effect later than it was made.
type Schedule struct {
	// Number places the decision among all others: schedules and rows of the log share one sequence.
	Number uint64
	Made   time.Time
	Due    time.Time
	Pinned bool // what is published was fixed when the schedule was made
}
