package service

import (
	"cmp"
	"slices"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/ops/audit"
	"github.com/wftui/wftui/core/workflow/catalog"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/storage"
)

// announceAccess tells administrators of every audited action, and others of changes to their own rights.
func (s *Service) announceAccess() {
	audit.Observe(s.DB, func() {
		s.hub.announce(func(a announcement) { a.to(access.Administrators, api.TopicAccess) })
	})
	announceEach(s, access.Principals, func(a announcement, change storage.Change[access.Principal]) {
		a.to(access.Administrators, api.TopicTasks) // which may have gained or lost someone to act on them
		a.principal(change.Old)
		a.principal(change.New)
		if change.Old == nil {
			return
		}
		kept := interestsOf(cmp.Or(change.New, &access.Principal{}).Grants...)
		for _, had := range interestsOf(change.Old.Grants...) {
			if !slices.Contains(kept, had) {
				a.unfollow(change.Old.Name, had)
			}
		}
	})
}

// interestsOf returns what the holder of some grants hears of.
func interestsOf(grants ...access.Grant) (interests []interest) {
	for _, grant := range grants {
		interests = append(interests, interest{path: grant.Path})
		if grant.Right == access.Manage || grant.Right == access.Audit {
			interests = append(interests, interest{path: grant.Path, others: true})
		}
	}
	return interests
}

func (a announcement) principal(p *access.Principal) {
	if p == nil {
		return
	}
	if a.rights(p.Name); p.Absence != nil {
		a.rights(p.Absence.Substitute)
	}
}

// rights tells a user or group that they may see other things than before.
func (a announcement) rights(principal string) {
	for _, topic := range []api.Topic{api.TopicAccess, api.TopicTasks, api.TopicInstances, api.TopicContent, api.TopicModels} {
		a.to(principal, topic)
	}
}

// closedTasks stops telling people of a payload that only a task showed them.
func (a announcement) closedTasks(change storage.Change[flow.Instance]) {
	if change.Old == nil {
		return
	}
	for token := range engine.OpenTasks(change.Old) {
		if !hasTaskFor(change.New, token.Task.Assignee) || change.New.Payload != change.Old.Payload {
			a.unfollow(actingFor(token.Task.Assignee), payloadInterest(change.Old))
		}
	}
}

func hasTaskFor(instance *flow.Instance, assignee string) bool {
	if instance == nil {
		return false
	}
	for token := range engine.OpenTasks(instance) {
		if token.Task.Assignee == assignee {
			return true
		}
	}
	return false
}

// announceModels tells those who may start the models, and those who might before. It reads first, since
// those who wait for the hub may hold all of the store's connections.
func (s *Service) announceModels(changes []storage.Change[catalog.Head]) {
	var audience []string
	for _, change := range changes {
		audience = append(audience, access.Administrators)
		audience = append(append(audience, s.startersOf(change.Old)...), s.startersOf(change.New)...)
	}
	s.hub.announce(func(a announcement) {
		for _, principal := range audience {
			a.to(principal, api.TopicModels)
		}
	})
}

func (s *Service) startersOf(head *catalog.Head) []string {
	if head == nil || len(head.Versions) == 0 {
		return nil
	}
	var version *catalog.Version
	err := s.DB.View(func(r storage.Reader) (err error) {
		version, err = s.engine.Models.Version(r, head.ID, head.Versions[len(head.Versions)-1])
		return err
	})
	if err != nil { // it was deleted, and its starters with it
		return []string{access.Everyone}
	}
	return version.Starters
}
