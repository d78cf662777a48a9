package engine

import (
	"cmp"

	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/storage"
)

// Launcher starts workflows because content has changed, in the commit that changes it.
type Launcher interface {
	// Listening is asked before each edit. While it says no, edits are not tracked.
	Listening(r storage.Reader) bool
	Launch(c *Change, edited *Edited) error
}

// Edited is the net effect of all the edits of one request, or of one step's result.
type Edited struct {
	By        flow.Person // for a step, its instance's initiator
	ByStep    bool
	Origin    uint64 // see flow.Instance; for an outside change, 0 until it has launched something
	Depth     int    // of the instances that it launches
	Documents []EditedDocument
}

// EditedDocument is a document before and after. Either may be nil.
type EditedDocument struct {
	Path          string
	Before, After *content.Node
}

// journal is how documents were before the edits that launchers have yet to hear of. An edit that is
// rolled back may stay in it, since it leaves no difference.
type journal struct {
	by        flow.Person
	documents []EditedDocument
	known     map[string]bool
}

// write applies an edit that launchers may react to.
func (c *Change) write(writer live.Writer, by flow.Person, edit content.Edit) error {
	launcher, start := c.hooks.Launcher, c.Tx.Savepoint()
	if err := writer.Apply(edit); err != nil || launcher == nil || !launcher.Listening(c.Tx) {
		return err
	}
	if c.journal == nil {
		c.journal = &journal{by: by, known: map[string]bool{}}
	}
	for path, before := range repository.Documents.WrittenSince(c.Tx, start) {
		if !c.journal.known[path] {
			c.journal.known[path] = true
			c.journal.documents = append(c.journal.documents, EditedDocument{Path: path, Before: rootOf(before)})
		}
	}
	return nil
}

func rootOf(document *repository.Document) *content.Node {
	if document == nil {
		return nil
	}
	return document.Root
}

// launch tells the launchers of the edits so far: those of an instance's step, or with nil a person's.
func (c *Change) launch(of *flow.Instance) error {
	journal := c.journal
	if c.journal = nil; journal == nil {
		return nil
	}
	edited := Edited{By: journal.by, Depth: 1, Documents: journal.documents[:0]}
	var inherited uint64
	if of != nil {
		edited.By, edited.ByStep, edited.Depth, inherited = of.Initiator, true, of.Depth+1, originOf(of)
	}
	for _, document := range journal.documents {
		if document.After = rootOf(repository.Documents.Get(c.Tx, document.Path)); document.After != document.Before {
			edited.Documents = append(edited.Documents, document)
		}
	}
	edited.Origin = cmp.Or(inherited, c.origin)
	err := c.hooks.Launcher.Launch(c, &edited)
	if inherited == 0 {
		c.origin = edited.Origin
	}
	return err
}

// originOf is 0 for an ephemeral instance, which commits as one outside change.
func originOf(instance *flow.Instance) uint64 {
	if instance.Origin == 0 && !isEphemeral(instance.ID) {
		return instance.ID
	}
	return instance.Origin
}
