package backup

import (
	"cmp"
	"context"
	"fmt"
	"iter"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/storage"
	"github.com/wftui/wftui/storage/blob"
)

// Reference is a binary, and one place that refers to it.
type Reference struct {
	content.Binary
	Place string
}

// References visits each binary that a record refers to, once.
func References(r storage.Reader) iter.Seq[Reference] {
	return func(yield func(Reference) bool) {
		seen := map[string]bool{}
		for place, tree := range trees(r) {
			for path, node := range tree.Walk(place) {
				for _, value := range node.Props {
					binary, isBinary := value.Binary()
					if !isBinary || seen[binary.Hash] {
						continue
					}
					if seen[binary.Hash] = true; !yield(Reference{binary, path}) {
						return
					}
				}
			}
		}
	}
}

// trees visits the content in every table that holds any.
func trees(r storage.Reader) iter.Seq2[string, *content.Node] {
	return func(yield func(string, *content.Node) bool) {
		for revision, root := range history.WithBinaries(r) {
			if !yield(revision.Path, root) {
				return
			}
		}
		for instance, root := range engine.RemovedPayloads(r) {
			if !yield(fmt.Sprintf("the removed payload of instance %d, %s", instance, root.Name), root) {
				return
			}
		}
	}
}

// Loss reads a binary, and says what is wrong with it: "" if nothing.
func (ref Reference) Loss(ctx context.Context, binaries Binaries) (string, error) {
	bytes, err := binaries.Open(ref.Binary)
	if fault.CodeOf(err) == fault.NotFound {
		return "missing", nil
	} else if err != nil {
		return "", err
	}
	defer bytes.Close()
	found, err := blob.Measure(bytes)
	if err == nil && found != ref.Binary {
		return "damaged", nil
	}
	return "", cmp.Or(err, ctx.Err())
}
