package report

// Row holds one of wftui's measures against a target.
type Row struct {
	Measure Measure
	// Against makes the target one for the ratio to another figure. Without it, it is one for the figure itself.
	Against Reference
	Target  Target
}

// Reference finds the figures to compare with, and says whose they are. There may be none.
type Reference func(*Results) (figures *series, name string)

// BestPeer refers to the peer that did best in a measure.
func BestPeer(measure Measure) Reference {
	return func(r *Results) (*series, string) {
		best := r.bestPeer(measure)
		if best == nil {
			return nil, ""
		}
		return best, best.system
	}
}

// Peer refers to one peer.
func Peer(name string, measure Measure) Reference {
	return func(r *Results) (*series, string) { return r.find(name, measure), name }
}

// Own refers to another of wftui's measures, by a short name.
func Own(name string, measure Measure) Reference {
	return func(r *Results) (*series, string) { return r.find(Wftui, measure), name }
}

// Target is a bound.
type Target struct {
	bound   float64
	isFloor bool
}

// AtLeast is a target that figures from bound upwards meet.
func AtLeast(bound float64) Target { return Target{bound: bound, isFloor: true} }

// AtMost is a target that figures up to bound meet.
func AtMost(bound float64) Target { return Target{bound: bound} }

func (t Target) describe(unit Unit) string {
	if t.isFloor {
		return "≥ " + format(t.bound, unit)
	}
	return "≤ " + format(t.bound, unit)
}

func (t Target) isMet(figure float64) bool {
	return t.isFloor && figure >= t.bound || !t.isFloor && figure <= t.bound
}

func (t Target) verdict(figure float64) string {
	if t.isMet(figure) {
		return "met"
	}
	return "**missed**"
}
