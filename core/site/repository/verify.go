package repository

import (
	"context"
	"fmt"

	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/core/site/search"
	"github.com/wftui/wftui/storage"
)

// Flaw is something wrong with the content that storage.Verify cannot see.
type Flaw struct {
	Place, Problem string
	InIndex        bool // Reindex puts it right
}

// Verify reads every revision, follows every path, and compares the search index with the documents.
func Verify(ctx context.Context, r storage.Reader, found func(Flaw)) error {
	damaged := false
	for v := range history.All(r) {
		if err := v.Verify(r); err != nil {
			damaged = true
			found(Flaw{Place: v.Path, Problem: fmt.Sprintf("its revision %s is damaged: %v", v.Name(), err)})
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
	}
	documents := 0
	if lookUp(r, "/").info != emptyRootInfo {
		documents++
	}
	for path, info := range Below(r, "/") {
		documents++
		if history.Get(r, info.Revision) == nil {
			found(Flaw{Place: path, Problem: "its latest revision is missing"})
		}
		if located := PathOf(r, info.Number()); located != path {
			found(Flaw{Place: path, Problem: fmt.Sprintf("its number leads to %q", located)})
		}
	}
	if counted := Count(r); counted != documents && r.Err() == nil {
		found(Flaw{Place: "content", Problem: fmt.Sprintf("%d documents are counted, and there are %d", counted, documents)})
	}
	if damaged {
		return nil // what the index should hold is unknown
	}
	problem, err := search.Verify(ctx, r, heads)
	if problem != "" {
		found(Flaw{Place: "search index", Problem: problem, InIndex: true})
	}
	return err
}
