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

// Outbox sends whatever is queued as one batch. Queuing never blocks: each call has at most two
// messages under way.
//
// Each message is encoded as a batch of one, so that one which is too large or will not encode fails
// alone. In protobuf, batches that are laid end to end are one batch.
type Outbox struct {
	mu     sync.Mutex
	queued []message
	wake   chan struct{}
}

// message is encoded already, or else posted.
type message struct {
	encoded []byte
	posted  Posted
}

// Posted is a message that Pump builds and encodes when its turn has come.
type Posted interface {
	// Build returns a batch of one, which need only be valid until the next Build.
	Build() proto.Message
	// Refuse is called where Put would have failed.
	Refuse(error)
}

// NewOutbox returns an outbox that is sent once Pump runs.
func NewOutbox() *Outbox { return &Outbox{wake: make(chan struct{}, 1)} }

// Put queues a batch of one. It fails only for a message that can never be sent.
func (o *Outbox) Put(single proto.Message) error {
	encoded, err := appendEncoded(nil, single)
	if err == nil {
		o.queue(message{encoded: encoded})
	}
	return err
}

// Post is Put for the messages of which there are most. Encoding them all on Pump's goroutine needs no
// memory for each.
func (o *Outbox) Post(posted Posted) { o.queue(message{posted: posted}) }

func (o *Outbox) queue(m message) {
	o.mu.Lock()
	o.queued = append(o.queued, m)
	o.mu.Unlock()
	select {
	case o.wake <- struct{}{}:
	default:
	}
}

// appendEncoded leaves the batch as it is if it fails.
func appendEncoded(batch []byte, single proto.Message) ([]byte, error) {
	longer, err := proto.MarshalOptions{}.MarshalAppend(batch, single)
	if err != nil {
		return batch, fmt.Errorf("a message between wftui and the plugin cannot be sent: %w", err)
	}
	if size := len(longer) - len(batch); size > contract.MaxMessageBytes {
		return batch, fmt.Errorf("a message of %d MiB between wftui and the plugin is over the limit of %d MiB; stream large data as a binary",
			size>>20, contract.MaxMessageBytes>>20)
	}
	return longer, nil
}

func (m message) appendTo(batch []byte) []byte {
	if m.posted == nil {
		return append(batch, m.encoded...)
	}
	batch, err := appendEncoded(batch, m.posted.Build())
	if err != nil {
		m.posted.Refuse(err)
	}
	return batch
}

// Pump sends until ctx ends or the stream breaks, which the receiving side then reports.
func (o *Outbox) Pump(ctx context.Context, send func(any) error) {
	var queued []message
	var encoded []byte // gRPC copies it while sending, so it is used again
	for {
		select {
		case <-ctx.Done():
			return
		case <-o.wake:
		}
		runtime.Gosched() // lets callers that are ready to run join this batch
		o.mu.Lock()
		queued, o.queued = o.queued, queued[:0]
		o.mu.Unlock()
		for i, m := range queued {
			encoded = m.appendTo(encoded)
			if len(encoded) < fullBatch && i < len(queued)-1 {
				continue
			}
			batch := new(contract.Empty)
			batch.ProtoReflect().SetUnknown(encoded) // written out as it is
			if send(batch) != nil {
				return
			}
			encoded = encoded[:0]
		}
		clear(queued)
	}
}
