package engine

import (
	"maps"

	"github.com/wftui/wftui/core/site/content"
)

// mergeSets gives the first of several steps in a row that only set properties of one node the
// properties of them all, which spares the commit loop rewriting that node for each. Nothing can come
// between two moves of an ephemeral instance, so nobody can tell.
func mergeSets(moves []move) {
	var first *outcome
	for i, m := range moves {
		set := m.onlySet()
		switch {
		case set == nil:
			first = nil
		case first != nil && first.result.Edits[0].Path == set.Path && m.follows(moves[i-1]):
			maps.Copy(first.result.Edits[0].Props, set.Props)
			m.outcomes[0].result.Edits = nil
		default:
			first = m.outcomes[0]
			first.result.Edits = []content.Edit{{Op: content.OpSet, Path: set.Path, Props: maps.Clone(set.Props)}}
		}
	}
}

// onlySet returns a move's edit if its only effect is to set properties of one node.
func (m move) onlySet() *content.Edit {
	if len(m.outcomes) != 1 || m.outcomes[0].err != nil {
		return nil
	}
	result := &m.outcomes[0].result
	if len(result.Edits) != 1 || len(result.Starts)+len(result.Mails) > 0 {
		return nil
	}
	if edit := &result.Edits[0]; edit.Op == content.OpSet && len(edit.Unset) == 0 && edit.Props != nil {
		return edit
	}
	return nil
}

// follows reports whether a move's step comes straight after an earlier move's, with no condition
// in between that could read the node, and acts as the same user.
func (m move) follows(earlier move) bool {
	before, step := earlier.outcomes[0].step, m.outcomes[0].step
	return m.instance == earlier.instance && before.Next == step && before.RunAs == step.RunAs
}
