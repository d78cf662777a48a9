package launcher

import (
	"cmp"
	"slices"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/publishing/gate"
	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/model"
)

// To launchers a move is a removal and a creation. In public it is one change, since publishing the moved page
// withdraws its old address. This file keeps launchers from making only one half of that change.

// whySpareMove says why a rule that matches leaves a moved or relinked document alone, or is "".
// The reasons do not name the new path, which may be a secret.
func (t *trigger) whySpareMove(c *engine.Change, edited *engine.Edited, r *rule, document engine.EditedDocument) string {
	effects := c.EffectsOf(r.Model)
	if !effects.Has(model.Publishes | model.Withdraws) {
		return ""
	}
	number := document.Number
	if document.After != nil {
		number = gate.DocumentAt(c.Tx, document.Path)
	}
	address := live.AddressOf(c.Tx, number)
	if address != "" && address != document.Path && !effects.Has(model.Reviews) && !t.mayTakeDown(c, edited, r, address, document) {
		return "the page was moved here, and only a review can take down its old address"
	}
	if document.After != nil {
		if edited.ForRelease && effects.Has(model.Publishes) && address != "" {
			return "the change is part of a move, which a release publishes"
		}
		return ""
	}
	if !effects.Has(model.Withdraws) {
		return ""
	}
	if to := repository.PathOf(c.Tx, number); to != "" && (edited.ForRelease || t.isTended(c, r, to, document)) {
		return "the page was moved, and its old address comes down when it is published"
	}
	if other := live.Publications.Get(c.Tx, document.Path); address == "" && other != nil && repository.PathOf(c.Tx, other.Ref.Document) != "" {
		return "the page was never live, and another that was moved still is at its path"
	}
	return ""
}

// mayTakeDown reports whether a moved page's old address could have come down without a review anyway: by the
// editor's own right, by the same rule, or by one that withdraws what is removed there.
func (t *trigger) mayTakeDown(c *engine.Change, edited *engine.Edited, same *rule, address string, document engine.EditedDocument) bool {
	if editor := access.Identify(c.Tx, edited.By.User); editor != nil && editor.Can(access.Publish, address) {
		return true
	}
	matches := func(r *rule, changes []nodeChange) bool {
		v, err := r.match(changes, false)
		return err == nil && v.stage == matched
	}
	removal := appendChanges(nil, address, cmp.Or(document.Before, document.After), nil)
	return matches(same, appendChanges(nil, address, document.Before, document.After)) || slices.ContainsFunc(t.rules, func(r *rule) bool {
		effects := c.EffectsOf(r.Model)
		return r.concerns(removal) && effects.Has(model.Withdraws) && !effects.Has(model.Reviews) && matches(r, removal)
	})
}

// isTended reports whether a document has been moved to where it is still meant to be public: the rule that
// would take it down applies there too, or another has it published there.
func (t *trigger) isTended(c *engine.Change, remover *rule, to string, document engine.EditedDocument) bool {
	matches := func(r *rule, changes []nodeChange) bool {
		v, err := r.match(changes, false)
		return err != nil || v.stage == matched // in doubt, the page stays live
	}
	if matches(remover, appendChanges(nil, to, document.Before, nil)) {
		return true
	}
	arrival := appendChanges(nil, to, nil, document.Before)
	return slices.ContainsFunc(t.rules, func(r *rule) bool {
		return r.concerns(arrival) && c.EffectsOf(r.Model).Has(model.Publishes) && matches(r, arrival)
	})
}
