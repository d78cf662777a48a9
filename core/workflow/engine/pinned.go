package engine

import (
	"github.com/wftui/wftui/core/publishing/gate"
	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/core/workflow/flow"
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

func pinnedManifest(r storage.Reader, instance *flow.Instance) *manifest.Manifest {
	var family []member
	for ; instance != nil; instance = parentOf(r, instance) {
		family = append(family, member{Instance: instance})
	}
	if pin := pinOf(family); pin != nil {
		return gate.Kept(r, family[len(family)-1].ID, pin.Pinned)
	}
	return nil
}
