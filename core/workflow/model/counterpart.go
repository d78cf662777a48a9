package model

// Counterparts pairs the steps of one version of a model with those of another, by the ids of the first.
//
// An id that is written means the same step in both. A generated one changes with the title, and its
// number with the steps before it, so such a step is paired only where nothing else could be meant.
func Counterparts(from, to *Model) map[string]*Step {
	pairs, stemsBefore, stemsAfter := map[string]*Step{}, from.stems(), to.stems()
	for _, s := range from.all {
		if same := to.byID[s.ID]; same != nil && (s.stem == "" || stemsBefore[s.stem] == 1 && same.stem == "" || stemsBefore[s.stem] == stemsAfter[s.stem]) {
			pairs[s.ID] = same
		}
	}
	pairLeftovers(from, to, pairs, func(s, _ *Step) likeness { return likeness{kind: s.Kind, title: s.Title, summary: s.Summary()} })
	pairLeftovers(from, to, pairs, func(s, after *Step) likeness { return likeness{kind: s.Kind, summary: s.Summary(), after: after} })
	return pairs
}

func (m *Model) stems() map[string]int {
	uses := map[string]int{}
	for _, s := range m.all {
		uses[s.stem]++
	}
	return uses
}

// likeness is what two steps with different ids have in common.
type likeness struct {
	kind           Kind
	title, summary string
	after          *Step // the last paired step before it, in the later version
}

// pairLeftovers pairs a step whose id is generated if it and its like are the only ones of their sort.
func pairLeftovers(from, to *Model, pairs map[string]*Step, like func(s, after *Step) likeness) {
	paired := map[*Step]*Step{} // the steps of both, each to the later version's
	for id, counterpart := range pairs {
		paired[from.byID[id]], paired[counterpart] = counterpart, counterpart
	}
	leftovers := func(m *Model) map[likeness][]*Step {
		groups := map[likeness][]*Step{}
		var after *Step
		for _, s := range m.all {
			if counterpart := paired[s]; counterpart != nil {
				after = counterpart
			} else {
				groups[like(s, after)] = append(groups[like(s, after)], s)
			}
		}
		return groups
	}
	candidates := leftovers(to)
	for sort, steps := range leftovers(from) {
		if len(steps) == 1 && steps[0].stem != "" && len(candidates[sort]) == 1 {
			pairs[steps[0].ID] = candidates[sort][0]
		}
	}
}
