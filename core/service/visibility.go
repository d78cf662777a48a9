package service

import (
	"iter"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/workflow/catalog"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/flow"
)

// principals returns the users and groups whose tasks are the caller's.
func (in *view) principals() []string {
	if in.known.principals == nil {
		in.known.principals = slices.Concat([]string{in.user.Name}, in.user.Groups, access.StandsInFor(in.r, in.user.Name, in.now))
	}
	return in.known.principals
}

func (in *view) standsFor(principal string) bool {
	return in.user.Is(principal) || slices.Contains(in.principals(), principal)
}

func (in *view) holdsTaskIn(instance *flow.Instance) bool {
	for token := range engine.OpenTasks(instance) {
		if in.standsFor(token.Task.Assignee) {
			return true
		}
	}
	return false
}

// oversees reports whether the caller sees all the work on a payload. One that is no path lies in nobody's subtree.
func (c *call) oversees(payload string) bool {
	return c.user.Admin || strings.HasPrefix(payload, "/") && c.user.Oversees(payload)
}

// overseesWork reports whether the caller sees all of an instance, as an administrator, a lead or an auditor.
func (in *view) overseesWork(at flow.Location) bool {
	return in.coversWork(at, &in.known.overseen, in.user.Oversees)
}

// managesWork reports whether the caller may reassign and chase an instance's tasks.
func (in *view) managesWork(at flow.Location) bool {
	return in.coversWork(at, &in.known.managed, func(path string) bool { return in.user.Can(access.Manage, path) })
}

// coversWork reports whether the caller has a right everywhere that an instance's work lies. A release may
// have very many paths, so the answers for those are kept.
func (in *view) coversWork(at flow.Location, answers *map[uint64]bool, hasRight func(path string) bool) bool {
	if in.user.Admin {
		return true
	} else if at.Submission == 0 {
		return strings.HasPrefix(at.Payload, "/") && hasRight(at.Payload)
	}
	return remember(answers, at.Submission, func() bool {
		paths := engine.PathsOf(in.r, at)
		return len(paths) > 0 && !slices.ContainsFunc(paths, func(path string) bool { return !hasRight(path) })
	})
}

// overseenWithin returns the parts of a clean path or URL that the caller oversees. With "" it asks for all
// of them, which for an administrator is that same "".
func (c *call) overseenWithin(payload string) (parts []string, _ error) {
	if c.oversees(payload) {
		return []string{payload}, nil
	}
	for _, root := range c.user.Roots(access.Manage, access.Audit) {
		if payload == "" || content.Within(root, payload) {
			parts = append(parts, root)
		}
	}
	if len(parts) == 0 {
		return nil, fault.Denied.New("%s has no manage or audit grant on %.300s", c.user.Name, payload)
	}
	return parts, nil
}

func (in *view) seesInstance(instance *flow.Instance) bool {
	return in.overseesWork(instance.Location()) || instance.Initiator.User == in.user.Name || slices.Contains(instance.People, in.user.Name) ||
		instance.HasContent() && in.user.Can(access.Read, instance.Payload) || in.holdsTaskIn(instance)
}

// reads reports whether the caller may read a node: by a grant, or as part of a payload that they
// have an open task on, or of an asset that goes along with it.
func (in *view) reads(path string) bool {
	if in.user.Can(access.Read, path) {
		return true
	}
	return in.reviewsPayload(path) || in.reviewsAsset(path) || in.reviewsInRelease(path)
}

// opensPayload reports whether a task of the caller's shows them its payload. One that came to its
// assignee through a grant of theirs, as the initiator's own does, shows it only while a grant lasts.
func (in *view) opensPayload(task engine.Task) bool {
	instance, assignee := task.Instance, task.Task.Assignee
	if instance.IsRelease() {
		return in.opensRelease(task)
	}
	if !instance.HasPath() || in.user.Can(access.Read, instance.Payload) || !task.CameThroughGrant() {
		return true
	}
	holder := access.Identify(in.r, assignee)
	return holder != nil && holder.Can(access.Read, instance.Payload)
}

func (in *view) reviewsPayload(path string) bool {
	for task := range in.tasksOn(path) {
		if in.opensPayload(task) {
			return true
		}
	}
	return false
}

// tasksOn visits the caller's open tasks on the payloads that a node is in.
func (in *view) tasksOn(path string) iter.Seq[engine.Task] {
	return func(yield func(engine.Task) bool) {
		for payload := range in.payloadsAround(path) {
			for _, instance := range engine.OnDocument(in.r, payload) {
				for token := range engine.OpenTasks(instance) {
					if in.standsFor(token.Task.Assignee) && !yield(engine.Task{Instance: instance, Token: token}) {
						return
					}
				}
			}
		}
	}
}

// payloadsAround visits a node's document, and those above it up to the nearest page.
func (in *view) payloadsAround(node string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for path, _ := content.Split(node); yield(path); path = content.Parent(path) {
			if info := repository.Stat(in.r, path); path == "/" || info == nil || info.Type == content.PageType {
				return
			}
		}
	}
}

// mayStart reports whether the caller is among a model's starters.
func (c *call) mayStart(version *catalog.Version) bool {
	return c.user.Admin || slices.ContainsFunc(version.Starters, c.user.Is)
}

// mayStartOnURL takes the place of a write grant on the payload, which no URL can have. Without it,
// anyone at all could put any link before the reviewers.
func (c *call) mayStartOnURL(version *catalog.Version) bool {
	named := func(starter string) bool { return starter != access.Everyone && c.user.Is(starter) }
	return len(c.user.Roots(access.Write)) > 0 || slices.ContainsFunc(version.Starters, named)
}
