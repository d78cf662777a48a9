package simulation

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// liveChange is what an action did to one address of the publish folder. Before or after may be nil.
type liveChange struct {
	path          string
	before, after version
}

func (s *sim) liveChanges() (changes []liveChange) {
	paths := slices.Concat(sortedKeys(s.before.live), sortedKeys(s.now.live))
	slices.Sort(paths)
	for _, path := range slices.Compact(paths) {
		if before, after := s.before.live[path], s.now.live[path]; !maps.Equal(before, after) {
			changes = append(changes, liveChange{path, before, after})
		}
	}
	return changes
}

// liveChangesAreCleared looks, for each change in public, for a request that was entitled to make it.
func (s *sim) liveChangesAreCleared() {
	changes := s.liveChanges()
	s.causes = map[string]*request{}
	for _, change := range changes {
		if s.past.rollback.tick == s.tick {
			s.checkRollback(change)
		} else if change.after != nil || !s.expires(change) {
			s.causes[change.path] = s.causeOf(change)
		}
	}
	maps.DeleteFunc(s.moved, func(name string, m move) bool {
		return s.content[m.to].name() != name || s.now.live[m.from].name() != name
	})
	for _, r := range s.justCompleted() {
		// A withdrawal is a decision even if the page was not live.
		if r.withdraws && !r.scheduled && !r.rejected && s.content[r.address].name() == r.document {
			s.decided[r.address] = s.tick
		}
	}
	for _, change := range changes {
		r := s.causes[change.path]
		if r == nil {
			continue
		}
		s.result.succeeded[r.model]++
		if !r.scheduled {
			s.decided[change.path] = s.tick
		} else if !r.withdraws {
			s.decided[change.path] = r.pinnedAt
		}
		for _, value := range change.after {
			s.firstLive[value] = cmp.Or(s.firstLive[value], s.tick)
		}
	}
}

// expires reports whether an offTime explains a withdrawal: that of what was live, or of what was to replace it.
func (s *sim) expires(change liveChange) bool {
	now := s.w.Clock.Now()
	return change.before.expired(now) || slices.ContainsFunc(s.justCompleted(), func(r *request) bool {
		return !r.withdraws && s.toPublish(r)[change.path].expired(now)
	})
}

func (s *sim) causeOf(change liveChange) *request {
	var objections []string
	for _, r := range s.justCompleted() {
		objection := ""
		for _, rule := range liveRules {
			objection = cmp.Or(objection, rule(s, r, change))
		}
		if objection == "" {
			return r
		}
		objections = append(objections, fmt.Sprintf("; %s may not do that: %s", r.name, objection))
	}
	s.failf("%s went from %v to %v%s", change.path, change.before, change.after, cmp.Or(strings.Join(objections, ""), ", and no request completed"))
	return nil
}

// completedRequestsTookEffect checks the other direction: that what was cleared is in the folder.
func (s *sim) completedRequestsTookEffect() {
	for _, r := range s.justCompleted() {
		if r.rejected || s.sharedAction(r) {
			continue
		}
		path := s.content.pathOf(r.document)
		if r.withdraws {
			if path == r.address && s.now.live[path].name() == r.document && !r.scheduled {
				s.failf("%s has completed, and %s is still live", r.name, path)
			}
			continue
		}
		if r.scheduled && (r.pinned[path] == nil || s.mayLapse(r, path)) {
			continue
		}
		if want := s.toPublish(r)[path]; !maps.Equal(s.now.live[path], want) && !want.expired(s.w.Clock.Now()) {
			s.failf("%s has completed, and %s is live as %v, want %v", r.name, path, s.now.live[path], want)
		}
	}
}

// mayLapse reports whether anything has happened that could have ended a scheduled publication.
func (s *sim) mayLapse(r *request, path string) bool {
	// An onTime has no instance that could fail, so a protection or a later review makes it lapse.
	if r.hadOnTime && s.passesProtection(r, liveChange{path: path}) != "" {
		return true
	}
	for _, other := range s.requests {
		if r.hadOnTime && other != r && other.document == r.document && !other.ended {
			return true
		}
		if other != r && (other.document == r.document || within(path, other.address) || other.pinned[path] != nil) && max(other.completed, other.pinnedAt) >= r.pinnedAt {
			return true
		}
	}
	for _, task := range s.now.tasks {
		if task.Payload == path {
			return true
		}
	}
	_, refused := s.refused[r.document]
	return refused || s.decided[path] > r.pinnedAt || s.rolledBack[s.now.live.pathOf(r.document)] > r.pinnedAt
}

// takeDownsHappen checks that nothing an author does keeps a page at its address past its offTime or a scheduled withdrawal.
func (s *sim) takeDownsHappen() {
	for path, v := range s.now.live {
		if v.expired(s.caughtUp) {
			s.failf("%s is live past its offTime: %v", path, v)
		}
	}
	for _, r := range s.requests {
		if !r.withdraws || !r.scheduled || r.calledOff || r.due.After(s.caughtUp) {
			continue
		}
		r.calledOff = true // it is checked once, since the page may be published again
		republished := slices.ContainsFunc(s.justCompleted(), func(other *request) bool { return !other.withdraws })
		barred := s.passesProtection(r, liveChange{path: r.address}) != ""
		if r.pinned != nil && r.liveAtStart && s.now.live[r.address].name() == r.document && !republished && !barred {
			s.failf("%s was to take %s down at %s, and it is still live", r.name, r.address, r.due)
		}
	}
}
