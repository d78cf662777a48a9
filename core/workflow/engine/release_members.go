package engine

import (
	"bytes"
	"cmp"
	"fmt"
	"iter"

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

	condition := flow.ConditionAt(s, in.token)
	handler, installed := e.Handlers.Lookup(step.KindStep, s.Handler)
	if !condition.ReadsContent() && (!s.RunsForEachMember() || !installed || handler.Info().Outside) {
		return nil
	}
	var first *outcome
	var firstPath string
	harmless := map[string]bool{}
	for path, member := range e.membersOf(p.view.tx(), in.instance, condition != nil) {
		asMember, one := *in.instance, in
		asMember.Payload, asMember.Member = path, member
		one.instance = &asMember
		o := e.call(p, one)
		if o.err != nil {
			o.err = fmt.Errorf("%s: %w", path, o.err)
			return o
		}
		if first == nil {
			first, firstPath = o, path
		}
		isMixed := o.result.Holds != first.result.Holds
		if isMixed {
			env := (*flowEnv)(e.newDraftChange(p.view.tx()))
			if way := s.IfMixed(in.token.Branch, env.Containers(in.instance), env.Children()); way != model.NoWay {
				o.result.Holds = way == model.AsIfItHolds
				return o
			}
		}
		if isMixed || e.disagree(p, in, first.result, o.result, harmless) {
			o.err = step.Permanent(fault.Invalid.New("%s and %s would go on in different ways from here; put them in releases of their own", firstPath, path))
			return o
		}
		if member.ReadOnly {
			o.result.Edits, o.result.Starts = nil, nil
		}
		merged.plugin = o.plugin
		mergeResult(&merged.result, o.result)
	}
	if first == nil {
		return nil
	}
	return merged
}

// membersOf visits the members of an instance's release that are in the content, and the parent pages that go along.
// For a condition, it visits them as the release has them, with the pages that are gone.
func (e *Engine) membersOf(r storage.Reader, instance *flow.Instance, forCondition bool) iter.Seq2[string, *flow.Member] {
	return func(yield func(string, *flow.Member) bool) {
		request := e.RequestOf(r, instance)
		requester := access.Identify(r, request.rightsHolder())
		for _, entry := range cmp.Or(request.releaseManifest(), new(manifest.Manifest)).Entries {
			member := &flow.Member{ReadOnly: entry.Reason == manifest.Parent && (requester == nil || !requester.Can(access.Write, entry.Path))}
			switch {
			case entry.Reason != manifest.Requested && entry.Reason != manifest.Parent:
				continue
			case forCondition:
				member.Shown = shownDocument(r, entry)
			case repository.Stat(r, entry.Path) == nil:
				continue
			}
			if !yield(entry.Path, member) {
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

// disagree reports whether a step's results for two members differ in what later steps go by. Harmless remembers the
// variables that none does, since a release can have thousands of members.
func (e *Engine) disagree(p *Proposal, in invocation, a, b step.Result, harmless map[string]bool) bool {
	for name := range a.Variables.With(b.Variables) {
		if harmless[name] || bytes.Equal(a.Variables[name], b.Variables[name]) {
			continue
		}
		env := (*flowEnv)(e.newDraftChange(p.view.tx()))
		if model.ActsOn(name, append(env.Containers(in.instance), in.version.Model), env.Children()) {
			return true
		}
		harmless[name] = true
	}
	return a.Route != b.Route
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
