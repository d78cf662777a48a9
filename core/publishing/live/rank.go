package live

import (
	"time"

	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/site/reference"
	"github.com/wftui/wftui/storage"
)

// The ranks of a release's deliveries. Among fragments, and among pages, an entry's Depth is added.
const (
	partRank               = 1
	embeddedRank           = 2
	pageRank               = 16
	lastPageRank           = 60
	WithdrawalRank         = 61 // of pages, and the first of the ranks that remove something
	embeddedWithdrawalRank = 62
)

// rankOf places an entry so that a visitor never meets a link to what has not arrived, or has gone.
func rankOf(entry manifest.Entry) uint8 {
	embedded := reference.IsEmbedded(entry.Path)
	switch {
	case entry.Action == manifest.Withdraw && (embedded || entry.Reason == manifest.Part):
		return embeddedWithdrawalRank
	case entry.Action == manifest.Withdraw:
		return WithdrawalRank
	case entry.Reason == manifest.Part && entry.Depth == 0:
		return partRank
	case embedded:
		return uint8(min(embeddedRank+int(entry.Depth), pageRank-1))
	default:
		return uint8(min(pageRank+int(entry.Depth), lastPageRank))
	}
}

// DueAt returns the Due of a delivery that is to be tried at some time. A lower rank is due a little
// earlier, since the queue is worked off in the order of Due.
func (d *Delivery) DueAt(moment time.Time) time.Time {
	if d.Release == "" {
		return moment
	}
	return moment.Add(-time.Duration(embeddedWithdrawalRank-d.Rank) * time.Millisecond)
}

// AddRankKey is the key function of an index that finds a release's deliveries to a target in their order.
func AddRankKey(d *Delivery, keys *storage.Keys) {
	if d.Release != "" {
		keys.Add(d.Target, d.Release, storage.Ascending(uint64(d.Rank)))
	}
}

// DeliveriesByRank is that index of the outbox.
var DeliveriesByRank = Deliveries.Index("rank", AddRankKey)
