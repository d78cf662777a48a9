package engine

import (
	"slices"

	"github.com/wftui/wftui/core/publishing/gate"
	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/core/workflow/model"
	"github.com/wftui/wftui/storage"
)

// nodeReader is repository.Node, or a function like it.
type nodeReader func(r storage.Reader, path string) *content.Node

// pinnedFirst has read give what an instance's request has pinned in place of the draft. It is for
// whatever decides the request's way: otherwise an edit made since could skip a review of the pinned text.
func pinnedFirst(instance *flow.Instance, read nodeReader) nodeReader {
	return func(r storage.Reader, path string) *content.Node {
		pinned := pinnedManifest(r, instance)
		if pinned == nil {
			return read(r, path)
		}
		document, inner := content.Split(path)
		number := gate.DocumentAt(r, document)
		for _, entry := range pinned.Entries {
			if entry.Action == manifest.Publish && entry.Document == number {
				return history.Read(r, history.Ref{Document: number, Number: entry.Version}).Find(inner)
			}
		}
		return read(r, path)
	}
}

// pinnedManifest goes by enclosing and not by Change.family, since a child takes its first steps before
// its parent waits for it.
func pinnedManifest(r storage.Reader, instance *flow.Instance) *manifest.Manifest {
	if instance == nil || instance.Parent == 0 && instance.Pinned == "" {
		return nil
	}
	var family []member
	for i := range enclosing(r, instance) {
		family = append(family, member{Instance: i})
	}
	if pin := pinOf(family); pin != nil {
		return gate.Kept(r, family[len(family)-1].ID, pin.Pinned)
	}
	return nil
}

// readsPinned reports whether a call sees what its request has pinned in place of the draft. That is
// settled before its first read or edit.
func (h *host) readsPinned() bool {
	if !h.pinChecked {
		h.pinChecked = true
		tx := h.proposal.view.tx()
		pinned := pinnedManifest(tx, h.instance)
		// While the draft is what was pinned, reading that lets a step see its own edits.
		h.onPinned = pinned != nil && h.hasSayInFlow(tx) && isEditedSince(tx, pinned)
	}
	return h.onPinned
}

// hasSayInFlow reports whether what the step reads can decide the request's way. A plugin may set any
// variable. Every other step works on the draft, which it may edit.
func (h *host) hasSayInFlow(r storage.Reader) (found bool) {
	if h.step.ChoosesByContent() || h.step.IsTask() {
		return true
	}
	if !h.step.Effects.Has(model.MayPublish) {
		return false
	}
	request := h.engine.RequestOf(r, h.instance)
	request.searchAhead(request.root, func(s *model.Step) bool {
		found = found || s.DependsOnVariables()
		return !found
	})
	return found
}

func isEditedSince(r storage.Reader, pinned *manifest.Manifest) bool {
	return slices.ContainsFunc(pinned.Entries, func(entry manifest.Entry) bool {
		if entry.Action != manifest.Publish {
			return false
		}
		present := repository.Stat(r, entry.Path)
		return present == nil || present.Revision != gate.RefOf(entry)
	})
}
