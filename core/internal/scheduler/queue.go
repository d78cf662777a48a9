// Package scheduler handles stored records when their time comes: timers, deliveries, mail and expiry.
// What is due is read from an index, so a restart catches up by itself.
package scheduler

import (
	"iter"
	"time"

	"github.com/wftui/wftui/storage"
)

// Queue orders a table's records by when they are due.
type Queue[T any] struct {
	name    string
	table   *storage.Table[T]
	index   *storage.Index[T]
	due     func(*T) time.Time
	problem func(*T) string
	laneOf  func(*T) string // nil without lanes
	lane    string
}

// Declare adds a queue to a table, in a package-level variable. The name, a plural noun, is shown
// by `status` and is part of the stored format. A record for which due gives the zero time is not in it.
func Declare[T any](table *storage.Table[T], name string, due func(*T) time.Time) *Queue[T] {
	index := table.Index(name, func(record *T, keys *storage.Keys) {
		if at := due(record); !at.IsZero() {
			keys.Add(storage.Moment(at))
		}
	})
	return &Queue[T]{name: name, table: table, index: index, due: due}
}

// DeclareLanes is Declare for records that fall into lanes, each of which is run on its own.
func DeclareLanes[T any](table *storage.Table[T], name string, lane func(*T) string, due func(*T) time.Time) *Queue[T] {
	index := table.Index(name, func(record *T, keys *storage.Keys) { keys.Add(lane(record), storage.Moment(due(record))) })
	return &Queue[T]{name: name, table: table, index: index, due: due, laneOf: lane}
}

// Lane returns the queue of one lane.
func (q *Queue[T]) Lane(lane string) *Queue[T] {
	one := *q
	one.name, one.lane = q.name+" to "+lane, lane
	return &one
}

// entries visits the records' keys from a time on, each with when it is due.
func (q *Queue[T]) entries(r storage.Reader, from time.Time) iter.Seq2[string, time.Time] {
	return func(yield func(string, time.Time) bool) {
		var prefix string
		if q.laneOf != nil {
			prefix = storage.Fields(q.lane)
		}
		for entry, key := range q.index.Entries(r, storage.Range{Prefix: prefix, From: prefix + storage.Moment(from)}) {
			if !yield(key, time.UnixMilli(int64(storage.Number(entry[len(prefix):])))) {
				return
			}
		}
	}
}

// All visits the queue's records, the earliest first.
func (q *Queue[T]) All(r storage.Reader) iter.Seq[*T] {
	return func(yield func(*T) bool) {
		for key := range q.entries(r, time.Time{}) {
			if record := q.table.Get(r, key); record != nil && !yield(record) {
				return
			}
		}
	}
}

// Name returns the name that the queue was declared with.
func (q *Queue[T]) Name() string { return q.name }

// Retrying says where a record keeps why its last try failed. Such a record counts as overdue,
// although its next try is still to come.
func (q *Queue[T]) Retrying(problem func(*T) string) *Queue[T] {
	q.problem = problem
	return q
}

// Overdue counts the records that should have been handled by now, and gives one's problem.
func (q *Queue[T]) Overdue(r storage.Reader, now time.Time) (count int, problem string) {
	for key, due := range q.entries(r, time.Time{}) {
		late := !due.After(now)
		if q.problem == nil && !late {
			break
		}
		if q.problem != nil && (problem == "" || !late) {
			if record := q.table.Get(r, key); record != nil && q.problem(record) != "" {
				late, problem = true, q.problem(record)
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
