package simulation

import (
	"fmt"
	"maps"
	"slices"
)

// outsideRequest objects to a change that the request is not about.
func (s *sim) outsideRequest(r *request, change liveChange) string {
	if change.after != nil {
		if r.withdraws || !holds(s.toPublish(r), change) {
			return fmt.Sprintf("it is about %v", s.toPublish(r))
		}
		return ""
	}
	payload := s.content.pathOf(r.document)
	switch was := change.before.name(); {
	case r.withdraws && (change.path == r.address || was == r.document):
	case r.withdraws && within(change.path, r.address) && s.content[change.path].name() != was: // below a deletion or a move
	case r.withdraws && !*gated && within(change.path, payload):
	case !r.withdraws && s.toPublish(r).pathOf(was) != "" && s.content.pathOf(was) != change.path: // its old address
	default:
		return "it is not about that address"
	}
	return ""
}

// holds reports whether a change publishes one of some versions, at its path.
func holds(versions site, change liveChange) bool {
	if !*gated {
		return maps.Equal(versions[versions.pathOf(change.after.name())], change.after)
	}
	return maps.Equal(versions[change.path], change.after)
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
	for _, review := range r.reviews {
		if review.onlyLegal && (!*gated || published[published.pathOf(r.document)][legalField] == "") {
			continue
		}
		approvers := map[string]bool{}
		for _, a := range r.approvals {
			if a.review == review.id && (change.after == nil || holds(a.saw, change)) && s.mayApprove(r, review, a) {
				approvers[a.by] = true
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
	if !*gated || a.by == admin && !review.fourEyes {
		return true
	}
	for _, v := range a.saw {
		for _, value := range v {
			if s.writer[value] == a.by && !s.wasLive[value] && !r.withdraws {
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

func (s *sim) passesRefusal(_ *request, change liveChange) string {
	if *gated && s.refused[change.after.name()] {
		return "a reviewer has turned it down"
	}
	return ""
}

func (s *sim) passesOpenReview(r *request, change liveChange) string {
	for name, task := range s.now.tasks {
		other := s.byInstance[task.Instance]
		wasOpen := s.before.tasks[name].ID == task.ID
		if *gated && wasOpen && other != r && !other.withdraws && task.Step != "revise" && other.document == change.after.name() {
			return name + " is open"
		}
	}
	return ""
}

func (s *sim) undoesNewerDecision(r *request, change liveChange) string {
	if *gated && r.pinned != nil && !r.withdraws && s.decided[change.path] > r.pinnedAt {
		return fmt.Sprintf("it was scheduled by action %d, and action %d decided otherwise", r.pinnedAt, s.decided[change.path])
	}
	return ""
}
