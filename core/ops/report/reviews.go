package report

import (
	"maps"
	"slices"
	"time"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/storage"
)

// reviews adds requests up. A request is an instance with all that its containers have started.
type reviews struct {
	r     storage.Reader
	query Query

	wentLive map[uint64]time.Time // the requests that published in the period and have yet to be counted
	families map[uint64]*summary  // instances with a parent or children, which wait until all of those are known
	sought   map[uint64]bool      // what missing has asked for
	kinds    map[string]access.Kind
	rows     map[rowID]*row
}

func newReviews(r storage.Reader, q Query) *reviews {
	v := &reviews{
		r: r, query: q, wentLive: map[uint64]time.Time{}, families: map[uint64]*summary{},
		sought: map[uint64]bool{}, kinds: map[string]access.Kind{}, rows: map[rowID]*row{},
	}
	// The log is never purged, and unlike a history it knows when an onTime came.
	for _, entry := range live.Log(r, "/", nil, "") {
		if entry.Time.Before(q.Since) && len(entry.Unknown) == 0 { // rows from before the log was kept are in no order
			break
		}
		if request := entry.Grounds.Origin.Request; request != 0 && entry.Action == manifest.Publish && q.Has(entry.Time) {
			v.wentLive[request] = entry.Time // the earliest comes last
		}
	}
	return v
}

func (v *reviews) add(s *summary) {
	if s.Parent == 0 && len(s.Children) == 0 {
		v.count(s, []*summary{s})
		return
	}
	member := *s
	member.Visits = nil
	v.families[s.ID] = &member
}

// missing returns, in order, the instances that the figures need although they were not at work in the period.
// It names none twice.
func (v *reviews) missing() (ids []uint64) {
	seek := func(id uint64) {
		if id != 0 && v.families[id] == nil && !v.sought[id] {
			v.sought[id], ids = true, append(ids, id)
		}
	}
	for id := range v.wentLive {
		seek(id)
	}
	for _, member := range v.families {
		seek(member.Parent)
		for _, child := range member.Children {
			seek(child)
		}
	}
	slices.Sort(ids)
	return ids
}

// count adds one request to every row that has a part in it.
func (v *reviews) count(root *summary, members []*summary) {
	liveAt := v.wentLive[root.ID]
	delete(v.wentLive, root.ID)
	if !v.query.covers(root) {
		return
	}
	rounds, decided := 0, map[*row]bool{} // true for the rows that decided within the period
	for _, member := range members {
		openings := map[string]int{}
		for i := range member.Tasks {
			t := &member.Tasks[i]
			if !t.Opened.Before(v.query.Until) {
				continue
			}
			if t.Review {
				openings[t.Step]++
				rounds = max(rounds, openings[t.Step])
			}
			v.countTask(t, v.sharedRows(root, t), decided)
		}
	}
	for row, inPeriod := range decided {
		if inPeriod || !liveAt.IsZero() {
			row.countRequest(rounds)
		}
		if !liveAt.IsZero() {
			row.toLive = append(row.toLive, liveAt.Sub(root.Started))
		}
	}
}

// sharedRows returns the rows that a task counts for, whoever decides it.
func (v *reviews) sharedRows(root *summary, t *task) []*row {
	rows := []*row{v.row(inAll, ""), v.row(byModel, root.Model)}
	if v.kindOf(t.Pool) == access.Group {
		rows = append(rows, v.row(byGroup, t.Pool))
	}
	return rows
}

func (v *reviews) countTask(t *task, shared []*row, decided map[*row]bool) {
	q := v.query
	for _, vote := range t.Votes {
		if !vote.Time.Before(q.Until) {
			continue
		}
		rows, inPeriod := shared, q.Has(vote.Time)
		if vote.By != "" {
			reviewer := v.row(byReviewer, vote.By)
			rows = append(slices.Clip(shared), reviewer)
			if inPeriod && !t.Due.IsZero() {
				reviewer.countDeadline(vote.Late)
			}
		}
		for i := 0; t.Review && i < len(rows); i++ {
			decided[rows[i]] = decided[rows[i]] || inPeriod
			if inPeriod {
				rows[i].countDecision(vote.Refuses)
			}
		}
	}
	v.countDeadline(t, shared)
}

// countDeadline counts a task that closed in the period, or was overdue at its end. The latter is also held
// against the person who has it, and the former against those who decided it.
func (v *reviews) countDeadline(t *task, rows []*row) {
	q := v.query
	closed := !t.Closed.IsZero() && q.Has(t.Closed)
	openAtEnd := t.Actionable || !t.Closed.Before(q.Until)
	overdue := openAtEnd && t.Due.Before(q.Until) && t.Due.Before(q.Now)
	if t.Due.IsZero() || !closed && !overdue {
		return
	}
	holder := t.ClaimedBy
	if holder == "" && v.kindOf(t.Assignee) == access.User {
		holder = t.Assignee
	}
	if overdue && holder != "" {
		rows = append(slices.Clip(rows), v.row(byReviewer, holder))
	}
	for _, row := range rows {
		row.countDeadline(overdue || t.Closed.After(t.Due))
	}
}

// kindOf returns "" for a name that is nobody's any more.
func (v *reviews) kindOf(name string) access.Kind {
	kind, known := v.kinds[name]
	if !known {
		if p := access.Get(v.r, name); p != nil {
			kind = p.Kind
		}
		v.kinds[name] = kind
	}
	return kind
}

func (v *reviews) row(of side, name string) *row {
	id := rowID{of, name}
	if v.rows[id] == nil {
		v.rows[id] = &row{ReviewFigures: api.ReviewFigures{Name: name}}
	}
	return v.rows[id]
}

func (v *reviews) result() api.Reviews {
	requests := map[*summary][]*summary{}
	for _, member := range v.families {
		root := member
		for v.families[root.Parent] != nil {
			root = v.families[root.Parent]
		}
		requests[root] = append(requests[root], member)
	}
	for root, members := range requests {
		v.count(root, members)
	}
	sides := map[side][]api.ReviewFigures{byModel: {}, byGroup: {}, byReviewer: {}}
	for _, id := range slices.SortedFunc(maps.Keys(v.rows), rowID.compare) {
		if row := v.rows[id]; row.Requests+row.Deadlines > 0 {
			sides[id.side] = append(sides[id.side], row.figures())
		}
	}
	return api.Reviews{Total: v.row(inAll, "").figures(), ByModel: sides[byModel], ByGroup: sides[byGroup], ByReviewer: sides[byReviewer]}
}
