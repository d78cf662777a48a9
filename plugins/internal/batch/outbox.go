// Package batch is what both ends of the plugin protocol share: how messages are queued, bounded and sent.
package batch

import (
	"context"
	"fmt"
	"runtime"
	"sync"

	"google.golang.org/protobuf/proto"

	"github.com/wftui/wftui/plugins/contract"
)

// fullBatch is the size at which a batch takes no further message.
const fullBatch = 1 << 20

// Outbox sends whatever is queued as one batch.
//
// Each message is encoded by its own caller, as a batch of one, so that one which is too large or
// will not encode fails alone. In protobuf, batches that are laid end to end are one batch.
type Outbox struct {
	mu     sync.Mutex
	queued [][]byte
	wake   chan struct{}
}

// NewOutbox returns an outbox that is sent once Pump runs.
func NewOutbox() *Outbox { return &Outbox{wake: make(chan struct{}, 1)} }

// Put queues a batch of one. It never blocks: each call has at most two messages under way.
// It fails only for a message that can never be sent.
func (o *Outbox) Put(single proto.Message) error {
	encoded, err := proto.Marshal(single)
	if err != nil {
		return fmt.Errorf("a message between wftui and the plugin cannot be sent: %w", err)
	}
	if len(encoded) > contract.MaxMessageBytes {
		return fmt.Errorf("a message of %d MiB between wftui and the plugin is over the limit of %d MiB; stream large data as a binary",
			len(encoded)>>20, contract.MaxMessageBytes>>20)
	}
	o.mu.Lock()
	o.queued = append(o.queued, encoded)
	o.mu.Unlock()
	select {
	case o.wake <- struct{}{}:
	default:
	}
	return nil
}

// Pump sends until ctx ends or the stream breaks, which the receiving side then reports.
func (o *Outbox) Pump(ctx context.Context, send func(any) error) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-o.wake:
		}
		runtime.Gosched() // lets callers that are ready to run join this batch
		o.mu.Lock()
		queued := o.queued
		o.queued = nil
		o.mu.Unlock()
		var encoded []byte
		for i, message := range queued {
			encoded = append(encoded, message...)
			if len(encoded) < fullBatch && i < len(queued)-1 {
				continue
			}
			batch := new(contract.Empty)
			batch.ProtoReflect().SetUnknown(encoded) // written out as it is
			if send(batch) != nil {
				return
			}
			encoded = nil
		}
	}
}
