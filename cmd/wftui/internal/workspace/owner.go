package workspace

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"sync"
	"time"

	"github.com/wftui/wftui/cmd/wftui/internal/server/socket"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/service"
)

// Grace is how long requests under way may take to finish once their owner stops.
const Grace = 10 * time.Second

// ErrStopping answers requests that come too late.
var ErrStopping = fault.Unavailable.New("wftui is stopping; try again in a moment")

// administrator is whoever has the workspace's files.
var administrator = service.Caller{User: "admin", Local: true}

// Owner is this process while it has the store open.
type Owner struct {
	*wiring
	claim  *Claim
	socket *socket.Server

	mu       sync.Mutex
	stopping bool
	requests sync.WaitGroup
	overdue  context.Context // ends when the grace for requests has run out
	expire   context.CancelFunc
	stop     func() error
}

// Open opens the store and serves the socket. If it fails, the claim is released.
func (c *Claim) Open(settings Settings) (*Owner, error) {
	w := c.workspace
	wiring, err := w.wire(c.ctx, settings)
	if err != nil {
		c.Release()
		return nil, err
	}
	scheduling, err := c.role.schedules(wiring.Service)
	if err != nil {
		defer c.Release()
		return nil, errors.Join(err, wiring.close())
	}
	listening, err := socket.Listen(w.Path(socketFile))
	if err != nil {
		defer c.Release()
		return nil, errors.Join(fmt.Errorf("serve the workspace's socket: %w", err), wiring.close())
	}
	o := &Owner{wiring: wiring, claim: c, socket: listening}
	o.overdue, o.expire = context.WithCancel(context.Background())
	o.stop = sync.OnceValue(o.shutDown)
	if scheduling {
		o.Service.Schedule()
	}
	listening.Serve(o, w.Logger)
	c.queue.release()
	return o, nil
}

// Holder implements socket.Owner.
func (o *Owner) Holder() socket.Holder { return o.claim.holder }

// Stalled fails while the store answers no writes.
func (o *Owner) Stalled() error { return o.Service.DB.Stalled() }

// Yield implements socket.Owner.
func (o *Owner) Yield(context.Context) error {
	w := o.claim.workspace
	if o.claim.role == Server {
		return fault.Conflict.New("the workspace %s is held by %s; stop that server, or name another workspace with --data", w.Dir, o.Holder())
	}
	go func() {
		if err := o.Close(); err != nil {
			w.Logger.Error("handing the workspace over", "error", err)
		}
	}()
	return nil
}

// Do implements socket.Owner.
func (o *Owner) Do(ctx context.Context, request api.Request) error {
	return o.Client(administrator).Do(ctx, request)
}

// Client returns a client for a caller, whose requests Close waits for.
func (o *Owner) Client(caller service.Caller) api.Client {
	client := o.Service.Client(caller)
	return api.ClientFunc(func(ctx context.Context, request api.Request) error {
		err := o.Admit(ctx, func(ctx context.Context) error {
			err := client.Do(ctx, request)
			if restore, isRestore := request.Params.(*api.RestoreRequest); err == nil && isRestore && !restore.DryRun && o.Service.DB.IsShared() {
				_, err = o.HostKey() // before a new server can propose a key that no client knows
			}
			return err
		})
		if fault.CodeOf(err) == fault.Internal && ctx.Err() == nil { // a download that has begun cannot carry the cause
			o.claim.workspace.Logger.Warn("a request failed", "operation", request.Op.Name, "user", caller.User, "error", err)
		}
		return err
	})
}

// Admit runs work that uses the service, unless the owner is stopping. A panic fails only that work.
func (o *Owner) Admit(ctx context.Context, work func(context.Context) error) (err error) {
	if !o.enter() {
		return ErrStopping
	}
	defer o.requests.Done()
	defer func() {
		if cause := recover(); cause != nil {
			o.claim.workspace.Logger.Error("a request panicked", "panic", cause, "stack", string(debug.Stack()))
			err = fault.Internal.New("wftui met a bug; its log has the details")
		}
	}()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(o.overdue, cancel)()
	if err = work(ctx); err != nil && o.overdue.Err() != nil {
		return ErrStopping
	}
	return err
}

func (o *Owner) enter() bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	if !o.stopping {
		o.requests.Add(1)
	}
	return !o.stopping
}

// Close lets requests under way and running steps finish, and gives the workspace up.
// Every call waits for that.
func (o *Owner) Close() error { return o.stop() }

func (o *Owner) shutDown() error {
	defer o.claim.Release()
	o.socket.Withdraw() // first, so that nobody who is turned away finds this owner again
	o.mu.Lock()
	o.stopping = true
	o.mu.Unlock()
	o.Service.Drain()

	cutOff := time.AfterFunc(Grace, func() {
		o.expire()
		o.socket.Close() // frees requests that are blocked on their client
	})
	o.requests.Wait()
	cutOff.Stop()
	o.socket.Close()
	return o.close()
}
