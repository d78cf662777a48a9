package notify

import (
	"context"
	"slices"
	"time"

	"github.com/wftui/wftui/core/automation/mailqueue"
	"github.com/wftui/wftui/core/internal/scheduler"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/mail"
	"github.com/wftui/wftui/storage"
)

//go:generate go tool msgp -io=false -tests=false -unexported
//msgp:vartuple pendingNotice digest
//msgp:newtime
//msgp:timezone utc

// A digest goes once no notice has come for Quiet, or the first has waited for Interval, and never
// within Interval of the one before.
const (
	Quiet    = 5 * time.Second
	Interval = 10 * time.Minute
)

// pendingNotice is a notice that waits for its digest.
type pendingNotice struct {
	To       string
	Instance uint64
	Token    int
	Overdue  bool
}

func (p *pendingNotice) key() string {
	return storage.Fields(p.To) + storage.Ascending(p.Instance) + storage.Ascending(uint64(p.Token))
}

// digest times the notices to one user or group.
type digest struct {
	To          string
	First, Last time.Time // of those that wait
	Received    int       // ever
	Sent        time.Time
}

func (d *digest) due() time.Time {
	if d.First.IsZero() {
		return time.Time{}
	}
	ready := slices.MinFunc([]time.Time{d.Last.Add(Quiet), d.First.Add(Interval)}, time.Time.Compare)
	return slices.MaxFunc([]time.Time{ready, d.Sent.Add(Interval)}, time.Time.Compare)
}

var (
	pendingNotices = storage.NewTable("notice", (*pendingNotice).key)
	digests        = storage.NewTable("digest", func(d *digest) string { return d.To })
	dueDigests     = scheduler.Declare(digests, "digests", (*digest).due)
)

func (n *Notifier) collect(tx *storage.Tx, notice pendingNotice, now time.Time) {
	d := digest{To: notice.To}
	if stored := digests.Get(tx, notice.To); stored != nil {
		d = *stored
	}
	if d.First.IsZero() {
		d.First = now
		n.begun.Store(d.To, true)
	}
	d.Last = now
	d.Received++
	digests.Put(tx, &d)
	pendingNotices.Put(tx, &notice)
}

func (n *Notifier) sendDigests(ctx context.Context, due []*digest) error {
	for _, d := range due {
		if err := n.sendDigest(ctx, d, nil); err != nil {
			return err
		}
	}
	return nil
}

// Flush sends the digests that this process has begun, without waiting for Quiet. It is for a lone
// command that has done its work, and must not run beside the schedule.
func (n *Notifier) Flush(ctx context.Context) error {
	var sending engine.WorkGroup
	for to := range n.begun.Range {
		var d *digest
		err := n.DB.View(func(r storage.Reader) error {
			d = digests.Get(r, to.(string))
			return nil
		})
		if err == nil && d != nil && n.Clock.Since(d.Sent) >= Interval {
			err = n.sendDigest(ctx, d, &sending)
		}
		if err != nil {
			return err
		}
	}
	return sending.Wait(ctx)
}

// sendDigest reads the tasks outside the commit loop, since a bulk run may have opened very many.
func (n *Notifier) sendDigest(ctx context.Context, due *digest, waiter mailqueue.Waiter) error {
	now := n.Clock.Now()
	var notices []*pendingNotice
	var report mail.Report
	err := n.DB.View(func(r storage.Reader) error {
		for _, notice := range pendingNotices.Scan(r, storage.Range{Prefix: storage.Fields(due.To)}) {
			notices = append(notices, notice)
		}
		report = n.report(r, notices, now)
		return nil
	})
	if err != nil {
		return err
	}
	return n.DB.Update(ctx, func(tx *storage.Tx) error {
		for _, notice := range notices {
			pendingNotices.Delete(tx, notice.key())
		}
		d := *digests.Get(tx, due.To)
		d.First = time.Time{}
		if d.Received != due.Received { // more notices came while this digest was written
			d.First = now
		}
		if report.Count() > 0 {
			d.Sent = now
			n.queue(mailqueue.Writer{Outbox: n.Outbox, Tx: tx, Now: now, Waiter: waiter}, mail.Task, 0, report, due.To)
		}
		digests.Put(tx, &d)
		return nil
	})
}
