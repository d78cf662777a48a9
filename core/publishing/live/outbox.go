package live

import (
	"slices"
	"time"

	"github.com/wftui/wftui/core/internal/scheduler"
	"github.com/wftui/wftui/storage"
)

//go:generate go tool msgp -io=false -tests=false
//msgp:vartuple Delivery Former
//msgp:newtime
//msgp:timezone utc

// Delivery is the outbox entry that says a path's publication has changed. There is one for each
// path, and delivering it sends the latest state, so an older state never overtakes a newer.
type Delivery struct {
	Path     string
	Number   uint64 // tells this entry from the one that it replaced
	Due      time.Time
	Attempts int
	Problem  string
	Target   string // "" for the publish folder
	Former   Former

	// A target gets the deliveries of a Release in the order of their Ranks. Others have neither.
	Release string
	Rank    uint8
}

// Former is how a path was published since its last delivery, and so what a target may have to remove.
type Former struct {
	JSON      bool
	SiteFiles []string
}

// And returns what either holds.
func (f Former) And(other Former) Former {
	files := slices.Concat(f.SiteFiles, other.SiteFiles)
	slices.Sort(files)
	return Former{JSON: f.JSON || other.JSON, SiteFiles: slices.Compact(files)}
}

func (p *Publication) former() Former {
	switch {
	case p == nil:
		return Former{}
	case p.InSite:
		return Former{SiteFiles: p.files()}
	default:
		return Former{JSON: true}
	}
}

// The outbox.
var (
	Deliveries    = storage.NewTable("delivery", func(d *Delivery) string { return d.Path }).ShortLived()
	DueDeliveries = scheduler.Declare(Deliveries, "deliveries", func(d *Delivery) time.Time { return d.Due }).
			Retrying(func(d *Delivery) string { return d.Problem })
)

// DeliveryNumbers gives each Delivery its Number.
const DeliveryNumbers storage.Sequence = "delivery"

// Redeliver queues the delivery of what is published at a path.
func Redeliver(tx *storage.Tx, path string, now time.Time) {
	queueDelivery(tx, Delivery{Path: path}, now)
}

func queueDelivery(tx *storage.Tx, delivery Delivery, now time.Time) {
	if waiting := Deliveries.Get(tx, delivery.Path); waiting != nil {
		delivery.Former = delivery.Former.And(waiting.Former)
	}
	delivery.Number, delivery.Due = DeliveryNumbers.Next(tx), delivery.DueAt(now)
	Deliveries.Put(tx, &delivery)
}
