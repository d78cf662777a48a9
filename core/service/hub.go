package service

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/site/content"
)

// maxInterests bounds the paths that the hub follows. Past it, the hub starts afresh.
const maxInterests = 200_000

// hub remembers which topics have changed for which user or group, and wakes only those who watch them.
// Announcing never blocks, and costs nothing until somebody has watched.
type hub struct {
	mu        sync.Mutex
	epoch     string // tells this hub's cursors from an earlier one's
	watched   bool
	clock     uint64
	changed   map[string]map[api.Topic]uint64   // by principal
	waiting   map[string]map[chan struct{}]bool // by principal
	interests map[interest][]string             // the principals who have each
}

func newHub() *hub {
	h := &hub{waiting: map[string]map[chan struct{}]bool{}}
	h.reset()
	return h
}

func (h *hub) reset() {
	h.epoch, h.changed, h.interests = rand.Text(), map[string]map[api.Topic]uint64{}, map[interest][]string{}
	for principal := range h.waiting {
		h.wake(principal)
	}
}

// announce calls tell, which says what has changed for whom.
func (h *hub) announce(tell func(announcement)) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.watched {
		h.clock++
		tell(announcement{h})
	}
}

type announcement struct{ hub *hub }

func (a announcement) everything() { a.hub.reset() }

// to tells a user, or everyone in a group.
func (a announcement) to(principal string, topic api.Topic) {
	h := a.hub
	if h.changed[principal] == nil {
		h.changed[principal] = map[api.Topic]uint64{}
	}
	if h.changed[principal][topic] != h.clock {
		h.changed[principal][topic] = h.clock
		h.wake(principal)
	}
}

// interest is a reason to hear of changes at a path and below it: a grant, or else a task's payload.
type interest struct {
	path   string
	byTask bool
	others bool // in other people's tasks there, as a lead or an auditor
}

// toFollowers tells those who have an interest and, with above, those who have it in an ancestor.
func (a announcement) toFollowers(in interest, above bool, topic api.Topic) {
	for len(a.hub.interests) > 0 && strings.HasPrefix(in.path, "/") {
		for _, principal := range a.hub.interests[in] {
			a.to(principal, topic)
		}
		if in.path == "/" || !above {
			return
		}
		in.path = content.Parent(in.path)
	}
}

// toFollowersBelow tells those whose interests lie in a subtree that has changed as a whole.
func (a announcement) toFollowersBelow(root string, topic api.Topic) {
	for in := range a.hub.interests {
		if content.Within(in.path, root) {
			a.toFollowers(in, false, topic)
		}
	}
}

// unfollow ends an interest whose reason has gone.
func (a announcement) unfollow(principal string, in interest) {
	left := slices.DeleteFunc(a.hub.interests[in], func(other string) bool { return other == principal })
	if a.hub.interests[in] = left; len(left) == 0 {
		delete(a.hub.interests, in)
	}
}

func (h *hub) wake(principal string) {
	for watcher := range h.waiting[principal] {
		select {
		case watcher <- struct{}{}:
		default:
		}
	}
}

// follow has a principal told of changes that it has an interest in.
func (h *hub) follow(principal string, in interest) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if len(h.interests) > maxInterests {
		h.reset()
	}
	if !slices.Contains(h.interests[in], principal) {
		h.interests[in] = append(h.interests[in], principal)
	}
}

// wait returns once something has changed for one of the principals since the cursor.
func (h *hub) wait(ctx context.Context, principals []string, cursor string) (api.Changes, error) {
	watcher := make(chan struct{}, 1)
	h.enrol(principals, watcher, true)
	defer h.enrol(principals, watcher, false)
	for {
		if changes := h.since(principals, cursor); changes.Everything || len(changes.Topics) > 0 {
			return changes, nil
		}
		select {
		case <-watcher:
		case <-ctx.Done():
			return api.Changes{}, context.Cause(ctx)
		}
	}
}

func (h *hub) enrol(principals []string, watcher chan struct{}, waiting bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.watched = true
	for _, principal := range principals {
		if h.waiting[principal] == nil {
			h.waiting[principal] = map[chan struct{}]bool{}
		}
		if waiting {
			h.waiting[principal][watcher] = true
		} else {
			delete(h.waiting[principal], watcher)
		}
	}
}

func (h *hub) since(principals []string, cursor string) api.Changes {
	h.mu.Lock()
	defer h.mu.Unlock()
	epoch, number, _ := strings.Cut(cursor, "-")
	seen, err := strconv.ParseUint(number, 10, 64)
	changes, latest := api.Changes{Everything: epoch != h.epoch || err != nil}, uint64(0)
	for _, principal := range principals {
		for topic, at := range h.changed[principal] {
			if latest = max(latest, at); !changes.Everything && at > seen && !slices.Contains(changes.Topics, topic) {
				changes.Topics = append(changes.Topics, topic)
			}
		}
	}
	slices.Sort(changes.Topics)
	changes.Cursor = fmt.Sprintf("%s-%d", h.epoch, latest)
	return changes
}
