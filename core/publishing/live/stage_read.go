package live

import (
	"iter"

	"github.com/wftui/wftui/storage"
)

func stageIsShown(r storage.Reader) bool {
	stage := CurrentStage(r)
	return stage != nil && stage.Shown
}

// withStage is the publications as everybody sees them: with a stage that is shown laid over them.
type withStage struct{ ReadOnly[Publication] }

func (w withStage) Get(r storage.Reader, path string) *Publication {
	if stageIsShown(r) {
		if staged := stagedPaths.Get(r, path); staged != nil {
			return staged.Publication
		}
	}
	return w.ReadOnly.Get(r, path)
}

func (w withStage) Scan(r storage.Reader, keys storage.Range) iter.Seq2[string, *Publication] {
	if !stageIsShown(r) {
		return w.ReadOnly.Scan(r, keys)
	}
	return func(yield func(string, *Publication) bool) {
		var ahead []*stagedPath
		for _, staged := range stagedPaths.Scan(r, keys) {
			ahead = append(ahead, staged)
		}
		visit := func(staged *stagedPath) bool {
			return staged.Publication == nil || yield(staged.Path, staged.Publication)
		}
		for path, publication := range w.ReadOnly.Scan(r, keys) {
			replaced := false
			for ; len(ahead) > 0 && ahead[0].Path <= path; ahead = ahead[1:] {
				replaced = ahead[0].Path == path
				if !visit(ahead[0]) {
					return
				}
			}
			if !replaced && !yield(path, publication) {
				return
			}
		}
		for _, staged := range ahead {
			if !visit(staged) {
				return
			}
		}
	}
}

// stagedAddressOf corrects a document's stored address for a stage that is shown.
func stagedAddressOf(r storage.Reader, document uint64, stored string) string {
	if staged := stagedAddresses.Get(r, storage.Ascending(document)); staged != nil {
		return staged.Path
	}
	if stagedPaths.Get(r, stored) != nil {
		return ""
	}
	return stored
}

// isHidden reports whether a row is of a stage that has not been shown.
func isHidden(r storage.Reader, row *Row) bool {
	stage := CurrentStage(r)
	return stage != nil && !stage.Shown && row.Number >= stage.FirstRow
}

// shownRows leaves out the rows that are hidden. Every scan of the log goes through it.
func shownRows(r storage.Reader, scan iter.Seq2[string, *Row]) iter.Seq2[string, *Row] {
	return func(yield func(string, *Row) bool) {
		scan(func(key string, row *Row) bool { return isHidden(r, row) || yield(key, row) })
	}
}
