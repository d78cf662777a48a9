package engine

import (
	"bytes"
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/publishing/gate"
	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/core/workflow/model"
	"github.com/wftui/wftui/core/workflow/step"
	"github.com/wftui/wftui/storage"
)

// callOnRelease is call for a release. A step that works on a page runs on each member, and a condition on
// content is asked of each. It returns nil for a call that is made once, on the release itself.
func (e *Engine) callOnRelease(p *Proposal, in invocation) (merged *outcome) {
	s := in.version.Step(in.token.Step)
	merged = &outcome{Call: flow.Call{Token: in.token.ID, Turn: in.token.Turn}, step: s}
	defer fault.Recover(e.Logger, "a step", &merged.err)

	condition, every := flow.ConditionAt(s, in.token)
	handler, installed := e.Handlers.Lookup(step.KindStep, s.Handler)
	if !condition.ReadsContent() && (!s.RunsForEachMember() || !installed || handler.Info().Outside) {
		return nil
	}
	called := false
	for path, member := range e.membersOf(p.view.tx(), in.instance, condition != nil) {
		asMember, one := *in.instance, in
		asMember.Payload, asMember.Member = path, member
		one.instance = &asMember
		o := e.call(p, one)
		if o.err != nil {
			o.err = fmt.Errorf("%s: %w", path, o.err)
			return o
		}
		if condition != nil && o.result.Holds != every {
			return o // this member settles it
		}
		if what := e.disagreement(p, in, merged.result, o.result); what != "" {
			o.err = step.Permanent(fault.Invalid.New("%s gets another %s than the members before it, and a release takes one way; release it apart", path, what))
			return o
		}
		merged.plugin, called = o.plugin, true
		mergeResult(&merged.result, o.result)
	}
	if !called {
		return nil
	}
	return merged
}

// membersOf visits the members of an instance's release that are in the content. For a condition, it visits
// them as the release has them, with the parent pages that go along and the pages that are gone.
func (e *Engine) membersOf(r storage.Reader, instance *flow.Instance, forCondition bool) iter.Seq2[string, *flow.Member] {
	return func(yield func(string, *flow.Member) bool) {
		for _, entry := range cmp.Or(e.RequestOf(r, instance).releaseManifest(), new(manifest.Manifest)).Entries {
			member, wanted := new(flow.Member), entry.Reason == manifest.Requested
			if forCondition {
				wanted = wanted || entry.Reason == manifest.Parent
			} else {
				wanted = wanted && repository.Stat(r, entry.Path) != nil
			}
			if wanted && forCondition {
				member.Shown = shownDocument(r, entry)
			}
			if wanted && !yield(entry.Path, member) {
				return
			}
		}
	}
}

// shownDocument returns what an entry puts live or takes down, or nil.
func shownDocument(r storage.Reader, entry manifest.Entry) *content.Node {
	if entry.Action == manifest.Publish {
		return history.Read(r, gate.RefOf(entry))
	}
	if publication := live.Publications.Get(r, entry.Path); publication != nil {
		return publication.Root(r)
	}
	return nil
}

// shownNode returns a node of the member that a condition is being asked of, or nil for any other.
func shownNode(instance *flow.Instance, path string) *content.Node {
	if document, inner := content.Split(path); instance != nil && instance.Member != nil && document == instance.Payload {
		return instance.Member.Shown.Find(inner)
	}
	return nil
}

// disagreement names what would lead a member another way than the earlier ones, or is "".
func (e *Engine) disagreement(p *Proposal, in invocation, earlier, one step.Result) string {
	if earlier.Route != "" && one.Route != "" && earlier.Route != one.Route {
		return "route"
	}
	for _, name := range slices.Sorted(maps.Keys(one.Variables)) {
		if value, isSet := earlier.Variables[name]; !isSet || bytes.Equal(value, one.Variables[name]) {
			continue
		}
		env := (*flowEnv)(e.newDraftChange(p.view.tx()))
		if model.BranchOn([]string{name}, append(env.Containers(in.instance), in.version.Model), env.Children()) {
			return "value of " + name
		}
	}
	return ""
}

func mergeResult(all *step.Result, one step.Result) {
	all.Edits, all.Starts, all.Mails = append(all.Edits, one.Edits...), append(all.Starts, one.Starts...), append(all.Mails, one.Mails...)
	if len(one.Variables) > 0 {
		all.Variables = all.Variables.With(one.Variables)
	}
	all.Route, all.Comment = cmp.Or(all.Route, one.Route), cmp.Or(all.Comment, one.Comment)
	all.Terminate, all.Holds = all.Terminate || one.Terminate, one.Holds
}

// releaseMembers is host.Children for a release: the paths of its members that the step's user may read.
func (h *host) releaseMembers() (paths []string, err error) {
	err = h.as(func(tx *storage.Tx, user *access.Identity) error {
		for path := range h.engine.membersOf(tx, h.instance, false) {
			if user.Can(access.Read, path) {
				paths = append(paths, path)
			}
		}
		return nil
	})
	return paths, err
}
