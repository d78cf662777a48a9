package notify

import (
	"context"
	"slices"
	"time"

	"github.com/wftui/wftui/core/automation/mailqueue"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/storage"
)

func (n *Notifier) sendDigests(ctx context.Context, due []*digest) error {
	for _, d := range due {
		if err := n.sendDigest(ctx, d); err != nil {
			return err
		}
	}
	return nil
}

// Flush sends the digests that this process has begun, without waiting for Quiet. It is for a process
// that is about to end, since no other may follow soon.
func (n *Notifier) Flush(ctx context.Context) error {
	var writing engine.WorkGroup
	for key := range n.begun.Range {
		err := n.DB.View(func(r storage.Reader) error {
			if d := digests.Get(r, key.(string)); d != nil && !d.First.IsZero() && !d.allowed().After(n.Clock.Now()) {
				writing.Hold()
				n.digests.Rush(d.key(), storage.Urgent, writing.Release)
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	if err := writing.Wait(ctx); err != nil {
		return err
	}
	return n.sending.Wait(ctx)
}

// sendDigest writes the letters outside the commit loop, since a bulk run may have opened very many tasks.
func (n *Notifier) sendDigest(ctx context.Context, due *digest) error {
	now := n.Clock.Now()
	n.begun.Delete(due.key())
	var waiting []*notice
	var written mailing
	err := n.DB.View(func(r storage.Reader) error {
		due = digests.Get(r, due.key())
		for _, told := range notices.Scan(r, storage.Range{Prefix: storage.Fields(due.key())}) {
			waiting = append(waiting, told)
		}
		written = n.write(n.Directory(r, now), due, waiting)
		return nil
	})
	if err != nil {
		return err
	}
	return n.DB.Update(ctx, func(tx *storage.Tx) error {
		for _, told := range waiting {
			notices.Delete(tx, told.key())
		}
		digests.Put(tx, digests.Get(tx, due.key()).after(due, len(written.letters) > 0, now))
		writer := mailqueue.Writer{Outbox: n.Outbox, Tx: tx, Now: now, Waiter: &n.sending, Incidental: true}
		for _, letter := range written.letters {
			writer.Queue(letter.origin, letter.content, letter.audience)
		}
		for _, page := range written.putOff {
			n.putOff(tx, page, now)
		}
		return nil
	})
}

// after returns a digest as it stands once an earlier state of it has been written.
func (d digest) after(written *digest, sent bool, now time.Time) *digest {
	if sent {
		d.Recent = append(slices.Clone(d.Recent[max(0, len(d.Recent)-PerInterval+1):]), now)
	}
	if sent && !written.Prompt {
		d.Sent = now
	}
	d.Unlisted -= written.Unlisted
	if d.Received == written.Received {
		d.First, d.Prompt = time.Time{}, false
	} else { // more notices came meanwhile
		d.First = now
	}
	return &d
}

// putOff moves a reader's notices to their daily digest.
func (n *Notifier) putOff(tx *storage.Tx, page *page, now time.Time) {
	for _, told := range page.stories {
		n.collect(tx, told.in(page.reader.Name, daily), now, false)
	}
	d := *digests.Get(tx, digestKey(page.reader.Name, daily))
	d.Unlisted += page.more
	digests.Put(tx, &d)
}
