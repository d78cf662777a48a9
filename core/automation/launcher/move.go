package launcher

import (
	"slices"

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
	if document.After != nil {
		if edited.ForRelease && c.EffectsOf(r.Model).Has(model.Publishes) && live.AddressOf(c.Tx, gate.DocumentAt(c.Tx, document.Path)) != "" {
			return "the change is part of a move, which a release publishes"
		}
		return ""
	}
	if !c.EffectsOf(r.Model).Has(model.Withdraws) {
		return ""
	}
	if to := repository.PathOf(c.Tx, document.Number); to != "" && (edited.ForRelease || t.isTended(c, r, to, document)) {
		return "the page was moved, and its old address comes down when it is published"
	}
	return ""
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
