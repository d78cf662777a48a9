package transfer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/interchange"
	"github.com/wftui/wftui/core/site/repository"
)

// Target is an interchange.Target that writes to a stage.
type Target struct {
	Stage *repository.Stage
	// UserByEmail has addresses in lower case. AEM often names an author by one.
	UserByEmail map[string]string
	// IsBusy reports whether instances run, or releases are scheduled, at or below a path.
	IsBusy func(path string) bool
	// Busy lists what must be removed, and is busy. That is left to the caller, who ends or warns
	// those in the same commit.
	Busy []string
}

// Put implements interchange.Target.
func (t *Target) Put(write interchange.Write) error {
	if write.HasNewOriginal {
		if err := t.Stage.Apply(content.Edit{Op: content.OpVersion, Path: write.Path, Label: content.BeforeNewOriginal}); err != nil {
			return err
		}
	}
	if write.Root == nil {
		write.Root = &content.Node{} // which only holds a place
	}
	author := cmp.Or(t.UserByEmail[strings.ToLower(write.Author)], write.Author)
	return t.Stage.Put(repository.Incoming{Path: write.Path, Root: write.Root, Source: write.Source, Credited: author, CoAuthors: write.CoAuthors, Renewed: write.Renewed})
}

// Remove implements interchange.Target.
func (t *Target) Remove(path string) error {
	if t.IsBusy(path) {
		t.Busy = append(t.Busy, path)
		return nil
	}
	return t.Stage.Apply(content.Edit{Op: content.OpRemove, Path: path})
}

// Reorder implements interchange.Target. It moves only the children that are not ahead of the next one already.
func (t *Target) Reorder(path string, names []string) error {
	positions := map[string]int{}
	for position, name := range repository.ChildNames(t.Stage.Reader(), path) {
		positions[name] = position
	}
	next, limit := "", len(positions)
	for _, name := range slices.Backward(names) {
		position, exists := positions[name]
		if !exists {
			continue
		}
		if position < limit {
			next, limit = name, position
			continue
		}
		child := content.Join(path, name)
		if err := t.Stage.Apply(content.Edit{Op: content.OpMove, Path: child, To: child, Before: next}); err != nil {
			return err
		}
		next = name
	}
	return nil
}

// Rehearsal is an interchange.Target that checks what it is given, and writes nothing.
type Rehearsal struct{}

// Put implements interchange.Target.
func (Rehearsal) Put(write interchange.Write) error {
	if write.Root == nil {
		return nil
	}
	return repository.CheckTree(write.Path, write.Root)
}

// Remove implements interchange.Target.
func (Rehearsal) Remove(string) error { return nil }

// Reorder implements interchange.Target.
func (Rehearsal) Reorder(string, []string) error { return nil }
