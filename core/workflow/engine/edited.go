package engine

import (
	"cmp"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/core/workflow/model"
	"github.com/wftui/wftui/storage"
)

// Launcher starts workflows because content has changed, in the commit that changes it.
type Launcher interface {
	// Reach is asked before each edit. It returns a test, which any goroutine may use, of whether a change
	// at or below a path could start anything. Other edits are not tracked.
	Reach(r storage.Reader) func(path string) bool
	Launch(c *Change, edited *Edited) error
}

// Edited is the net effect of all the edits of one request, or of one step's result.
type Edited struct {
	By        flow.Person  // for a step, its instance's initiator
	StepOf    *model.Model // whose step has made the edits; nil for a person
	Origin    uint64       // see flow.Instance; for an outside change, 0 until it has launched something
	Depth     int          // of the instances that it launches
	Documents []EditedDocument
	// ForRelease says that those of the documents that are live go into a release, which publishes the change.
	ForRelease bool

	related []*flow.Instance // the one whose step or form has made the edits, and those that the step has started
}

// EditedDocument is a document before and after. Either may be nil.
type EditedDocument = repository.EditedDocument

// journal is how documents were before the edits that launchers have yet to hear of. An edit that is
// rolled back may stay in it, since it leaves no difference.
type journal struct {
	by        flow.Person
	documents []EditedDocument
	known     map[string]bool

	forRelease bool
}

// write applies an edit that launchers may react to.
func (c *Change) write(writer repository.Writer, by flow.Person, edit content.Edit) error {
	reaches := c.LaunchersReach()
	from, _ := content.Split(edit.Path)
	to, _ := content.Split(cmp.Or(edit.To, from))
	if reaches(from) || reaches(to) {
		writer.Changed = c.Journal(by)
	}
	err := writer.Apply(edit)
	if c.journal != nil && writer.ForRelease {
		c.journal.forRelease = true
	}
	return err
}

// LaunchersReach is Launcher.Reach.
func (c *Change) LaunchersReach() func(path string) bool {
	if c.hooks.Launcher == nil {
		return func(string) bool { return false }
	}
	return c.hooks.Launcher.Reach(c.Tx)
}

// Journal returns a repository.Writer's Changed, by which launchers hear of somebody's edits.
func (c *Change) Journal(by flow.Person) func(EditedDocument) {
	return func(document EditedDocument) {
		if c.journal == nil {
			c.journal = &journal{by: by, known: map[string]bool{}}
		}
		if !c.journal.known[document.Path] {
			c.journal.known[document.Path] = true
			c.journal.documents = append(c.journal.documents, document)
		}
	}
}

// FollowStage tells the launchers of a piece of a big change that has been committed.
func (c *Change) FollowStage(piece *repository.Aftermath) error {
	edited := Edited{By: flow.Person{User: piece.By, Actor: piece.Actor}, Depth: 1, Documents: piece.Take(c.Tx), ForRelease: piece.ForRelease}
	if len(edited.Documents) == 0 || c.hooks.Launcher == nil {
		return nil
	}
	return c.hooks.Launcher.Launch(c, &edited)
}

// launch tells the launchers of the edits so far: those of an instance's step, or with nil a person's.
// The others are the instances that the step has started, or the one whose form the person has filled in.
func (c *Change) launch(of *flow.Instance, others ...*flow.Instance) error {
	journal := c.journal
	c.journal = nil
	if journal == nil {
		return nil
	}
	edited := Edited{By: journal.by, Depth: 1, Documents: journal.documents[:0], ForRelease: journal.forRelease, related: others}
	var inherited uint64
	if of != nil {
		version, err := c.versionOf(of)
		if err != nil {
			return err
		}
		edited.By, edited.StepOf, edited.Depth, inherited = of.Initiator, version.Model, of.Depth+1, originOf(of)
		edited.related = append(edited.related, of)
	}
	for _, document := range journal.documents {
		document.After = repository.Node(c.Tx, document.Path)
		if document.After != document.Before {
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
