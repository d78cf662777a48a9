// Package report works out how reviews fare, throughput, the load of open tasks, and how long steps take.
//
// Every figure is added up from summaries, one for each instance. A summary is made from the instance when a
// report needs it, so commits keep no figures. A purge stores it in the instance's place, so no figure changes.
package report

import (
	"context"
	"time"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/workflow/catalog"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/storage"
)

// Period includes Since, which may be the zero time, and excludes Until.
type Period struct{ Since, Until time.Time }

// Has reports whether a time falls in the period.
func (p Period) Has(t time.Time) bool { return !t.Before(p.Since) && t.Before(p.Until) }

// Query says what a report covers.
type Query struct {
	Period
	Model string // an id; "" for all
	// Includes picks the instances by where and when they ran. Ended is zero for one that has not.
	Includes func(at flow.Location, started, ended time.Time) bool
	Now      time.Time
}

func (q Query) covers(s *summary) bool {
	return (q.Model == "" || s.Model == q.Model) && q.Includes(flow.Location{Payload: s.Payload, Submission: s.Submission}, s.Started, s.Ended)
}

// Make returns the figures of a period. It leaves the diagrams out.
func Make(ctx context.Context, r storage.Reader, models *catalog.Catalog, q Query) (api.Report, error) {
	from := source{ctx: ctx, summarizer: newSummarizer(r, models, q.Now)}
	starts, times, load, reviews := newThroughput(q.Period), stepTimes{}, newTaskLoad(q.Now), newReviews(r, q)
	for s := range from.during(q.Period) {
		reviews.add(s)
		if !q.covers(s) {
			continue
		}
		load.add(s)
		if q.Has(s.Started) {
			starts.add(s)
			times.add(s)
		}
	}
	for missing := reviews.missing(); len(missing) > 0; missing = reviews.missing() {
		for s := range from.withIDs(missing) {
			reviews.add(s)
		}
	}
	return api.Report{
		Since: q.Since, Until: q.Until,
		Throughput: starts.Throughput, Tasks: load.result(), Models: times.result(r, models), Reviews: reviews.result(),
	}, ctx.Err()
}

// percentile takes the nearest rank.
func percentile(sorted []time.Duration, percent int) time.Duration {
	return sorted[(len(sorted)*percent+99)/100-1]
}
