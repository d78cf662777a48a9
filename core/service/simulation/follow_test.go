package simulation

import (
	"cmp"
	"slices"

	"github.com/wftui/wftui/core/api"
)

// requestOf finds out who asked for an instance. It must be given parents before their children.
func (s *sim) requestOf(instance api.Instance) *request {
	name := instance.Variables["request"].String()
	for _, r := range []*request{
		s.byInstance[instance.ID], s.byInstance[instance.Parent], s.requests[name], s.requests[bulkName(name, s.content[instance.Payload])],
	} {
		if r != nil {
			s.byInstance[instance.ID] = r
			return r
		}
	}
	s.failf("nobody asked for the instance %+v", instance)
	return nil
}

// follow notes when a request's embargo begins, and when it ends.
func (s *sim) follow(r *request, instance api.Instance) {
	if r.instance != "" && r.instance != instance.ID {
		s.failf("%s has two instances, %s and %s", r.name, r.instance, instance.ID)
	}
	r.instance = instance.ID
	for _, waiting := range instance.Waiting {
		switch {
		case waiting.Kind == api.WaitTask:
			r.pinned = nil
		case r.scheduled && r.pinned == nil:
			r.pinned, r.pinnedAt = s.scope(r), s.tick
		}
	}
	if r.deletes && !r.ended {
		s.followDeletion(r, instance)
	}
	r.ended = instance.Ended != nil
	if r.model == "campaign" {
		s.followCampaign(r, instance)
	}
}

// followDeletion takes a payload out of the oracle's content once the history says that a step has deleted it.
func (s *sim) followDeletion(r *request, instance api.Instance) {
	deletions := 0
	for _, event := range s.w.Show(instance.ID).History {
		if event.Step == "delete" && event.Event == "completed" {
			deletions++
		}
	}
	if deletions > r.deletions {
		s.content.remove(instance.Payload)
	}
	r.deletions = deletions
}

// followCampaign treats a campaign that has gone live as completed, and its take-down as a request of its own.
func (s *sim) followCampaign(r *request, instance api.Instance) {
	running := slices.ContainsFunc(instance.Waiting, func(w api.Waiting) bool { return w.Step == "running" })
	if r.takeDown == nil && (running || instance.State == api.Completed) {
		r.completed = s.tick
		r.takeDown = &request{
			workflow: workflow{withdraws: true, scheduled: true}, name: r.name + "-end", model: r.model, override: r.override,
			document: r.document, address: s.toPublish(r).pathOf(r.document), due: r.due.Add(campaignLength),
			approvals: r.approvals, liveAtStart: true, pinned: site{}, calledOff: r.calledOff,
		}
		s.add(r.takeDown)
	}
	if instance.State == api.Completed && r.takeDown.completed == 0 {
		r.takeDown.completed = s.tick
	}
}

// followOnTimes treats a request whose payload has an onTime as a schedule, which completes at that time.
func (s *sim) followOnTimes() {
	for _, r := range s.requests {
		if r.withdraws || r.rejected || r.completed != s.tick && !r.deferred {
			continue
		}
		published := s.toPublish(r)
		switch early := published[published.pathOf(r.document)].early(s.w.Clock.Now()); {
		case early && !r.deferred:
			r.deferred, r.hadOnTime, r.scheduled, r.completed = true, true, true, 0
			r.pinned, r.pinnedAt = published, cmp.Or(r.pinnedAt, s.tick)
		case !early && r.deferred:
			r.deferred, r.completed = false, s.tick
		}
	}
}
