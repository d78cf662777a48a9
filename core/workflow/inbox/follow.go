package inbox

import (
	"slices"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/storage"
)

//go:generate go tool msgp -io=false -tests=false -unexported
//msgp:vartuple link

// link leads from a document to the blocks with a task on it. It is a record and not an index, so that
// an edit finds it with one read by key. A document's number outlasts a move.
type link struct {
	Document uint64
	Blocks   []uint64
}

var links = storage.NewTable("inbox link", func(l *link) string { return storage.Ascending(l.Document) })

func init() { repository.Follow(followEdit) }

// followEdit copies an edited document's texts and priority to the tasks on it.
func followEdit(tx *storage.Tx, path string) {
	info := repository.Stat(tx, path)
	if info == nil {
		return
	}
	linked := links.Get(tx, storage.Ascending(info.Revision.Document))
	if linked == nil {
		return
	}
	for _, number := range linked.Blocks {
		edit := openBlock(tx, number)
		for i, r := range edit.stored {
			if r.Document == linked.Document && (i == 0 || edit.stored[i-1].Instance != r.Instance) {
				edit.updatePage(r.Instance, path)
			}
		}
		edit.save()
	}
}

// updatePage takes the document's path, since in the middle of a move the instance still has the old one.
func (e *blockEdit) updatePage(id uint64, path string) {
	instance := engine.Get(e.tx, id)
	if instance == nil {
		return
	}
	if _, inner := content.Split(instance.Payload); inner != "" {
		path = content.Join(path, inner)
	}
	found, rows := readPage(e.tx, path), slices.Clone(e.rowsOf(id))
	for i := range rows {
		rows[i].PagePriority = found.priority
	}
	e.page.set(id, found.texts)
	e.setRows(id, rows)
}

// relink keeps the links in step with a block's rows.
func relink(tx *storage.Tx, block uint64, before, after []row) {
	were, are := documentsOf(before), documentsOf(after)
	for _, document := range were {
		if _, stays := slices.BinarySearch(are, document); !stays {
			setLink(tx, document, block, false)
		}
	}
	for _, document := range are {
		if _, known := slices.BinarySearch(were, document); !known {
			setLink(tx, document, block, true)
		}
	}
}

// documentsOf returns the rows' documents in order, each once.
func documentsOf(rows []row) []uint64 {
	documents := make([]uint64, 0, len(rows))
	for i := range rows {
		if rows[i].Document != 0 {
			documents = append(documents, rows[i].Document)
		}
	}
	slices.Sort(documents)
	return slices.Compact(documents)
}

func setLink(tx *storage.Tx, document, block uint64, linked bool) {
	var blocks []uint64
	if stored := links.Get(tx, storage.Ascending(document)); stored != nil {
		blocks = slices.DeleteFunc(slices.Clone(stored.Blocks), func(other uint64) bool { return other == block })
	}
	if linked {
		blocks = append(blocks, block)
	}
	if len(blocks) == 0 {
		links.Delete(tx, storage.Ascending(document))
	} else {
		links.Put(tx, &link{Document: document, Blocks: blocks})
	}
}
