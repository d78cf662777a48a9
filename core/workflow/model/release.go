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
	for _, contained := range withContained([]*Model{m}, children) {
		for _, s := range contained.all {
			savesToPage := func(f Field) bool { return f.ToPayload && f.Required }
			switch {
			case s.Effects.Has(Deletes):
				return "deletes content, which a release's task does not show"
			case s.Task.Approval && s.AssignsByContent():
				return "picks the reviewer of " + s.ID + " by the page"
			case s.Until != nil && s.Until.readsContent():
				return "takes the time of " + s.ID + " from the page"
			case s.Handler == "set-variables" && s.CopiesContent():
				return "copies from the page in " + s.ID
			case slices.ContainsFunc(s.Task.Form, savesToPage):
				return "saves the form of " + s.ID + " to the page"
			}
		}
	}
	return ""
}

// ActsOn reports whether some models treat a page according to a variable: in a branch, a wait, or a step's arguments.
func ActsOn(variable string, models []*Model, children Children) bool {
	acts := func(s *Step) bool {
		return s.Until != nil && s.Until.vars.reads(variable) || s.Args.Reads(variable) && s.Handler != "email" && s.Handler != "http"
	}
	return BranchOn([]string{variable}, models, children) ||
		slices.ContainsFunc(withContained(models, children), func(m *Model) bool { return slices.ContainsFunc(m.all, acts) })
}
