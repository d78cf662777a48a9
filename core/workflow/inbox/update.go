package inbox

import (
	"slices"

	"github.com/wftui/wftui/core/workflow/catalog"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/storage"
)

// Update brings the index up to date for some instances, whose ids are sorted. It rewrites each of their
// blocks once, so the engine calls it at the end of a change.
func Update(tx *storage.Tx, models *catalog.Catalog, ids []uint64) {
	for len(ids) > 0 {
		edit := openBlock(tx, ids[0]/blockSize)
		for ; len(ids) > 0 && ids[0]/blockSize == edit.number; ids = ids[1:] {
			edit.updateInstance(models, ids[0])
		}
		edit.save()
	}
}

// Migrate fills the index from the instances of format 1, which had none.
func Migrate(u *storage.Upgrade) error {
	models := new(catalog.Catalog)
	return engine.Instances.Migrate(u, func(tx *storage.Tx, instance *flow.Instance) error {
		number := instance.ID / blockSize
		if !hasOpenTasks(instance) || rowBlocks.Get(tx, storage.Ascending(number)) != nil {
			return nil
		}
		wholeBlock := make([]uint64, blockSize)
		for i := range wholeBlock {
			wholeBlock[i] = number*blockSize + uint64(i)
		}
		Update(tx, models, wholeBlock)
		return nil
	})
}

func hasOpenTasks(instance *flow.Instance) bool {
	return instance != nil && instance.State == flow.Running && instance.First(flow.ForTask) != nil
}

// blockEdit is a block while it is being changed. Stored records are shared, so it works on copies.
type blockEdit struct {
	tx                  *storage.Tx
	number, textSum     uint64
	stored, rows        []row
	copied              bool
	open, secrets, page textChanges
}

func openBlock(tx *storage.Tx, number uint64) blockEdit {
	edit := blockEdit{tx: tx, number: number}
	if block := rowBlocks.Get(tx, storage.Ascending(number)); block != nil {
		edit.stored, edit.rows, edit.textSum = block.Rows, block.Rows, block.TextSum
	}
	return edit
}

func (e *blockEdit) rowsOf(instance uint64) []row {
	from, to := span(e.rows, instance)
	return e.rows[from:to]
}

func (e *blockEdit) setRows(instance uint64, rows []row) {
	from, to := span(e.rows, instance)
	if !e.copied {
		e.rows, e.copied = append(make([]row, 0, len(e.rows)+len(rows)), e.rows...), true
	}
	e.rows = slices.Replace(e.rows, from, to, rows...)
}

func (e *blockEdit) updateInstance(models *catalog.Catalog, id uint64) {
	instance, old := engine.Get(e.tx, id), e.rowsOf(id)
	if !hasOpenTasks(instance) {
		if len(old) > 0 {
			e.setRows(id, nil)
			e.open.set(id, nil)
			e.secrets.set(id, nil)
			e.page.set(id, nil)
		}
		return
	}
	version, _ := models.Version(e.tx, instance.Model, instance.Version) // without one, the titles are left out
	open, secrets := instanceTexts(instance, version)
	e.open.set(id, open)
	e.secrets.set(id, secrets)

	var priority string
	document := documentNumber(e.tx, instance)
	if len(old) > 0 && old[0].Document == document {
		priority = old[0].PagePriority // followEdit has kept what comes from the page up to date
	} else {
		priority = e.copyPage(instance)
	}
	rows := storedRowsOf(instance, version)
	for i := range rows {
		rows[i].Document, rows[i].PagePriority = document, priority
	}
	e.setRows(id, rows)
}

// copyPage replaces the texts from an instance's page, and returns the page's priority.
func (e *blockEdit) copyPage(instance *flow.Instance) (priority string) {
	var found page
	if instance.HasContent() {
		found = readPage(e.tx, instance.Payload)
	}
	e.page.set(instance.ID, found.texts)
	return found.priority
}

func (e *blockEdit) save() {
	if !e.copied {
		return
	}
	key := storage.Ascending(e.number)
	relink(e.tx, e.number, e.stored, e.rows)
	if len(e.rows) == 0 {
		rowBlocks.Delete(e.tx, key)
		textBlocks.Delete(e.tx, key)
		return
	}
	var old textBlock
	if stored := textBlocks.Get(e.tx, key); stored != nil {
		old = *stored
	}
	texts := &textBlock{Number: e.number, Open: e.open.applyTo(old.Open), Secrets: e.secrets.applyTo(old.Secrets), Page: e.page.applyTo(old.Page)}
	sum := texts.sum()
	if sum != e.textSum {
		textBlocks.Put(e.tx, texts)
	}
	if sum != e.textSum || !slices.Equal(e.stored, e.rows) {
		rowBlocks.Put(e.tx, &rowBlock{Number: e.number, Rows: e.rows, TextSum: sum})
	}
}
