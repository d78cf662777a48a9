package engine

import (
	"maps"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/core/workflow/model"
	"github.com/wftui/wftui/core/workflow/step"
	"github.com/wftui/wftui/storage"
)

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
			if live := repository.Publications.Get(c.Tx, path); live == nil || live.Revision != bound[path] {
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
