package launcher

import (
	"slices"

	"github.com/wftui/wftui/core/publishing/gate"
	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/model"
	"github.com/wftui/wftui/storage"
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
		if document.Before == nil && c.EffectsOf(r.Model).Has(model.Publishes) && r.takesAlong(c.Tx, edited, document) {
			return "it was moved with its page, and is published with that"
		}
		return ""
	}
	if !c.EffectsOf(r.Model).Has(model.Withdraws) {
		return ""
	}
	if to := repository.PathOf(c.Tx, document.Number); to != "" && (edited.ForRelease || t.isTended(c, r, to, document)) {
		return "the page was moved, and its old address comes down when it is published"
	}
	other := live.Publications.Get(c.Tx, document.Path)
	if other != nil && live.AddressOf(c.Tx, document.Number) == "" && repository.PathOf(c.Tx, other.Ref.Document) != "" {
		return "the page was never live, and another that was moved still is at its path"
	}
	return ""
}

// takesAlong reports whether a live file has arrived as a part of a moved page that the rule matches too.
func (r *rule) takesAlong(tx *storage.Tx, edited *engine.Edited, file engine.EditedDocument) bool {
	if file.After.Type == content.PageType {
		return false
	}
	address, page := live.AddressOf(tx, gate.DocumentAt(tx, file.Path)), repository.PageAbove(tx, file.Path)
	if address == "" || address == file.Path || page == "" || address != live.AddressOf(tx, gate.DocumentAt(tx, page))+file.Path[len(page):] {
		return false
	}
	v, err := r.match(appendChanges(nil, page, nil, repository.Node(tx, page)), edited.StepOf)
	return err == nil && v.stage == matched
}

// isTended reports whether a document has been moved to where it is still meant to be public: the rule that
// would take it down applies there too, or another has it published there.
func (t *trigger) isTended(c *engine.Change, remover *rule, to string, document engine.EditedDocument) bool {
	matches := func(r *rule, changes []nodeChange) bool {
		v, err := r.match(changes, nil)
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

// coverage is the engine's Hooks.Covers. A launcher covers what its glob matches, and what another would take down
// without a review if it were removed. A query says nothing of a page that is no longer there, so it covers nothing.
func coverage(e *engine.Engine, site Site) func(r storage.Reader, id, path string, document *content.Node) bool {
	takesDown := func(r storage.Reader, l *Launcher, path string, document *content.Node) bool {
		version, err := e.Launchable(r, l.Model)
		if err != nil || l.Event != Removed || site.Idle(l) != "" {
			return false
		}
		remover, effects := mustCompile(l), version.Effects(e.Models.Children(r))
		remover.allowance.beginChange()
		v, err := remover.match(appendChanges(nil, path, document, nil), nil)
		return err == nil && v.stage == matched && effects.Has(model.Withdraws) && !effects.Has(model.Reviews)
	}
	return func(r storage.Reader, id, path string, document *content.Node) bool {
		return slices.ContainsFunc(All(r), func(l *Launcher) bool {
			return l.ID == id && l.Event != Scheduled && mustCompile(l).matchesPathIn(path, document) || takesDown(r, l, path, document)
		})
	}
}

// matchesPathIn reports whether the glob matches any node of a document that lies at a path.
func (r *rule) matchesPathIn(path string, document *content.Node) bool {
	r.allowance.beginChange()
	for at := range document.Walk(path) {
		r.allowance.addNodes(1)
		if matches, err := r.glob.matches(at, &r.allowance); matches || err != nil {
			return err == nil
		}
	}
	return false
}
