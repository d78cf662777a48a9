package model

// Counterparts pairs the steps of one version of a model with those of another, by the ids of the first.
//
// An id that is written means the same step in both. A generated one changes with the title, and its
// number with the steps before it, so such a step is paired only where nothing else could be meant.
func Counterparts(from, to *Model) map[string]*Step {
	pairs, usesBefore, usesAfter := map[string]*Step{}, from.countBaseIDs(), to.countBaseIDs()
	for _, s := range from.all {
		same := to.byID[s.ID]
		if same == nil {
			continue
		}
		written := s.baseID == ""
		nowWritten := usesBefore[s.baseID] == 1 && same.baseID == ""
		numberedAlike := usesBefore[s.baseID] == usesAfter[s.baseID]
		if written || nowWritten || numberedAlike {
			pairs[s.ID] = same
		}
	}
	pairRemaining(from, to, pairs, func(s, _ *Step) matchKey { return matchKey{kind: s.Kind, title: s.Title, summary: s.Summary()} })
	pairRemaining(from, to, pairs, func(s, after *Step) matchKey { return matchKey{kind: s.Kind, summary: s.Summary(), after: after} })
	return pairs
}

func (m *Model) countBaseIDs() map[string]int {
	uses := map[string]int{}
	for _, s := range m.all {
		uses[s.baseID]++
	}
	return uses
}

// matchKey is what two steps with different ids have in common.
type matchKey struct {
	kind           Kind
	title, summary string
	after          *Step // the last paired step before it, in the later version
}

// pairRemaining pairs the unpaired steps whose ids are generated. Two steps are paired if they have the same
// matchKey, and no other unpaired step in either version has it.
func pairRemaining(from, to *Model, pairs map[string]*Step, like func(s, after *Step) matchKey) {
	paired := map[*Step]*Step{} // from a step of either version to its pair's step in the later one
	for id, counterpart := range pairs {
		paired[from.byID[id]], paired[counterpart] = counterpart, counterpart
	}
	unpaired := func(m *Model) map[matchKey][]*Step {
		groups := map[matchKey][]*Step{}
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
	candidates := unpaired(to)
	for key, steps := range unpaired(from) {
		if len(steps) == 1 && steps[0].baseID != "" && len(candidates[key]) == 1 {
			pairs[steps[0].ID] = candidates[key][0]
		}
	}
}
