package repository

import (
	"cmp"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/storage"
)

// Replace gives the document at a path the nodes of one of its revisions, or what was made of those, as a
// new revision. Nodes that come back keep the ids that they had.
func (w Writer) Replace(path string, root *content.Node) error {
	if err := w.await(path, false); err != nil {
		return err
	}
	p := w.at(path)
	if p.info == nil {
		return NotFound(path)
	}
	placer{Writer: w, keepIDs: true}.mergeOwn(p, root, 0)
	return w.Tx.Err()
}

// ExpectUndelete is Expect for Writer.Undelete.
func (s *Stage) ExpectUndelete(path string, top *Info) (extent Extent, err error) {
	arrives := func(at string, info *Info) bool {
		if s.launched(at) {
			s.chunk.log(change{Path: at, After: info.Revision, Bytes: info.Extent.Bytes})
		}
		err = s.cutIfFull()
		return err == nil
	}
	viewed := s.db.View(func(r storage.Reader) error {
		extent = top.Extent
		if arrives(path, top) {
			walker{r, func(below string, info *Info) bool {
				extent.include(below[len(path):], info.Extent)
				return arrives(below, info)
			}}.walk(content.Below(path), top, "")
		}
		return nil
	})
	return extent, cmp.Or(err, viewed)
}
