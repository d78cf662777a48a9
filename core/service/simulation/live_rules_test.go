package simulation

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
)

// outsideRequest objects to a change that the request is not about.
func (s *sim) outsideRequest(r *request, change liveChange) string {
	if change.after != nil {
		if r.withdraws || !maps.Equal(s.toPublish(r)[change.path], change.after) {
			return fmt.Sprintf("it is about %v", s.toPublish(r))
		}
		return ""
	}
	switch was := change.before.name(); {
	case r.withdraws && (change.path == r.address || was == r.document):
	case r.withdraws && within(change.path, r.address) && s.content[change.path].name() != was: // below a deletion or a move
	case !r.withdraws && s.toPublish(r).pathOf(was) != "" && s.toPublish(r).pathOf(was) != change.path: // its old address
	default:
		return "it is not about that address"
	}
	return ""
}

func (s *sim) tooEarly(r *request, _ liveChange) string {
	if r.scheduled && r.due.After(s.w.Clock.Now()) {
		return fmt.Sprint("it is due at ", r.due)
	}
	return ""
}

// lacksApprovals objects unless enough of the right people approved just what went live.
func (s *sim) lacksApprovals(r *request, change liveChange) string {
	published := s.toPublish(r)
	// An approved take-down also reaches its page at an address where it has gone live since.
	followsPage := r.withdraws && change.before.name() == r.document
	for _, review := range r.reviews {
		if review.onlyLegal && published[published.pathOf(r.document)][legalField] == "" {
			continue
		}
		approvers := map[string]bool{}
		for _, a := range r.approvals {
			knewWhatIsLive := change.after == nil || a.saw.tick >= s.rolledBack[change.path]
			if a.review == review.id && (a.saw.covers(change) || followsPage) && knewWhatIsLive && s.mayApprove(r, review, a) {
				approvers[cmp.Or(a.actor, a.by)] = true
			}
		}
		if len(approvers) < review.approvals {
			return fmt.Sprintf("it needs %d of %s and has %v, among %v", review.approvals, review.id, sortedKeys(approvers), r.approvals)
		}
	}
	return ""
}

func (s *sim) mayApprove(r *request, review review, a approval) bool {
	if a.by != admin && !slices.Contains(groups[a.by], review.id) && !r.delegates[review.id+" "+a.by] {
		return false
	}
	if a.by == admin && !review.fourEyes {
		return true
	}
	for address, v := range a.saw.publishes {
		if m := s.moved[v.name()]; m.by == a.by && m.to == address && m.tick < a.saw.tick && !r.withdraws {
			return false
		}
		for _, value := range v {
			if s.writer[value] == a.by && s.firstLive[value] == 0 && !r.withdraws {
				return false
			}
		}
	}
	if review.fourEyes && !s.othersApprovedTheRest(r, a) {
		return false
	}
	return a.by != r.requester
}

// othersApprovedTheRest reports whether each of a request's reviews, but that of an approval, has another approver.
func (s *sim) othersApprovedTheRest(r *request, a approval) bool {
	for _, review := range r.reviews {
		if review.id != a.review && !slices.ContainsFunc(r.approvals, func(b approval) bool { return b.review == review.id && b.by != a.by }) {
			return false
		}
	}
	return true
}

func (s *sim) passesRefusal(r *request, change liveChange) string {
	if refusal, stands := s.refused[change.after.name()]; stands && s.binds(refusal, r, change) {
		return "a reviewer has turned it down"
	}
	return ""
}

func (s *sim) passesOpenReview(r *request, change liveChange) string {
	for name, task := range s.now.tasks {
		other := s.byInstance[task.Instance]
		wasOpen := s.before.tasks[name].ID == task.ID
		if !wasOpen || r.hadOnTime || other == r || other.withdraws || task.Step == "revise" || other.document != change.after.name() {
			continue
		}
		if s.binds(hold{since: s.tasks[task.ID].since, of: s.content[change.path]}, r, change) {
			return name + " is open"
		}
	}
	return ""
}

// binds reports whether a hold stops a change. One on a later draft does not stop what was pinned before.
func (s *sim) binds(h hold, r *request, change liveChange) bool {
	if r.pinned == nil || h.since < r.pinnedAt {
		return !r.override
	}
	for _, other := range s.requests {
		if other.counts && other.document == change.after.name() {
			return false // countStep makes drafts that the oracle cannot tell apart
		}
	}
	return !r.override && maps.Equal(h.of, change.after)
}

func (s *sim) passesProtection(r *request, change liveChange) string {
	for root, models := range s.protected {
		if !r.override && within(change.path, root) && !slices.Contains(models, r.model) {
			return fmt.Sprintf("%s is kept for %v", root, models)
		}
	}
	return ""
}

func (s *sim) undoesNewerDecision(r *request, change liveChange) string {
	if r.pinned != nil && !r.withdraws && s.decided[change.path] > r.pinnedAt {
		return fmt.Sprintf("it was scheduled by action %d, and action %d decided otherwise", r.pinnedAt, s.decided[change.path])
	}
	if newer := s.newerSchedule(r, change.path); newer != nil && change.after != nil && !maps.Equal(newer.pinned[change.path], change.after) {
		return newer.name + " has been scheduled since, with another version"
	}
	return ""
}

// newerSchedule returns a request that waits to publish its payload at a path, and was scheduled after r.
func (s *sim) newerSchedule(r *request, path string) *request {
	for _, other := range s.requests {
		waits := other.pinned != nil && !other.withdraws && (other.deferred || !other.ended && other.completed == 0)
		isAtPath := other.pinned[path].name() == other.document && s.content[path].name() == other.document
		if r.pinned != nil && waits && isAtPath && other.pinnedAt > r.pinnedAt {
			return other
		}
	}
	return nil
}
