// Package wire is wftui's end of the protocol in package contract. It knows nothing of processes.
package wire

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/workflow/step"
	"github.com/wftui/wftui/plugins/contract"
	"github.com/wftui/wftui/plugins/internal/batch"
)

// DialOptions give a host's connection the protocol's limits.
func DialOptions() []grpc.DialOption {
	return []grpc.DialOption{
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(contract.MaxBatchBytes)),
		grpc.WithInitialWindowSize(batch.Window), grpc.WithInitialConnWindowSize(batch.Window),
	}
}

// Description is what a plugin says that it serves.
type Description struct {
	Name    string
	Version string
	Parts   []step.Info
}

// Client calls a plugin. Its stream lasts until the connection closes.
type Client struct {
	Description
	rpc     contract.PluginClient
	out     *batch.Outbox
	encoder callEncoder // belongs to the outbox's goroutine
	spool   string      // where binaries wait until their last chunk has come
	broken  chan struct{}
	// readers are the parts that have asked for their payload, and whose calls therefore carry its
	// outline. Reading it for the others would make them run again whenever it changes meanwhile.
	readers sync.Map

	mu     sync.Mutex
	lastID uint64
	calls  map[uint64]chan *contract.PluginMessage
	cause  *BrokenError
	// The calls up to nudged have been nudged, and those up to noticed were open at the last look.
	nudged, noticed uint64
}

// BrokenError ends the calls that were under way when the stream broke.
type BrokenError struct {
	Cause error
	Calls int // how many there were
}

func (e *BrokenError) Error() string { return e.Cause.Error() }

// HungUp reports that the plugin went away, as opposed to sending something that breaks the protocol.
func (e *BrokenError) HungUp() bool {
	code := status.Code(e.Cause)
	return code == codes.Unavailable || code == codes.Canceled
}

// Connect greets a plugin, within the time that ctx allows.
func Connect(ctx context.Context, conn grpc.ClientConnInterface, settings map[string]string, spool string) (*Client, error) {
	c := &Client{
		rpc: contract.NewPluginClient(conn), out: batch.NewOutbox(), spool: spool,
		broken: make(chan struct{}), calls: map[uint64]chan *contract.PluginMessage{},
	}
	described, err := c.rpc.Describe(ctx, new(contract.Empty))
	if err != nil {
		return nil, err
	}
	c.Description = Description{Name: described.Name, Version: described.Version, Parts: batch.Each(described.Parts, decodePart)}
	if _, err := c.rpc.Configure(ctx, &contract.Settings{Values: settings}); err != nil {
		return nil, err
	}
	life, end := context.WithCancel(context.Background())
	stream, err := c.rpc.Run(life)
	if err != nil {
		end()
		return nil, err
	}
	go c.out.Pump(life, stream.SendMsg)
	go func() {
		defer end()
		c.breakOff(c.receive(stream))
	}()
	return c, nil
}

// Broken is closed once the stream has ended.
func (c *Client) Broken() <-chan struct{} { return c.broken }

// CheckArgs returns what the plugin finds wrong with a part's arguments, and separately why it could
// not be asked.
func (c *Client) CheckArgs(ctx context.Context, part step.Info, args data.Value) (problem, err error) {
	verdict, err := c.rpc.CheckArgs(ctx, &contract.ArgsCheck{Kind: string(part.Kind), Name: part.Name, Args: args})
	if verdict.GetProblem() != "" {
		problem = errors.New(batch.Remark(verdict.Problem))
	}
	return problem, err
}

func (c *Client) receive(stream contract.Plugin_RunClient) error {
	for {
		received, err := stream.Recv()
		if err == nil {
			err = c.deliver(received)
		}
		if err != nil {
			return err
		}
	}
}

func (c *Client) deliver(received *contract.PluginBatch) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, message := range received.Messages {
		inbox := c.calls[message.CallId]
		if inbox == nil {
			continue // given up on
		}
		select {
		case inbox <- message:
		default:
			return fmt.Errorf("call %d sent requests without waiting for their answers", message.CallId)
		}
		if message.GetOutcome() != nil {
			delete(c.calls, message.CallId)
		}
	}
	return nil
}

// breakOff closes each open call's inbox, behind whatever did arrive.
func (c *Client) breakOff(cause error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.cause = &BrokenError{Cause: cause, Calls: len(c.calls)}
	close(c.broken)
	for _, inbox := range c.calls {
		close(inbox)
	}
	clear(c.calls)
}

func (c *Client) open() (id uint64, inbox chan *contract.PluginMessage, err error) {
	inbox = make(chan *contract.PluginMessage, 3) // a nudge, a request, and the outcome if the part does not wait for it
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.cause != nil {
		return 0, nil, &BrokenError{Cause: c.cause.Cause}
	}
	if c.nudged == c.lastID { // otherwise a look is due already
		time.AfterFunc(nudgeInterval, c.nudge)
	}
	c.lastID++
	c.calls[c.lastID] = inbox
	return c.lastID, inbox, nil
}

// nudgeInterval measures a process, not a workflow, and so runs on real time.
const nudgeInterval = 20 * time.Millisecond

// nudge sends nil to each call that has been open for a whole interval, which then begins to watch its deadline
// and its context. Nearly all calls end sooner, and watching would be a tenth of what they cost.
func (c *Client) nudge() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for id, inbox := range c.calls {
		if c.nudged < id && id <= c.noticed {
			select {
			case inbox <- nil:
			default: // it has messages to wake it
			}
		}
	}
	c.nudged, c.noticed = c.noticed, c.lastID
	if c.nudged < c.lastID {
		time.AfterFunc(nudgeInterval, c.nudge)
	}
}

func (c *Client) abandon(id uint64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.calls, id)
}

func (c *Client) send(message *contract.HostMessage) error {
	return step.Permanent(c.out.Put(&contract.HostBatch{Messages: []*contract.HostMessage{message}}))
}
