package engine

import (
	"slices"

	"github.com/wftui/wftui/core/publishing/gate"
	"github.com/wftui/wftui/core/publishing/review"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/workflow/model"
	"github.com/wftui/wftui/core/workflow/step"
)

// unshownDeletion returns the approval that a step would exceed by deleting its payload, or nil. That is
// so if something has come to lie below the payload since the approver read their task.
func (c *Change) unshownDeletion(family []member, s *model.Step, result *step.Result) (*review.Outdated, error) {
	payload := family[0].Payload
	removesPayload := func(edit content.Edit) bool { return edit.Op == content.OpRemove && edit.Path == payload }
	if !s.Effects.Has(model.Deletes) || !slices.ContainsFunc(result.Edits, removesPayload) {
		return nil, nil
	}
	request := c.engine.RequestOf(c.Tx, family[0].Instance)
	for _, decision := range request.decisions(family) {
		if decision.Refuses || decision.Shown == nil || decision.Shown.ListsDeleted(gate.DocumentsBelow(c.Tx, payload)) {
			continue
		}
		_, mark, err := c.keepManifest(family[0].Instance)
		return &review.Outdated{Revision: decision.Revision, Present: mark.Revision, Path: payload}, err
	}
	return nil, nil
}
