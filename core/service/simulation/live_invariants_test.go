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
	causes := make([]*request, len(changes))
	for i, change := range changes {
		causes[i] = s.causeOf(change)
	}
	for i, change := range changes {
		s.result.succeeded[causes[i].model]++
		if r := causes[i]; !r.scheduled {
			s.decided[change.path] = s.tick
		} else if !r.withdraws {
			s.decided[change.path] = r.pinnedAt
		}
		for _, value := range change.after {
			s.wasLive[value] = true
		}
	}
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
	completed := s.justCompleted()
	for _, r := range completed {
		overlaps := slices.ContainsFunc(completed, func(other *request) bool { return other != r && !other.inBulk })
		if r.rejected || overlaps {
			continue
		}
		path := s.content.pathOf(r.document)
		if r.withdraws {
			if path == r.address && s.now.live[path] != nil && !r.scheduled {
				s.failf("%s has completed, and %s is still live", r.name, path)
			}
			continue
		}
		if r.scheduled && (s.decided[path] > r.pinnedAt || r.pinned[path] == nil) {
			continue // it may have lapsed
		}
		if want := s.toPublish(r)[path]; !maps.Equal(s.now.live[path], want) {
			s.failf("%s has completed, and %s is live as %v, want %v", r.name, path, s.now.live[path], want)
		}
	}
}

// takeDownsHappen checks that nothing an author does keeps a page at its address past a scheduled withdrawal.
func (s *sim) takeDownsHappen() {
	for _, r := range s.requests {
		if !*gated || !r.withdraws || !r.scheduled || r.calledOff || r.due.After(s.caughtUp) {
			continue
		}
		r.calledOff = true // it is checked once, since the page may be published again
		republished := slices.ContainsFunc(s.justCompleted(), func(other *request) bool { return !other.withdraws })
		if r.pinned != nil && r.liveAtStart && s.now.live[r.address].name() == r.document && !republished {
			s.failf("%s was to take %s down at %s, and it is still live", r.name, r.address, r.due)
		}
	}
}
