package service

import (
	"cmp"
	"time"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/automation/bulk"
	"github.com/wftui/wftui/core/automation/launcher"
	"github.com/wftui/wftui/core/automation/source"
	"github.com/wftui/wftui/core/ops/cluster"
	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/publishing/release"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/workflow/catalog"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/storage"
)

func (c *call) watch(request api.WatchRequest) (api.Changes, error) {
	var handover time.Time
	audiences, err := read(c, func(in *view) ([]string, error) {
		handover = access.NextHandover(in.r, c.user.Name, in.now)
		if p := access.Get(in.r, c.user.Name); p != nil && !c.user.Admin { // administrators hear of all anyway
			for _, held := range access.HoldingsOf(in.r, p) {
				for _, interest := range interestsOf(held.Grant) {
					c.hub.follow(held.Holder, interest)
				}
			}
		}
		audiences := append([]string{c.user.Name}, c.user.Groups...)
		for _, principal := range in.principals() {
			audiences = append(audiences, actingFor(principal))
		}
		return audiences, nil
	})
	if err != nil {
		return api.Changes{}, err
	}
	if !handover.IsZero() { // no commit marks the start or the end of an absence
		tell := func() { c.hub.announce(func(a announcement) { a.rights(c.user.Name) }) }
		defer c.Clock.AfterFunc(c.Clock.Until(handover), tell).Stop()
	}
	ctx, stop := c.untilDrained()
	defer stop()
	return c.hub.wait(ctx, audiences, request.Cursor)
}

// actingFor names the audience of those who may act on a principal's tasks. It differs from the
// principal's own, since a substitute hears of the tasks and of nothing else. No name starts so.
func actingFor(principal string) string { return "$" + principal }

// followTask has Watch report changes to the payload of a task that the caller was shown, while it is open.
func (c *call) followTask(task engine.Task) {
	if !c.user.Admin {
		c.hub.follow(actingFor(task.Task.Assignee), payloadInterest(task.Instance))
	}
}

func payloadInterest(instance *flow.Instance) interest {
	document, _ := content.Split(instance.Payload)
	return interest{path: document, byTask: true}
}

// announceEach tells watchers of a table's changes.
func announceEach[T any](s *Service, table live.ReadOnly[T], tell func(announcement, storage.Change[T])) {
	table.Observe(s.DB, func(changes []storage.Change[T]) {
		s.hub.announce(func(a announcement) {
			for _, change := range changes {
				tell(a, change)
			}
		})
	})
}

func (s *Service) announceChanges() {
	engine.Instances.Observe(s.DB, func(changes []storage.Change[flow.Instance]) {
		if len(changes) == 0 { // they were missed, as were those of every other table
			s.hub.announce(announcement.everything)
		}
	})
	announceEach(s, cluster.Servers, func(a announcement, _ storage.Change[cluster.Server]) {
		a.to(access.Everyone, api.TopicModels) // which say what they miss
		a.to(access.Administrators, api.TopicPlugins)
	})
	engine.Instances.Observe(s.DB, s.announceInstances)
	announceEach(s, release.Extents, func(a announcement, change storage.Change[release.Extent]) {
		if change.Old != nil { // it may have outgrown somebody's grants
			overseers := interest{path: change.Old.Paths[0], others: true}
			a.toFollowers(overseers, true, api.TopicTasks)
			a.toFollowers(overseers, true, api.TopicInstances)
		}
	})
	repository.Observe(s.DB, func(changed []repository.Changed) {
		s.hub.announce(func(a announcement) {
			for _, at := range changed {
				a.content(at.Path, at.IsPart)
				if at.Below {
					a.toFollowersBelow(at.Path, api.TopicContent)
				}
			}
		})
	})
	announceEach(s, live.Publications, func(a announcement, change storage.Change[live.Publication]) {
		a.content(cmp.Or(change.New, change.Old).Path, false)
	})
	announceEach(s, release.Releases, announcement.release)
	catalog.Heads.Observe(s.DB, s.announceModels)
	announceEach(s, launcher.Launchers, func(a announcement, _ storage.Change[launcher.Launcher]) {
		a.to(access.Administrators, api.TopicLaunchers)
	})
	announceEach(s, source.Sources, func(a announcement, change storage.Change[source.Source]) {
		a.content(cmp.Or(change.New, change.Old).To, false)
	})
	s.announceAccess()
	announceEach(s, engine.Pauses, func(a announcement, _ storage.Change[engine.Pause]) {
		a.to(access.Administrators, api.TopicPlugins)
		a.to(access.Everyone, api.TopicInstances) // which say what they wait for
	})
	announceEach(s, bulk.Runs, func(a announcement, change storage.Change[bulk.Run]) {
		a.to(cmp.Or(change.New, change.Old).Initiator.User, api.TopicRuns)
		a.to(access.Administrators, api.TopicRuns)
	})
	s.engine.Hooks.Progress = func(instance *flow.Instance) {
		s.announceInstances([]storage.Change[flow.Instance]{{New: instance}})
	}
}

// announceInstances reads first, as announceModels does.
func (s *Service) announceInstances(changes []storage.Change[flow.Instance]) {
	var members map[uint64]string
	for _, change := range changes {
		if instance := cmp.Or(change.New, change.Old); instance != nil && instance.Submission != 0 {
			remember(&members, instance.Submission, func() string { return s.someMemberOf(instance) })
		}
	}
	s.hub.announce(func(a announcement) {
		for _, change := range changes {
			a.instance(change.Old, members)
			a.instance(change.New, members)
			a.closedTasks(change)
		}
	})
}

// someMemberOf returns one path of a release's instance. Whoever oversees all of them has an interest in that one.
func (s *Service) someMemberOf(instance *flow.Instance) (path string) {
	_ = s.DB.View(func(r storage.Reader) error { // if the store fails, leads miss one update
		if paths := engine.PathsOf(r, instance.Location()); len(paths) > 0 {
			path = paths[0]
		}
		return nil
	})
	return path
}

// content tells of a document, which may be a part of the payloads above it.
func (a announcement) content(path string, part bool) {
	a.to(access.Administrators, api.TopicContent)
	a.toFollowers(interest{path: path}, true, api.TopicContent)
	a.toFollowers(interest{path: path, byTask: true}, part, api.TopicContent)
}

// instance takes someMemberOf each release's submission.
func (a announcement) instance(instance *flow.Instance, members map[uint64]string) {
	if instance == nil {
		return
	}
	overseers := interest{path: instance.Payload, others: true}
	if instance.Submission != 0 {
		overseers.path = members[instance.Submission]
		a.toFollowers(overseers, true, api.TopicInstances)
	}
	a.to(access.Administrators, api.TopicInstances)
	a.to(instance.Initiator.User, api.TopicInstances)
	a.toFollowers(interest{path: instance.Payload}, true, api.TopicInstances)
	for _, person := range instance.People {
		a.to(person, api.TopicInstances)
	}
	for token := range engine.OpenTasks(instance) {
		a.to(access.Administrators, api.TopicTasks)
		a.toFollowers(overseers, true, api.TopicTasks)
		a.to(actingFor(token.Task.Assignee), api.TopicTasks)
		a.to(actingFor(token.Task.Assignee), api.TopicInstances)
	}
}
