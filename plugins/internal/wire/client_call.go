package wire

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/workflow/step"
	"github.com/wftui/wftui/plugins/contract"
	"github.com/wftui/wftui/plugins/internal/batch"
)

// ErrStuck is joined to the cause of a cancelled call that the plugin did not end.
var ErrStuck = errors.New("the plugin did not react to being cancelled")

// cancelGrace is how long a plugin has to end a cancelled call. It measures a process, not a
// workflow, and so runs on real time.
const cancelGrace = time.Second

type partName struct {
	kind step.Kind
	name string
}

// ErrTimeout is the cause of a call whose time is up.
var ErrTimeout = errors.New("timed out")

// Deadline is when a call's time is up.
type Deadline interface {
	// Watch returns a channel that fires then.
	Watch() (timeUp <-chan time.Time, stop func() bool)
}

// Run makes one attempt at a part, until ctx ends or the deadline, which may be nil, has passed. It uses host
// only from the calling goroutine.
func (c *Client) Run(ctx context.Context, part step.Info, call *step.Call, host step.Host, deadline Deadline) (step.Result, error) {
	name := partName{part.Kind, part.Name}
	var payload *content.Node
	if _, reads := c.readers.Load(name); reads && strings.HasPrefix(call.Payload, "/") {
		payload, _ = step.Outline(host, call.Payload) // a part that needs it asks again, and gets the error
	}
	id, inbox, err := c.open()
	if err != nil {
		return step.Result{}, err
	}
	c.out.Post(&postedCall{client: c, id: id, part: name, call: call, payload: payload})
	message, open := <-inbox // until it is nudged, at the latest
	var timeUp <-chan time.Time
	if deadline != nil && message.GetOutcome() == nil {
		var stop func() bool
		timeUp, stop = deadline.Watch()
		defer stop()
	}
	desk := desk{kind: part.Kind, timeout: part.Timeout, host: host, binaries: binaries{spool: c.spool}}
	defer desk.binaries.closeAll()
	for open {
		if outcome := message.GetOutcome(); outcome != nil {
			return decodeOutcome(part.Kind, outcome)
		}
		if message != nil {
			if message.GetRequest().GetNode() == call.Payload {
				c.readers.Store(name, true)
			}
			answer, err := desk.serve(ctx, message.GetRequest())
			c.answer(id, answer, err)
		}
		select {
		case <-ctx.Done():
			return step.Result{}, c.cancel(id, inbox, context.Cause(ctx))
		case <-timeUp:
			return step.Result{}, c.cancel(id, inbox, ErrTimeout)
		case message, open = <-inbox:
		}
	}
	return step.Result{}, c.cause
}

// postedCall is a call in the outbox.
type postedCall struct {
	client  *Client
	id      uint64
	part    partName
	call    *step.Call
	payload *content.Node
}

// Build implements batch.Posted.
func (p *postedCall) Build() proto.Message {
	return p.client.encoder.encode(p.id, p.part, p.call, p.payload)
}

// Refuse ends the call as if the plugin had failed it for good.
func (p *postedCall) Refuse(err error) {
	outcome := &contract.PluginMessage_Outcome{Outcome: &contract.Outcome{Failure: encodeFailure(step.Permanent(err))}}
	// The inbox of a call that was never sent has room.
	_ = p.client.deliver(&contract.PluginBatch{Messages: []*contract.PluginMessage{{CallId: p.id, Body: outcome}}})
}

func (c *Client) answer(id uint64, answer *contract.Answer, err error) {
	if err != nil {
		answer = &contract.Answer{Failure: encodeFailure(err)}
	}
	if unfit := c.send(&contract.HostMessage{CallId: id, Body: &contract.HostMessage_Answer{Answer: answer}}); unfit != nil {
		c.answer(id, nil, unfit) // a failure always fits
	}
}

func (c *Client) cancel(id uint64, inbox <-chan *contract.PluginMessage, cause error) error {
	defer c.abandon(id)
	_ = c.send(&contract.HostMessage{CallId: id, Body: &contract.HostMessage_Cancel{Cancel: new(contract.Empty)}}) // always fits
	for patience := time.After(cancelGrace); ; {
		select {
		case message, open := <-inbox:
			if !open || message.GetOutcome() != nil {
				return cause
			}
		case <-patience:
			return fmt.Errorf("%w; %w", cause, ErrStuck)
		}
	}
}

// desk answers the requests of one call.
type desk struct {
	kind     step.Kind
	timeout  time.Duration // of the call; 0 for none
	host     step.Host
	binaries binaries
}

func (d *desk) serve(ctx context.Context, request *contract.Request) (*contract.Answer, error) {
	if d.kind != step.KindStep && (request.GetStage() != nil || request.GetWrite() != nil) {
		return nil, step.Permanent(fmt.Errorf("a %s may only read", d.kind))
	}
	var in decoder
	var err error
	answer := new(contract.Answer)
	switch body := request.GetBody().(type) {
	case *contract.Request_Node:
		if path := in.path(body.Node); in.problem == nil {
			var node *content.Node
			node, err = d.host.Node(path)
			answer.Node = encodeNode(node)
		}
	case *contract.Request_Children:
		if path := in.path(body.Children); in.problem == nil {
			answer.Names, err = d.host.Children(path)
		}
	case *contract.Request_Query:
		answer.Names, err = d.query(ctx, body.Query)
	case *contract.Request_Stage:
		if edits := batch.Each(body.Stage.Edits, in.edit); in.problem == nil {
			err = d.host.Stage(edits)
		}
	case *contract.Request_Open:
		if binary := in.binary(body.Open); in.problem == nil {
			answer.Handle, err = d.binaries.open(d.host, binary)
		}
	case *contract.Request_Read:
		answer.Data, err = d.binaries.read(body.Read)
	case *contract.Request_Close:
		d.binaries.close(body.Close)
	case *contract.Request_Write:
		return d.binaries.write(d.host, body.Write)
	case *contract.Request_Log:
		d.host.Log(slog.Level(body.Log.Level), batch.Remark(body.Log.Message))
	case *contract.Request_Progress:
		d.host.Progress(fraction(body.Progress.Done), batch.Remark(body.Progress.Message))
	default:
		in.note(errors.New("this wftui does not know the request; the plugin was built for a newer one"))
	}
	return answer, errors.Join(in.problem, err)
}

// query is the one request that can take long, while nobody watches the call's own deadline.
func (d *desk) query(ctx context.Context, statement string) ([]string, error) {
	if d.timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, d.timeout)
		defer cancel()
	}
	return d.host.Query(ctx, statement)
}

func fraction(f float64) float64 {
	if f > 0 { // which NaN is not
		return min(f, 1)
	}
	return 0
}
