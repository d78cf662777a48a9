package gate

import (
	"slices"
	"time"

	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/publishing/review"
	"github.com/wftui/wftui/storage"
)

//go:generate go tool msgp -io=false -tests=false -unexported
//msgp:vartuple Request pathState
//msgp:newtime
//msgp:timezone utc

// Stage says what a request is waiting for. Its numbers are stored.
type Stage uint8

// The stages in which a request concerns others.
const (
	Reviewing   Stage = iota + 1 // for an approval, after which it can publish
	Publishing                   // for the time of its publication
	Withdrawing                  // for the time of its withdrawal
)

// Request is an open request as other requests see it.
type Request struct {
	ID       uint64 // its outermost instance
	Model    string
	By       string
	Started  time.Time
	Stage    Stage
	Schedule review.Schedule // unless it is Reviewing
}

// pathState is what is under way at a path. It is one record, so that the commit loop needs no scan.
type pathState struct {
	Path     string
	Requests []Request
	Refused  uint64 // the document that was refused here; see refusalsAt
}

var (
	pathStates = storage.NewTable("publishing path", func(p *pathState) string { return p.Path })
	// scheduledPaths spares the calendar the many paths that are only in review.
	scheduledPaths = pathStates.Index("scheduled", func(p *pathState, keys *storage.Keys) {
		if slices.ContainsFunc(p.Requests, func(q Request) bool { return q.Stage != Reviewing }) {
			keys.Add(p.Path)
		}
	})
)

func stateAt(r storage.Reader, path string) pathState {
	if state := pathStates.Get(r, path); state != nil {
		return *state
	}
	return pathState{Path: path}
}

func (p pathState) save(tx *storage.Tx) {
	if len(p.Requests) == 0 && p.Refused == 0 {
		pathStates.Delete(tx, p.Path)
	} else {
		pathStates.Put(tx, &p)
	}
}

// RequestsAt returns the open requests on a document's path, oldest first.
func RequestsAt(r storage.Reader, path string) []Request { return stateAt(r, path).Requests }

// RequestAt returns one of them, or the zero Request.
func RequestAt(r storage.Reader, path string, id uint64) Request {
	for _, request := range RequestsAt(r, path) {
		if request.ID == id {
			return request
		}
	}
	return Request{}
}

// schedulesSince returns the publications of an entry's path that other requests have scheduled since a decision.
func schedulesSince(r storage.Reader, entry manifest.Entry, request, decision uint64) (events []review.Event) {
	if entry.Action != manifest.Publish {
		return nil
	}
	for _, other := range RequestsAt(r, entry.Path) {
		if other.Stage == Publishing && other.ID != request && other.Schedule.Number > decision {
			events = append(events, review.Event{Action: manifest.Publish, Pending: true, Time: other.Schedule.Made, Decided: other.Schedule.Number})
		}
	}
	return events
}

// Track records where a request on a path stands. One without a Stage is forgotten.
func Track(tx *storage.Tx, path string, request Request) {
	state := stateAt(tx, path)
	state.Requests = slices.DeleteFunc(slices.Clone(state.Requests), func(other Request) bool { return other.ID == request.ID })
	if request.Stage != 0 {
		state.Requests = append(state.Requests, request)
	}
	if request.Stage == Reviewing {
		live.Disturb(tx, path, DocumentAt(tx, path))
	}
	state.save(tx)
}

// NewSchedule numbers a decision that is made now, and takes effect at some time.
func (g Gate) NewSchedule(due time.Time, pinned bool) review.Schedule {
	return review.Schedule{Number: live.Decisions.Next(g.Tx), Made: g.Now, Due: due, Pinned: pinned}
}
