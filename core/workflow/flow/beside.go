package flow

import (
	"slices"

	"github.com/wftui/wftui/core/workflow/model"
)

// holdForReviews keeps a token from a step that publishes while another branch of its `and` has a review
// to come, and reports whether it does.
func (m *machine) holdForReviews(token *Token, step *model.Step) bool {
	if token.Parent == 0 || step.Kind != model.Container && !step.Effects.Has(model.Publishes) {
		return false
	}
	children := m.env.Children()
	if !step.EffectsWith(children).Has(model.Publishes) || !m.HasReviewBeside(m.model, token, children) {
		return false
	}
	token.Wait = ForReviews
	return true
}

// releaseHeld lets each token go on whose reviews are over.
func (m *machine) releaseHeld() {
	for t := range m.Tokens {
		if token := &m.Tokens[t]; token.Wait == ForReviews && !m.HasReviewBeside(m.model, token, m.env.Children()) {
			token.Wait = entering
		}
	}
}

// HasReviewBeside reports whether a review is open, or can come, in another branch of an `and` around a token.
// One after a wait is about a later time. A branch that is held itself holds no other, so one can always go on.
func (i *Instance) HasReviewBeside(m *model.Model, token *Token, children model.Children) bool {
	if token.Parent == 0 || !m.Effects(children).Has(model.Reviews) {
		return false
	}
	here := m.Step(token.Step)
	return slices.ContainsFunc(i.Tokens, func(other Token) (found bool) {
		there := m.Step(other.Step)
		if there == nil || other.Wait == ForBranches || other.Wait == ForReviews || !beside(there, here) {
			return false
		}
		model.Search([]*model.Step{there}, children, func(s *model.Step) bool {
			if m.Step(s.ID) == s && !beside(s, here) {
				return false
			}
			found = found || s.Effects.Has(model.Reviews)
			return !found && !s.Effects.Has(model.Waits)
		})
		return found
	})
}
