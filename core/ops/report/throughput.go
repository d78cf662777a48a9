package report

import (
	"math/rand/v2"
	"slices"
	"time"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/flow"
)

const (
	mostIntervals  = 32
	intervalSample = 250 // instances
)

func intervalFor(p Period) time.Duration {
	length := p.Until.Sub(p.Since)
	for _, every := range []time.Duration{time.Minute, 5 * time.Minute, 15 * time.Minute, time.Hour, 6 * time.Hour, text.Day, 7 * text.Day} {
		if length/every < mostIntervals {
			return every
		}
	}
	return (length / (mostIntervals - 1)).Truncate(text.Day) + text.Day
}

// throughput goes back from the newest instance of the period, one interval's range of ids at a time.
func (s source) throughput(p Period, model string, newest uint64) api.Throughput {
	every := intervalFor(p)
	whole := api.Throughput{Every: text.FormatDuration(every)}
	for from := p.Until.Add(-1).Truncate(every); len(whole.Intervals) <= mostIntervals; from = from.Add(-every) {
		interval := api.Interval{From: from}
		if from.Before(p.Since) {
			interval.From = p.Since
		}
		before := engine.LastBefore(s.r, interval.From, newest)
		exact := s.countStarts(&interval, model, before, newest)
		whole.Intervals, newest = append(whole.Intervals, interval), before
		whole.Started, whole.Completed = whole.Started+interval.Started, whole.Completed+interval.Completed
		whole.Estimated = whole.Estimated || !exact
		if !from.After(p.Since) {
			break
		}
	}
	slices.Reverse(whole.Intervals)
	whole.Basis = "Instances by when they started, without purged ones."
	if whole.Estimated {
		whole.Basis += " Busy intervals are sampled."
	}
	return whole
}

// countStarts counts the instances with ids above before, up to newest. If there are many, it scales
// up a sample that is spread over those ids.
func (s source) countStarts(interval *api.Interval, model string, before, newest uint64) (exact bool) {
	var started, completed, seen int
	count := func(instance *flow.Instance) {
		if instance != nil && (model == "" || instance.Model == model) {
			started++
			if instance.State == flow.Completed {
				completed++
			}
		}
	}
	oldest := newest
	for instance := range engine.NewestFirst(s.r, newest) {
		if instance.ID <= before || seen > intervalSample {
			break
		}
		count(instance)
		seen, oldest = seen+1, instance.ID
	}
	interval.Started, interval.Completed = started, completed
	if seen <= intervalSample {
		return true
	}
	rest := oldest - before - 1
	probes := min(rest, intervalSample)
	started, completed = 0, 0
	// Even steps could fall in with a pattern in the ids. The seed keeps a report repeatable.
	jitter := rand.New(rand.NewPCG(before, newest)) //nolint:gosec // a sample, not a secret
	for i := range probes {
		low, high := i*rest/probes, (i+1)*rest/probes
		count(engine.Get(s.r, before+1+low+jitter.Uint64N(high-low)))
	}
	if probes > 0 {
		interval.Started += started * int(rest) / int(probes)
		interval.Completed += completed * int(rest) / int(probes)
	}
	return probes == rest
}
