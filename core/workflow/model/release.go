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
