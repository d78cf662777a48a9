package engine

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/core/workflow/model"
	"github.com/wftui/wftui/core/workflow/step"
	"github.com/wftui/wftui/storage"
)

// The rest of the engine reaches publishing and approvals only through passGate, withdrawLeftovers,
// checkMove, keepShown and Mark.

// passGate carries out a step result's edits, starts and mails, if the approvals of the step's
// family allow it. Family[0] is the step's own instance. It returns the result as it was carried out,
// or nil if it has sent the flow back to a review instead.
func (c *Change) passGate(family []member, s *model.Step, result *step.Result) (*step.Result, error) {
	instance := family[0].Instance
	reviewed := slices.ContainsFunc(Kin(c.Tx, instance), (*flow.Instance).UnderReview)
	activates := slices.ContainsFunc(result.Edits, isActivation)
	var before *repository.Payload
	if (reviewed || s.Assets) && len(result.Edits) > 0 {
		var err error
		before, err = c.engine.PayloadOf(c.Tx, instance)
		// A payload that is gone fails the edit that needs it.
		if err != nil && activates && fault.CodeOf(err) != fault.NotFound {
			return nil, err
		}
	}
	if before != nil && activates {
		revision := cmp.Or(pinned(family), before.Revision)
		if voided, err := c.voidOutdated(family, revision); voided || err != nil {
			return nil, err
		}
		result = new(c.release(*result, before, revision, s.Assets))
	}
	if err := c.commitEffects(family, s, result); err != nil || before == nil || !reviewed {
		return result, err
	}
	return result, c.carryApprovals(instance, before)
}

// checkMove refuses to move the payload of a review onto a path where another page is published.
func (c *Change) checkMove(editor Editor, instance *flow.Instance, to string) error {
	document, _ := content.Split(to)
	if instance.UnderReview() && live.OtherPublished(c.Tx, document) && !editor.User.Can(access.Publish, to) {
		return fault.Denied.New("%s is in review in instance %d, and would replace what is published at %s; move it before the review", instance.Payload, instance.ID, to)
	}
	return nil
}

// keepShown keeps the revision that a task has opened with, or that a wait has pinned.
func (c *Change) keepShown(after *flow.Instance, effects flow.Effects) {
	if len(effects.Opened) > 0 && after.HasContent() {
		c.writer(after.Initiator.User).Keep(c.payload, "reviewed") // loaded for the task's mark
	}
	if effects.Pinned {
		c.writer(after.Initiator.User).Keep(c.payload, "scheduled")
	}
}

// PayloadOf returns an instance's payload as its reviewers see it. If the workflow can publish
// referenced assets, that includes those which both the initiator and the reference's author may read.
func (e *Engine) PayloadOf(r storage.Reader, instance *flow.Instance) (*repository.Payload, error) {
	payload, err := repository.LoadPayload(r, instance.Payload)
	if err != nil || !e.TakesAssets(r, instance) {
		return payload, err
	}
	users := map[string]*access.Identity{}
	reads := func(name, path string) bool {
		if _, known := users[name]; !known {
			users[name] = access.Identify(r, name)
		}
		return users[name] != nil && users[name].Can(access.Read, path)
	}
	return payload, payload.Bind(r, func(author, asset string) bool {
		return reads(instance.Initiator.User, asset) && (author == "" || reads(author, asset))
	})
}

// TakesAssets reports whether any step of an instance's family can publish referenced assets.
func (e *Engine) TakesAssets(r storage.Reader, instance *flow.Instance) bool {
	var seen []string
	var takes func(id string, number int) bool
	takes = func(id string, number int) bool {
		version, err := e.Models.Version(r, id, number)
		return err == nil && slices.ContainsFunc(version.All(), func(s *model.Step) bool {
			if s.Kind != model.Container || slices.Contains(seen, s.Child) {
				return s.Assets
			}
			seen = append(seen, s.Child)
			return takes(s.Child, 0)
		})
	}
	for !takes(instance.Model, instance.Version) {
		if instance.Parent == 0 {
			return false
		}
		if instance = Get(r, instance.Parent); instance == nil {
			return false
		}
	}
	return true
}

