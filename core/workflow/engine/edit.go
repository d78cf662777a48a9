package engine

import (
	"slices"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/publishing/gate"
	"github.com/wftui/wftui/core/publishing/release"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/storage"
)

// Editor is who changes content. Every edit needs the matching grant of User.
type Editor struct {
	User        *access.Identity
	Actor       string        // the administrator who acts as User
	Credited    []string      // whose words a step or a restore writes; see history.Origin
	Forms       history.Forms // likewise
	Stamp       bool          // a person's own edit, which cq:lastModified records
	NoLaunchers bool
	Relinks     bool               // see repository.Writer
	ForRelease  bool               // see Edited
	Cause       history.Cause      // a step's is filled in
	Surveyed    *repository.Extent // see repository.Writer

	spared []member // the instances that the edit is a step of
}

// payload returns that of the step that edits, or "".
func (e Editor) payload() string {
	if len(e.spared) == 0 {
		return ""
	}
	return e.spared[0].Payload
}

// Writer returns what writes in an editor's name. It checks no grants.
func (c *Change) Writer(e Editor) repository.Writer {
	w := repository.Writer{
		Tx: c.Tx, By: e.User.Name, Actor: e.Actor, Time: c.Now, Cause: e.Cause, Forms: e.Forms,
		Stamp: e.Stamp, Limited: c.limited(e), Relinks: e.Relinks, Surveyed: e.Surveyed, ForRelease: e.ForRelease,
	}
	if len(e.Credited) > 0 {
		w.Credited, w.CoAuthors = e.Credited[0], e.Credited[1:]
	}
	if len(e.spared) > 0 {
		w.Cause = history.Cause{Kind: history.Step, Run: e.spared[0].Run, Item: e.spared[0].Item}
		if !isEphemeral(e.spared[0].ID) {
			w.Cause.Instance = e.spared[0].ID
		}
	}
	return w
}

// limited returns those behind an edit whose grants limit what they read. A name from an imported file is nobody's here.
func (c *Change) limited(e Editor) (names []string) {
	isLimited := func(user *access.Identity) bool { return user == nil || !user.Admin && !user.Service }
	if isLimited(e.User) {
		names = append(names, e.User.Name)
	}
	for _, name := range slices.Concat(e.Credited, e.Forms.Reviewers) {
		user, _ := c.identity(name) // after a failure they count as limited, like a disabled user
		if isLimited(user) && (user != nil || access.Get(c.Tx, name) != nil) {
			names = append(names, name)
		}
	}
	return names
}

// Edit changes content, and takes the instances that run on it along: a move moves their payload,
// and a removal aborts all but those that are to take it down. It returns how many it aborted.
func (c *Change) Edit(editor Editor, edit content.Edit) (aborted int, err error) {
	if edit, err = permitted(editor.User, edit); err != nil {
		return 0, err
	}
	if hook := c.hooks.Edits[edit.Op]; hook != nil {
		return 0, hook(c.Tx, c.Now, editor.payload(), edit)
	}
	var stakes []release.Stake
	if edit.Op == content.OpRemove && !storage.IsDraft(c.Tx) {
		stakes = release.StakesIn(c.Tx, edit.Path)
	}
	editor.Credited = slices.Concat(editor.Credited, c.writersOfMovedNodes(editor, edit))
	becomesPage := c.makesPage(edit)
	writer := c.Writer(editor)
	by := flow.Person{User: editor.User.Name, Actor: editor.Actor}
	if editor.NoLaunchers {
		err = writer.Apply(edit)
	} else {
		err = c.write(writer, by, edit)
	}
	if err != nil {
		return 0, err
	}
	switch {
	case becomesPage:
		gate.InheritRefusals(c.Tx, edit.Path, edit.Path)
	case edit.Op == content.OpMove && edit.To != edit.Path:
		return 0, c.followMove(editor, edit.Path, edit.To)
	case edit.Op == content.OpRemove:
		c.TellOwners(release.HearOfDeletion(c.Gate(), stakes))
		// Oldest first: a parent then ends its children, where a child would fail its parent.
		for _, instance := range slices.Backward(c.liveWithin(edit.Path)) {
			if slices.ContainsFunc(editor.spared, func(m member) bool { return m.ID == instance.ID }) {
				continue
			}
			if c.engine.RequestOf(c.Tx, instance).TakesDown() {
				if _, err := c.Apply(instance.ID, flow.Move{By: by, TakesDown: true}); err != nil {
					return 0, err
				}
				continue
			}
			if err := c.control(instance.ID, flow.Terminate{By: by, Reason: "its payload was deleted by " + by.User}); err != nil {
				return 0, err
			}
			aborted++
		}
	}
	return aborted, nil
}

// writersOfMovedNodes returns whose unpublished words a move carries from one document into another.
func (c *Change) writersOfMovedNodes(editor Editor, edit content.Edit) []string {
	if edit.Op != content.OpMove {
		return nil
	}
	from, innerFrom := content.Split(edit.Path)
	to, innerTo := content.Split(edit.To)
	source := repository.Stat(c.Tx, from)
	if source == nil || from == to || innerFrom == "" && innerTo == "" {
		return nil
	}
	return slices.DeleteFunc(gate.UnpublishedWriters(c.Tx, source.Revision), func(name string) bool { return name == editor.User.Name })
}

// makesPage reports whether an edit turns a part into a page.
func (c *Change) makesPage(edit content.Edit) bool {
	if edit.Op != content.OpSet || edit.Props[content.PrimaryTypeProp].Text() != content.PageType {
		return false
	}
	info := repository.Stat(c.Tx, edit.Path)
	return info != nil && !info.IsPage()
}

// followMove takes along the protections, refusals and running instances of what has been moved.
func (c *Change) followMove(editor Editor, from, to string) error {
	if err := gate.MoveProtections(c.Tx, from, to, editor.User.Admin); err != nil {
		return err
	}
	gate.MoveRefusals(c.Tx, from, to)
	for _, instance := range c.liveWithin(from) {
		moved := to + instance.Payload[len(from):]
		if c.isAboutAnother(instance, moved) {
			continue
		}
		if _, err := c.Apply(instance.ID, c.moveOf(instance, editor, moved)); err != nil {
			return err
		}
	}
	return nil
}

// permitted cleans an edit's paths, and checks a user's rights on them. Those to publish are the gate's to check.
func permitted(user *access.Identity, edit content.Edit) (_ content.Edit, err error) {
	switch edit.Op {
	case content.OpTranslate:
		edit.To, err = need(user, access.Read, edit.To)
		if err == nil {
			edit.Path, err = need(user, access.Write, edit.Path)
		}
	case content.OpMove:
		edit.To, err = need(user, access.Write, edit.To)
		if err == nil {
			edit.Path, err = need(user, access.Write, edit.Path)
		}
		if err == nil && (edit.Before != "" || edit.To == edit.Path) { // the order of children is their parent's
			_, err = need(user, access.Write, content.Parent(edit.To))
		}
	default:
		edit.Path, err = need(user, access.Write, edit.Path)
	}
	return edit, err
}

func (c *Change) liveWithin(path string) (running []*flow.Instance) {
	for _, instance := range liveByPayload.Scan(c.Tx, storage.Range{Prefix: content.Below(path)}) {
		running = append(running, instance)
	}
	return running
}

func (c *Change) deliver(path string) {
	c.warnReleases(path, true)
	c.Tx.After(func() {
		c.WorkGroup.Hold()
		c.engine.deliveries.Rush(path, c.priority, c.WorkGroup.Release)
	})
}
