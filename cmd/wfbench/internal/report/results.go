// Package report collects figures, holds their medians against targets, and writes them as Markdown.
package report

import "slices"

// Wftui names the system under test. Every other system is a peer.
const Wftui = "wftui"

// Unit is what a figure counts.
type Unit string

// The units. Only of a rate is more better.
const (
	PerSecond    Unit = "/s"
	Seconds      Unit = " s"
	Milliseconds Unit = " ms"
	Bytes        Unit = " B"
	Mebibytes    Unit = " MiB"
	PercentOfCPU Unit = "% of a core"
)

// Measure is something that trials measure, perhaps on several systems.
type Measure struct {
	Name string
	Unit Unit
}

// Results are the figures of all runs. The zero value is empty.
type Results struct{ series []*series }

type series struct {
	system  string
	measure Measure
	figures []float64 // sorted
}

// Add records one run's figure.
func (r *Results) Add(system string, measure Measure, figure float64) {
	s := r.find(system, measure)
	if s == nil {
		s = &series{system: system, measure: measure}
		r.series = append(r.series, s)
	}
	s.figures = append(s.figures, figure)
	slices.Sort(s.figures)
}

func (r *Results) find(system string, measure Measure) *series {
	for _, s := range r.series {
		if s.system == system && s.measure == measure {
			return s
		}
	}
	return nil
}

func (r *Results) bestPeer(measure Measure) (best *series) {
	for _, s := range r.series {
		if s.system != Wftui && s.measure == measure && (best == nil || s.beats(best)) {
			best = s
		}
	}
	return best
}

func (s *series) beats(other *series) bool {
	if s.measure.Unit == PerSecond {
		return s.median() > other.median()
	}
	return s.median() < other.median()
}

func (s *series) median() float64 {
	n := len(s.figures)
	return (s.figures[(n-1)/2] + s.figures[n/2]) / 2
}
