package report

import (
	"slices"
	"strings"
	"time"

	"github.com/wftui/wftui/core/api"
)

// side is a way to divide the reviews up.
type side int

const (
	inAll side = iota
	byModel
	byGroup
	byReviewer
)

type rowID struct {
	side side
	name string
}

func (id rowID) compare(other rowID) int { return strings.Compare(id.name, other.name) }

// row adds up the figures of one model, group or reviewer.
type row struct {
	api.ReviewFigures
	rounds int // of all its requests
	toLive []time.Duration
}

func (r *row) countRequest(rounds int) {
	r.Requests++
	r.rounds += rounds
	r.MaxRounds = max(r.MaxRounds, rounds)
}

func (r *row) countDecision(refuses bool) {
	r.Decisions++
	if refuses {
		r.Rejections++
	}
}

func (r *row) countDeadline(missed bool) {
	r.Deadlines++
	if missed {
		r.MissedDeadlines++
	}
}

func (r *row) figures() api.ReviewFigures {
	f := r.ReviewFigures
	if f.Requests > 0 {
		f.Rounds = float64(r.rounds) / float64(f.Requests)
	}
	if f.Decisions > 0 {
		f.RejectionRate = float64(f.Rejections) / float64(f.Decisions)
	}
	f.WentLive = len(r.toLive)
	if f.WentLive > 0 {
		slices.Sort(r.toLive)
		f.ToLiveMedianMS, f.ToLiveP90MS = percentile(r.toLive, 50).Milliseconds(), percentile(r.toLive, 90).Milliseconds()
	}
	return f
}
