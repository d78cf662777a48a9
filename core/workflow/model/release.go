package model

import (
	"slices"
	"strings"

	"github.com/wftui/wftui/core/workflow/step"
)

// ReleasePayload returns the payload that stands for a release.
func ReleasePayload(name string) string { return step.ReleasePrefix + name }

// ReleaseOf returns the name of the release that a payload stands for, or "".
func ReleaseOf(payload string) string {
	if name, found := strings.CutPrefix(payload, step.ReleasePrefix); found {
		return name
	}
	return ""
}

// ReadsContent reports whether the condition can depend on the payload's content or path.
func (c *Condition) ReadsContent() bool {
	return c != nil && (c.When == nil || c.When.props.mentions > 0 || strings.Contains(c.When.Source, "payload"))
}

// A condition on content holds for a release if it holds for any member. But one member must not get the
// others past a review, so a condition that skips one has to hold for them all.

// SkipsReview reports whether a goto jumps over a review, or whether one of a split's branches, by its
// index, has no review while a later branch has. A container may hold one.
func (s *Step) SkipsReview(branch int) bool {
	reviews := func(from, to int) bool {
		return slices.ContainsFunc(s.model.all, func(other *Step) bool {
			return from <= other.Order && other.Order <= to && (other.Task.Approval || other.Kind == Container)
		})
	}
	if s.Kind == Goto {
		return reviews(s.Order+1, s.Target.Order-1)
	}
	holdsReview := func(b *Branch) bool {
		if len(b.Steps) == 0 {
			return false
		}
		last := b.Steps[len(b.Steps)-1]
		return reviews(b.Steps[0].Order, max(last.Order, last.Last))
	}
	own := s.Branches[branch]
	jumps := slices.ContainsFunc(own.Steps, func(inner *Step) bool { return inner.Kind == Goto && inner.SkipsReview(0) })
	avoids := func(other *Branch) bool {
		return holdsReview(other) && (other.Default || slices.Index(s.Branches, other) > branch)
	}
	return !holdsReview(own) && (jumps || slices.ContainsFunc(s.Branches, avoids))
}

// wholeReleaseSteps are the built-in steps that have no use for a page.
var wholeReleaseSteps = []string{"noop", "set-variables", "activate", "deactivate", "email"}

// RunsForEachMember reports whether a process step is run on each member of a release, unless its handler
// acts outside the store.
func (s *Step) RunsForEachMember() bool {
	return s.Kind == Process && !slices.Contains(wholeReleaseSteps, s.Handler)
}

// NeedsOnePage says what a model or one that it contains does that makes sense only for a single page, or is "".
// A release has no properties of its own, so an expression would find none, and might choose too light a review.
func (m *Model) NeedsOnePage(children Children) string {
	models := []*Model{m}
	for _, contained := range withContained(models, children) {
		for _, s := range contained.all {
			savesToPage := func(f Field) bool { return f.ToPayload && f.Required }
			switch {
			case s.Effects.Has(Deletes):
				return "deletes content, which a release's task does not show"
			case s.Task.Approval && s.AssignsByContent():
				return "picks the reviewer of " + s.ID + " by the page"
			case s.Until != nil && s.Until.readsContent():
				return "takes the time of " + s.ID + " from the page"
			case s.CopiesContent() && BranchOn(s.variablesSet(), models, children):
				return "chooses a branch or a reviewer by what " + s.ID + " copies from the page"
			case slices.ContainsFunc(s.Task.Form, savesToPage):
				return "saves the form of " + s.ID + " to the page"
			}
		}
	}
	return ""
}
