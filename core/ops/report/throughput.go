package report

import (
	"slices"
	"sort"
	"time"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/text"
)

const mostIntervals = 32

func intervalFor(p Period) time.Duration {
	length := p.Until.Sub(p.Since)
	for _, every := range []time.Duration{time.Minute, 5 * time.Minute, 15 * time.Minute, time.Hour, 6 * time.Hour, text.Day, 7 * text.Day} {
		if length/every < mostIntervals {
			return every
		}
	}
	return (length / (mostIntervals - 1)).Truncate(text.Day) + text.Day
}

// throughput counts starts by interval.
type throughput struct{ api.Throughput }

// newThroughput cuts a period at round times.
func newThroughput(p Period) *throughput {
	every := intervalFor(p)
	t := &throughput{api.Throughput{Every: text.FormatDuration(every), Basis: "Instances by when they started, purged ones too."}}
	for from := p.Until.Add(-1).Truncate(every); from.After(p.Since) && len(t.Intervals) < mostIntervals; from = from.Add(-every) {
		t.Intervals = append(t.Intervals, api.Interval{From: from})
	}
	t.Intervals = append(t.Intervals, api.Interval{From: p.Since})
	slices.Reverse(t.Intervals)
	return t
}

// add takes an instance that started in the period.
func (t *throughput) add(s *summary) {
	next := sort.Search(len(t.Intervals), func(i int) bool { return t.Intervals[i].From.After(s.Started) })
	interval := &t.Intervals[next-1]
	t.Started++
	interval.Started++
	if s.Completed {
		t.Completed++
		interval.Completed++
	}
}
