// Package bulk runs a model over many payloads, and keeps what became of each.
//
// A payload's status changes in the same commit as its instance or its edits, so after a crash none
// is skipped or changed twice.
package bulk

import (
	"fmt"
	"iter"
	"time"

	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/storage"
)

//go:generate go tool msgp -io=false -tests=false
//msgp:vartuple Run Plan Selection
//msgp:newtime
//msgp:timezone utc

// Runner says how a run's payloads are worked.
type Runner string

// The runners.
const (
	Engine   Runner = "engine"   // as real instances
	Serial   Runner = "serial"   // without instances, one at a time and in order
	Parallel Runner = "parallel" // without instances, many at a time
)

// State is where a run is in its life.
type State string

// The states.
const (
	Running   State = "RUNNING"
	Stopped   State = "STOPPED" // no further payload begins; those that are active go on
	Completed State = "COMPLETED"
)

// Selection says where a run's payloads came from.
type Selection struct {
	Query    string
	Language string
	Bindings map[string]string
	List     string // the name of the file, without a query
	Relative string // applied to each hit
}

// Plan is what was asked for.
type Plan struct {
	Title     string
	Model     string
	Version   int
	Runner    Runner
	Selection Selection
	Variables data.Map

	InFlight     int
	Rate         float64       // payloads begun per second; 0 for no limit
	Timeout      time.Duration // for each try at a payload; 0 for none
	Retries      int           // of a failed payload, from its failed step
	FailureShare float64       // past which the run stops; 0 for never
	Trial        int           // stop after beginning this many; 0 for all
	NoLaunchers  bool
	Purge        bool   // its completed instances, once the run completes
	Override     string // see flow.Instance
	Confined     bool   // likewise
}

// Run is a plan and how far it has come.
type Run struct {
	ID uint64
	Plan
	State     State
	Reason    string // why it stopped
	Initiator flow.Person
	Started   time.Time
	Ended     time.Time

	Total, Active, Succeeded, Failed int
	Cursor                           int // no chunk before this one has a pending payload
	Purged                           bool

	// Where the present stretch of running began. Its pace and its failure share count from there.
	Resumed                       time.Time
	SucceededBefore, FailedBefore int

	ReplacedBy uint64 // the repeat that has taken over from it, which leaves it stopped for good

	Undoes   uint64        // makes this run the record of an undo, which has no model and no driver
	Claim    storage.Claim // of the request that carries that undo out
	UndoneBy uint64        // the latest undo of this run
}

// Runs is keyed so that the newest comes first.
var (
	Runs = storage.NewTable("run", func(r *Run) string { return storage.Descending(r.ID) })

	unsettled = Runs.Index("unsettled", func(r *Run, keys *storage.Keys) {
		if !r.settled() {
			keys.Add("")
		}
	})
)

const runIDs storage.Sequence = "run"

// Get returns a run, or nil.
func Get(r storage.Reader, id uint64) *Run { return Runs.Get(r, storage.Descending(id)) }

// Unsettled visits the runs that have something left to do.
func Unsettled(r storage.Reader) iter.Seq2[string, *Run] { return unsettled.Scan(r, storage.Range{}) }

// Pending returns how many payloads wait to begin.
func (r *Run) Pending() int { return r.Total - r.Active - r.Succeeded - r.Failed }

// isOver reports whether no payload is left for the run to begin or to wait for.
func (r *Run) isOver() bool { return r.State == Completed || r.ReplacedBy != 0 || r.Undoes != 0 }

// settled reports whether the run has nothing left to do at all.
func (r *Run) settled() bool { return r.isOver() && (r.State != Completed || !r.Purge || r.Purged) }

// Finished returns how many payloads have succeeded, and how many failed, in the present stretch.
func (r *Run) Finished() (succeeded, failed int) {
	return max(0, r.Succeeded-r.SucceededBefore), max(0, r.Failed-r.FailedBefore)
}

func (r *Run) resume(now time.Time) {
	r.State, r.Reason, r.Ended, r.Purged = Running, "", time.Time{}, false
	r.Resumed, r.SucceededBefore, r.FailedBefore = now, r.Succeeded, r.Failed
}

// minimumSample keeps the first failure or two from stopping a run.
const minimumSample = 10

// updateState sets the state that the counts call for.
func (r *Run) updateState(now time.Time) {
	succeeded, failed := r.Finished()
	switch finished := succeeded + failed; {
	case r.Pending()+r.Active == 0:
		if r.State != Completed {
			r.State, r.Reason, r.Ended = Completed, "", now
		}
	case r.State == Completed: // someone has retried one of its instances
		r.resume(now)
	case r.State == Running && r.FailureShare > 0 && finished >= minimumSample && float64(failed) > r.FailureShare*float64(finished):
		r.State, r.Reason = Stopped, fmt.Sprintf("%d of %d payloads failed, more than %g%%", failed, finished, 100*r.FailureShare)
	}
}

// Limits on a run.
const (
	MaxPayloads = 5_000_000
	MaxInFlight = 100_000
	MaxRetries  = 100
)

// Check refuses numbers that make no sense.
func (p *Plan) Check() error {
	switch {
	case p.Runner != Engine && p.Runner != Serial && p.Runner != Parallel:
		return fault.Invalid.New("%.40q is not a runner; use %s, %s or %s", p.Runner, Engine, Serial, Parallel)
	case p.InFlight < 1 || p.InFlight > MaxInFlight:
		return fault.Invalid.New("the in-flight limit must be between 1 and %d", MaxInFlight)
	case p.Retries < 0 || p.Retries > MaxRetries:
		return fault.Invalid.New("the number of retries must be between 0 and %d", MaxRetries)
	case !(p.FailureShare >= 0 && p.FailureShare <= 1):
		return fault.Invalid.New("the failure share must be between 0 and 100%%")
	case !(p.Rate >= 0) || p.Trial < 0:
		return fault.Invalid.New("the rate and the size of a trial cannot be negative")
	}
	return nil
}
