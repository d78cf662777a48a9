// Package scheduler handles stored records when their time comes: timers, deliveries, mail and expiry.
// What is due is read from an index, so a restart catches up by itself.
package scheduler

import (
	"iter"
	"time"

	"github.com/wftui/wftui/storage"
)

// Agenda orders a table's records by when they are due.
type Agenda[T any] struct {
	name    string
	table   *storage.Table[T]
	index   *storage.Index[T]
	due     func(*T) time.Time
	problem func(*T) string
	laneOf  func(*T) string // nil without lanes
	lane    string
}

// Declare adds an agenda to a table, in a package-level variable. The name, a plural noun, is shown
// by `status` and is part of the stored format. A record for which due gives the zero time is not on it.
func Declare[T any](table *storage.Table[T], name string, due func(*T) time.Time) *Agenda[T] {
	index := table.Index(name, func(record *T, keys *storage.Keys) {
		if at := due(record); !at.IsZero() {
			keys.Add(storage.Moment(at))
		}
	})
	return &Agenda[T]{name: name, table: table, index: index, due: due}
}

// DeclareLanes is Declare for records that fall into lanes, each of which is run on its own.
func DeclareLanes[T any](table *storage.Table[T], name string, lane func(*T) string, due func(*T) time.Time) *Agenda[T] {
	index := table.Index(name, func(record *T, keys *storage.Keys) { keys.Add(lane(record), storage.Moment(due(record))) })
	return &Agenda[T]{name: name, table: table, index: index, due: due, laneOf: lane}
}

// Lane returns the agenda of one lane.
func (a *Agenda[T]) Lane(lane string) *Agenda[T] {
	one := *a
	one.name, one.lane = a.name+" to "+lane, lane
	return &one
}

// entries visits the records' keys from a time on, each with when it is due.
func (a *Agenda[T]) entries(r storage.Reader, from time.Time) iter.Seq2[string, time.Time] {
	return func(yield func(string, time.Time) bool) {
		var prefix string
		if a.laneOf != nil {
			prefix = storage.Fields(a.lane)
		}
		for entry, key := range a.index.Entries(r, storage.Range{Prefix: prefix, From: prefix + storage.Moment(from)}) {
			if !yield(key, time.UnixMilli(int64(storage.Number(entry[len(prefix):])))) {
				return
			}
		}
	}
}

// Name returns the name that the agenda was declared with.
func (a *Agenda[T]) Name() string { return a.name }

// Retrying says where a record keeps why its last try failed. Such a record counts as overdue,
// although its next try is still to come.
func (a *Agenda[T]) Retrying(problem func(*T) string) *Agenda[T] {
	a.problem = problem
	return a
}

// Overdue counts the records that should have been handled by now, and gives one's problem.
func (a *Agenda[T]) Overdue(r storage.Reader, now time.Time) (count int, problem string) {
	for key, due := range a.entries(r, time.Time{}) {
		late := !due.After(now)
		if a.problem == nil && !late {
			break
		}
		if a.problem != nil && (problem == "" || !late) {
			if record := a.table.Get(r, key); record != nil && a.problem(record) != "" {
				late, problem = true, a.problem(record)
			}
		}
		if late {
			count++
		}
	}
	return count, problem
}

// Backoff returns how long to wait after a number of failures: from 5 seconds, doubling, up to an hour.
func Backoff(failures int) time.Duration {
	return min(5*time.Second<<min(max(failures-1, 0), 10), time.Hour)
}
