package delivery

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/storage"
)

var remoteByRank = remoteDeliveries.Index("rank", live.AddRankKey)

// withdrawalPatience is how many attempts a withdrawal waits for the rest of its release, some 20 minutes.
// A file that a target never takes must not keep a page up for good.
const withdrawalPatience = 8

// attemptInOrder makes the deliveries of one rank after the other. One of a release fails without being
// tried while any of a lower rank has yet to arrive, be that in this batch or in another.
func (p publisher) attemptInOrder(ctx context.Context, deliveries []*live.Delivery) []error {
	byRank := map[uint8][]int{}
	for i, delivery := range deliveries {
		byRank[delivery.Rank] = append(byRank[delivery.Rank], i)
	}
	if p.target == nil || len(byRank[0]) == len(deliveries) {
		return p.attempt(ctx, deliveries)
	}
	missing, err := p.firstOutside(deliveries)
	if err != nil {
		return slices.Repeat([]error{err}, len(deliveries))
	}
	failures := make([]error, len(deliveries))
	for _, rank := range slices.Sorted(maps.Keys(byRank)) {
		var ready []*live.Delivery
		var places []int
		for _, i := range byRank[rank] {
			failures[i] = checkTurn(deliveries[i], missing[deliveries[i].Release])
			if failures[i] == nil {
				ready, places = append(ready, deliveries[i]), append(places, i)
			}
		}
		if len(ready) == 0 {
			continue
		}
		for i, failure := range p.attempt(ctx, ready) {
			failures[places[i]] = failure
			if first := missing[ready[i].Release]; failure != nil && (first == nil || first.Rank > rank) {
				missing[ready[i].Release] = ready[i]
			}
		}
	}
	return failures
}

// checkTurn says what a delivery waits for. First is the lowest of its release that has not arrived, or nil.
func checkTurn(delivery, first *live.Delivery) error {
	overdue := delivery.Rank >= live.WithdrawalRank && delivery.Attempts >= withdrawalPatience
	if first == nil || first.Rank >= delivery.Rank || overdue {
		return nil
	}
	return fmt.Errorf("the release %s waits for %s to arrive", delivery.Release, first.Path)
}

// firstOutside returns, for each release in a batch, its lowest delivery that is queued and not in the batch.
func (p publisher) firstOutside(batch []*live.Delivery) (map[string]*live.Delivery, error) {
	inBatch, first := map[string]bool{}, map[string]*live.Delivery{}
	for _, delivery := range batch {
		inBatch[p.key(delivery)] = true
		if delivery.Release != "" {
			first[delivery.Release] = nil
		}
	}
	return first, p.DB.View(func(r storage.Reader) error {
		for name := range first {
			for _, key := range p.byRank.Entries(r, storage.Range{Prefix: storage.Fields(batch[0].Target, name)}) {
				if !inBatch[key] {
					first[name] = p.queue.Get(r, key)
					break
				}
			}
		}
		return nil
	})
}
