package bulk

import (
	"math"
	"time"

	"golang.org/x/time/rate"

	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/core/workflow/flow"
)

// deadline is when one attempt at a payload of the engine runner times out.
type deadline struct {
	at            time.Time
	item, attempt int
}

// allowance returns how many payloads the rate lets begin now, or else how long until one may.
func (d *driver) allowance(run *Run, now time.Time) (int, time.Duration) {
	if run.Rate == 0 || run.room() == 0 {
		return admitAtOnce, 0
	}
	if d.limiter == nil || d.limiter.Limit() != rate.Limit(run.Rate) {
		const burstsPerSecond = 20
		d.limiter = rate.NewLimiter(rate.Limit(run.Rate), int(min(max(1, run.Rate/burstsPerSecond), admitAtOnce)))
	}
	tokens := d.limiter.TokensAt(now)
	if tokens >= 1 {
		return int(tokens), 0
	}
	return 0, time.Duration(math.Ceil(min((1-tokens)/run.Rate, time.Hour.Seconds()) * float64(time.Second)))
}

// watchDeadlines times the instances that have begun. A worker times its own payload.
func (d *driver) watchDeadlines(run *Run, begun []Item) {
	if run.Runner != Engine || run.Timeout == 0 {
		return
	}
	if d.attempts == nil {
		d.attempts = map[int]int{}
	}
	for _, item := range begun {
		if item.Instance != 0 { // an earlier try's deadline may still be to come
			d.attempts[item.Number]++
		}
		d.deadlines = append(d.deadlines, deadline{d.engine.Clock.Now().Add(run.Timeout), item.Number, d.attempts[item.Number]})
	}
}

func (d *driver) expire(l ledger, due []deadline) error {
	for _, passed := range due {
		if current := l.state(passed.item); current.Status == Active && passed.attempt == d.attempts[passed.item] {
			if err := l.ExpireLineage(current.Instance, flow.Expire{Message: timedOut(l.current())}); err != nil {
				return err
			}
		}
	}
	return nil
}

func timedOut(run *Run) string { return "timed out after " + text.FormatDuration(run.Timeout) }
