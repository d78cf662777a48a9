package inbox

import (
	"cmp"
	"encoding/json"
	"slices"
)

// place is where a task sorts. Among equals the older task comes first.
type place struct {
	Group, Key sortKey
	Since      int64
	Instance   uint64
	Token      int
}

func (p *place) cursor() string {
	encoded, _ := json.Marshal(p) // its numbers are finite
	return string(encoded)
}

type ranked struct {
	place
	row row
}

// ranking keeps the first tasks that follow a cursor, in memory that does not grow with the number offered.
type ranking struct {
	reverse bool
	after   *place // nil on the first page
	size    int    // one more than the page, to learn whether another follows
	kept    []*ranked
	worst   *place    // that can still be on the page; nil until enough have been offered
	spare   []*ranked // dropped from kept, to be used again
}

func newRanking(query Query) ranking {
	r := ranking{reverse: query.Reverse, size: query.Limit + 1}
	if after := new(place); json.Unmarshal([]byte(query.After), after) == nil { // anything else starts from the top
		r.after = after
	}
	return r
}

func (r *ranking) compare(a, b *place) int {
	if order := a.Group.compare(&b.Group); order != 0 {
		return order
	}
	order := a.Key.compare(&b.Key)
	if order == 0 {
		order = cmp.Or(cmp.Compare(a.Since, b.Since), cmp.Compare(a.Instance, b.Instance), cmp.Compare(a.Token, b.Token))
	}
	if r.reverse {
		return -order
	}
	return order
}

func (r *ranking) offer(task *row, at place) {
	if r.after != nil && r.compare(&at, r.after) <= 0 || r.worst != nil && r.compare(&at, r.worst) > 0 {
		return
	}
	var entry *ranked
	if last := len(r.spare) - 1; last >= 0 {
		entry, r.spare = r.spare[last], r.spare[:last]
	} else {
		entry = new(ranked)
	}
	*entry = ranked{at, *task}
	r.kept = append(r.kept, entry)
	if len(r.kept) == 2*r.size {
		r.trim()
	}
}

func (r *ranking) trim() {
	slices.SortFunc(r.kept, func(a, b *ranked) int { return r.compare(&a.place, &b.place) })
	if len(r.kept) >= r.size {
		r.spare = append(r.spare, r.kept[r.size:]...)
		r.kept = r.kept[:r.size]
		r.worst = &r.kept[r.size-1].place
	}
}

// page returns the tasks in order, and whether more follow them.
func (r *ranking) page() (tasks []*ranked, more bool) {
	r.trim()
	return r.kept[:min(len(r.kept), r.size-1)], len(r.kept) == r.size
}
