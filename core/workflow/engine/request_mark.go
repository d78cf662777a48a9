package engine

import (
	"slices"

	"github.com/wftui/wftui/core/publishing/gate"
	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/core/workflow/model"
	"github.com/wftui/wftui/core/workflow/step"
)

// Mark implements flow.Env.
func (w *flowEnv) Mark(instance *flow.Instance) (flow.Mark, error) {
	_, mark, err := (*Change)(w).keepManifest(instance)
	return mark, err
}

// Subject implements flow.Env.
func (w *flowEnv) Subject(instance *flow.Instance) string {
	if pinned := pinnedManifest(w.Tx, instance); pinned != nil {
		return pinned.Subject
	}
	return (*Change)(w).subjectOf(instance)
}

// Covers implements flow.Env.
func (w *flowEnv) Covers(instance *flow.Instance, revision, later string) bool {
	if revision == later {
		return true
	}
	request := w.engine.RequestOf(w.Tx, instance)
	shown, present := request.Kept(revision), request.Kept(later)
	return shown != nil && present != nil && shown.Covers(present)
}

// keepManifest draws up an instance's manifest, and keeps it.
func (c *Change) keepManifest(instance *flow.Instance) (*manifest.Manifest, flow.Mark, error) {
	request := c.engine.RequestOf(c.Tx, instance)
	drawn, err := request.Manifest()
	return drawn, c.keep(request, drawn), err
}

func (c *Change) keep(request *Request, m *manifest.Manifest) flow.Mark {
	if m == nil {
		return flow.Mark{}
	}
	return flow.Mark{Revision: gate.Keep(c.Tx, request.ID(), m), Subject: m.Subject}
}

// commitOwnEdits carries out a result that changes nothing in public. The request's approvals, pins and
// choices survive its edits, unless those bring in a reference, a withdrawal, an address or a person's value that
// their reviewers have not seen.
func (c *Change) commitOwnEdits(family []member, s *model.Step, result *step.Result) error {
	if len(result.Edits)+len(result.Starts)+len(result.Mails) == 0 {
		return nil
	}
	id := family[0].ID
	kin := Kin(c.Tx, Get(c.Tx, id))
	reviewed := slices.ContainsFunc(kin, (*flow.Instance).UnderReview)
	chosen := slices.ContainsFunc(kin, func(i *flow.Instance) bool { return len(i.Choices) > 0 })
	if len(result.Edits) == 0 || !reviewed && !chosen {
		return c.commitEffects(family, s, result)
	}
	state := func() (*manifest.Manifest, flow.Mark) {
		if !reviewed {
			return nil, flow.Mark{Subject: c.subjectOf(Get(c.Tx, id))}
		}
		drawn, mark, _ := c.keepManifest(Get(c.Tx, id)) // nothing is carried to or from a payload that is gone
		return drawn, mark
	}
	// What others have edited must not pass for the step's own.
	if err := c.redrawRelease(family[0].Instance, result); err != nil {
		return err
	}
	before, from := state()
	if err := c.commitEffects(family, s, result); err != nil {
		return err
	}
	after, to := state()
	moves := slices.ContainsFunc(result.Edits, func(edit content.Edit) bool { return edit.Op == content.OpMove })
	if from == to || moves && !s.Args.Fixed() { // an author could have chosen the new path
		return nil
	}
	if reviewed && (before == nil || after == nil || after.Widens(before, c.Now)) {
		return nil
	}
	edited := flow.Edited{From: from, To: to, Read: family[0].TypedFor(s)}
	for _, relative := range Kin(c.Tx, Get(c.Tx, id)) {
		if _, err := c.Apply(relative.ID, edited); err != nil {
			return err
		}
	}
	return nil
}
