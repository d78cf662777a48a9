package repository

import (
	"slices"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/storage"
)

//go:generate go tool msgp -io=false -tests=false -unexported
//msgp:vartuple stageList pendingStage

// stageList has the stages that have begun and are neither committed nor rolled back. Readers pass over
// what these have written, and writers keep out of their subtrees. So taking one off the list commits it.
type stageList struct {
	Last    uint64 // the id of the latest stage to begin
	Pending []pendingStage
}

type pendingStage struct {
	ID    uint64
	Roots []string
	Claim storage.Claim // zero once it is being rolled back
}

var stageLists = storage.NewTable("stage list", func(*stageList) string { return "" }).Remembered()

func stagesIn(r storage.Reader) *stageList {
	if list := stageLists.Get(r, ""); list != nil {
		return list
	}
	return &stageList{}
}

// isPending reports whether a reader must pass over what a stage has written. A draft may meet a stage that
// began after it read the list.
func isPending(r storage.Reader, stage uint64) bool {
	if stage == 0 {
		return false
	}
	list := stagesIn(r)
	return stage > list.Last || list.find(stage) != nil
}

func (l *stageList) find(id uint64) *pendingStage {
	for i := range l.Pending {
		if l.Pending[i].ID == id {
			return &l.Pending[i]
		}
	}
	return nil
}

func (l *stageList) without(id uint64) *stageList {
	return &stageList{Last: l.Last, Pending: slices.DeleteFunc(slices.Clone(l.Pending), func(p pendingStage) bool { return p.ID == id })}
}

// roots may be called on nil.
func (l *stageList) roots() (roots []string) {
	for i := 0; l != nil && i < len(l.Pending); i++ {
		roots = append(roots, l.Pending[i].Roots...)
	}
	return roots
}

// await postpones the change if a pending stage holds a path or, with below, anything below it.
func (w Writer) await(path string, below bool) error {
	if storage.IsDraft(w.Tx) {
		return nil
	}
	for _, root := range stagesIn(w.Tx).roots() {
		if content.Within(path, root) || below && content.Within(root, path) {
			w.Tx.Postpone()
		}
	}
	return w.Tx.Err()
}
