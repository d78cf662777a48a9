package api

import (
	"fmt"
	"time"

	"github.com/wftui/wftui/core/text"
)

// Reviews says how requests fared with people in a period: in all, and from three sides, each in order of name.
type Reviews struct {
	Total      ReviewFigures   `json:"total"`
	ByModel    []ReviewFigures `json:"by_model"`
	ByGroup    []ReviewFigures `json:"by_group"` // that a task was opened for
	ByReviewer []ReviewFigures `json:"by_reviewer"`
}

// ReviewSide is one way to divide the reviews up.
type ReviewSide struct {
	Name string
	Rows []ReviewFigures
}

// Sides lists the rows by model, by group and by reviewer.
func (r Reviews) Sides() []ReviewSide {
	return []ReviewSide{{"model", r.ByModel}, {"group", r.ByGroup}, {"reviewer", r.ByReviewer}}
}

// ReviewFigures are those of one model, group or reviewer.
type ReviewFigures struct {
	Name string `json:"name"`
	// Requests counts those that were decided on, or went live, in the period.
	Requests  int     `json:"requests"`
	Rounds    float64 `json:"rounds"` // the mean: how often a request came to its most repeated review
	MaxRounds int     `json:"max_rounds"`

	WentLive       int   `json:"went_live"`
	ToLiveMedianMS int64 `json:"time_to_live_median_ms"` // from the request
	ToLiveP90MS    int64 `json:"time_to_live_p90_ms"`

	Decisions     int     `json:"decisions"` // in reviews; each person's counts
	Rejections    int     `json:"rejections"`
	RejectionRate float64 `json:"rejection_rate"` // from 0 to 1

	// Deadlines counts the tasks with a due time that closed in the period, or were overdue at its end.
	Deadlines       int `json:"deadlines"`
	MissedDeadlines int `json:"missed_deadlines"`
}

// noFigure stands where there is nothing to measure.
const noFigure = "-"

// ToLive writes the median time from request to live.
func (f ReviewFigures) ToLive() string { return f.took(f.ToLiveMedianMS) }

// ToLiveP90 writes its 90th percentile.
func (f ReviewFigures) ToLiveP90() string { return f.took(f.ToLiveP90MS) }

func (f ReviewFigures) took(millis int64) string {
	if f.WentLive == 0 {
		return noFigure
	}
	return text.Took(time.Duration(millis) * time.Millisecond)
}

// MeanRounds writes Rounds.
func (f ReviewFigures) MeanRounds() string {
	if f.Requests == 0 {
		return noFigure
	}
	return fmt.Sprintf("%.1f", f.Rounds)
}

// Rejected writes the rejection rate with what it rests on: "25% of 8".
func (f ReviewFigures) Rejected() string {
	if f.Decisions == 0 {
		return noFigure
	}
	return fmt.Sprintf("%.0f%% of %s", 100*f.RejectionRate, text.Number(f.Decisions))
}

// Missed writes the missed deadlines: "1 of 4".
func (f ReviewFigures) Missed() string {
	if f.Deadlines == 0 {
		return noFigure
	}
	return text.Number(f.MissedDeadlines) + " of " + text.Number(f.Deadlines)
}
