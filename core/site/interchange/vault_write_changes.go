package interchange

import (
	"cmp"
	"context"
	"encoding/xml"
	"io"
	"regexp"
	"slices"

	"github.com/wftui/wftui/core/site/content"
)

// PackageChange is what a package does to one document.
type PackageChange struct {
	Path string
	// Load returns the document that is installed. Without it, the document is removed.
	Load func() (*content.Node, error)
	// KeepsChildren says that a removal takes only the document's jcr:content, since pages below it stay.
	KeepsChildren bool
}

// ExportChanges writes a FileVault package that installs and removes exactly some documents. Each has a
// filter of its own, and FileVault removes what a filter covers and the package lacks.
func ExportChanges(ctx context.Context, w io.Writer, name string, changes []PackageChange, blobs Blobs) error {
	changes = slices.SortedFunc(slices.Values(changes), func(a, b PackageChange) int { return cmp.Compare(a.Path, b.Path) })
	var sets []filterSet
	for _, change := range slices.Backward(changes) { // a path falls to the first filter that is at or above it
		sets = append(sets, change.filterSet())
	}
	return writeArchive(ctx, w, blobs, func(q *queue[[]zipEntry]) error {
		err := q.add(0, func() ([]zipEntry, error) { return packageMetadata(name, sets) })
		for i := 0; err == nil && i < len(changes); i++ {
			if changes[i].Load != nil {
				err = q.add(assumedDocumentBytes, changes[i].pack)
			}
		}
		return err
	})
}

func (c PackageChange) filterSet() filterSet {
	switch {
	case c.Load != nil:
		own := regexp.QuoteMeta(c.Path) + "(/" + content.ContentName + "(/.*)?)?"
		return filterSet{Root: c.Path, Rules: []filterRule{{XMLName: xml.Name{Local: "include"}, Pattern: own}}}
	case c.KeepsChildren:
		return filterSet{Root: content.Join(c.Path, content.ContentName)}
	default:
		return filterSet{Root: c.Path}
	}
}

func (c PackageChange) pack() ([]zipEntry, error) {
	root, err := c.Load()
	if err != nil {
		return nil, err
	}
	return packDocument(joinFileNames(slices.AppendSeq([]string{rootFolder}, namesIn(c.Path))), root), nil
}