// pinned returns the revision that a wait of the family has fixed, or "". A child's approval of another
// revision overtakes its parent's pin, as it would its own.
func pinned(family []member) string {
	for i, m := range family {
		overtakes := func(child member) bool { return child.Outdated(m.Pinned) != nil }
		if m.Pinned != "" && !slices.ContainsFunc(family[:i], overtakes) {
			return m.Pinned
		}
	}
	return ""
}

// release returns a result whose activation of the payload publishes a revision, and with assets
// first those that were bound to it.
func (c *Change) release(result step.Result, payload *repository.Payload, revision string, assets bool) step.Result {
	var edits []content.Edit
	if assets {
		c.writer(access.WorkflowService).Keep(payload, "published")
		bound := repository.KeptAssets(c.Tx, payload, revision)
		for _, path := range slices.Sorted(maps.Keys(bound)) {
			if public := live.Publications.Get(c.Tx, path); public == nil || public.Revision != bound[path] {
				edits = append(edits, content.Edit{Op: content.OpActivate, Path: path, Revision: bound[path]})
			}
		}
		if revision == payload.Revision && len(payload.Withheld) > 0 {
			const listed = 10
			result.Comment = "Without these, which are missing or closed to the author: " + strings.Join(payload.Withheld[:min(len(payload.Withheld), listed)], ", ")
		}
	}
	for _, edit := range result.Edits {
		if document, _ := content.Split(edit.Path); isActivation(edit) && document == payload.Path && revision != payload.Revision {
			edit.Revision = repository.OwnRevision(revision)
		}
		edits = append(edits, edit)
	}
	result.Edits = edits
	return result
}

func isActivation(edit content.Edit) bool { return edit.Op == content.OpActivate }

// voidOutdated sends the flow back if anyone approved another revision than the one about to be published.
func (c *Change) voidOutdated(family []member, revision string) (voided bool, err error) {
	for _, m := range slices.Backward(family) {
		if m.Outdated(revision) != nil {
			_, err := c.Apply(m.ID, flow.Void{Token: m.token, Revision: revision})
			return true, err
		}
	}
	return false, nil
}

// carryApprovals has approvals survive the edits of the instance and its kin, unless those bring in an asset that nobody saw.
func (c *Change) carryApprovals(instance *flow.Instance, earlier *repository.Payload) error {
	before := MarkOf(earlier)
	instance = Get(c.Tx, instance.ID)
	after, gone := (*world)(c).Mark(instance)
	unseen := func(asset *repository.Payload) bool { return earlier.Asset(asset.Path) == nil }
	if gone != nil || after == before || slices.ContainsFunc(c.payload.Assets, unseen) {
		return nil
	}
	c.writer(instance.Initiator.User).Keep(c.payload, "reviewed")
	for _, relative := range Kin(c.Tx, instance) {
		if _, err := c.Apply(relative.ID, flow.Edited{From: before, To: after}); err != nil {
			return err
		}
	}
	return nil
}

// withdrawLeftovers takes down what moves and deletions have left published, and the edit supersedes.
func withdrawLeftovers(writer live.Writer, editor Editor, edit content.Edit) error {
	if edit.Op != content.OpActivate && edit.Op != content.OpDeactivate {
		return nil
	}
	document, _ := content.Split(edit.Path)
	launched := len(editor.spared) > 0 && editor.spared[0].Remains != 0 // as is an instance for each page below
	if edit.Op == content.OpDeactivate && !launched {
		writer.WithdrawOrphans(document)
	}
	for _, former := range writer.WithdrawFormer(document) {
		if _, err := need(editor.User, access.Publish, former); err != nil {
			return fmt.Errorf("%s is still published where it was before a move: %w", edit.Path, err)
		}
	}
	return nil
}

func (w *world) Mark(instance *flow.Instance) (_ flow.Mark, err error) {
	if w.payload, err = w.engine.PayloadOf(w.Tx, instance); err != nil {
		return flow.Mark{}, err
	}
	return MarkOf(w.payload), nil
}

// MarkOf returns a payload's present state; that of a URL, for nil.
func MarkOf(payload *repository.Payload) flow.Mark {
	if payload == nil {
		return flow.Mark{}
	}
	return flow.Mark{Revision: payload.Revision, Edit: payload.LastEdit()}
}
