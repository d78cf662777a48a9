package inbox

import (
	"slices"

	"github.com/wftui/wftui/core/workflow/catalog"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/storage"
)

// Outdated returns, in order, the instances whose rows do not follow from their open tasks. Update mends them.
// What comes from pages is not compared, since that may follow an import a moment later.
func Outdated(r storage.Reader, models *catalog.Catalog) (ids []uint64) {
	var assignees []string
	for assignee := range engine.Assignees(r) {
		assignees = append(assignees, assignee)
	}
	listed := map[uint64]slots{} // by block
	for _, block := range rowBlocks.Scan(r, storage.Range{}) {
		for rows := block.Rows; len(rows) > 0; {
			id := rows[0].Instance
			_, end := span(rows, id)
			if !follows(r, models, id, rows[:end]) {
				ids = append(ids, id)
			}
			listed[block.Number] |= slotOf(id)
			rows = rows[end:]
		}
	}
	for _, task := range engine.Tasks(r, assignees, false, "") {
		if id := task.Instance.ID; listed[id/blockSize]&slotOf(id) == 0 {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

func follows(r storage.Reader, models *catalog.Catalog, id uint64, stored []row) bool {
	instance := engine.Get(r, id)
	if instance == nil {
		return false
	}
	version, _ := models.Version(r, instance.Model, instance.Version)
	return slices.EqualFunc(stored, storedRowsOf(instance, version), func(have, want row) bool {
		have.Document, have.PagePriority = 0, ""
		return have == want
	})
}
