package workspace

import (
	"context"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/wftui/wftui/cmd/wftui/internal/server/socket"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/service"
)

// Role is why a process wants the workspace. Its value names that process to others.
type Role string

// The roles.
const (
	Command Role = "a wftui command" // runs only the work that requests cause
	Console Role = "a wftui console" // also runs timers and background work
	Server  Role = "wftui serve"     // does too, and takes over from the other two
)

// schedules reports whether an owner in this role does the work that no request causes. Only a
// server sets a restored workspace going, so that a look at one changes nothing.
func (r Role) schedules(s *service.Service) (bool, error) {
	if r == Command {
		return false, nil
	}
	resting, err := s.Resting()
	if err == nil && resting && r == Server {
		return true, s.EndRest()
	}
	return !resting, err
}

// patience is how long a wait for the workspace may last before its cause is named.
const patience = 3 * time.Second

// Claim is the sole right to open the store. It ends with Release, or passes to an Owner.
//
// Ownership takes two locks. The owner's is held until the store is closed. The queue's is held from
// finding nobody at the socket until answering there, so that of all who wait for a departing
// owner one succeeds it, and the rest find that one when they dial again.
type Claim struct {
	ctx          context.Context // of whoever made the claim; it can interrupt an upgrade
	workspace    *Workspace
	role         Role
	holder       socket.Holder
	queue, owner *lock
}

// TakeOver claims the workspace for a server. A command or a console that owns it is asked to
// yield, and carries on as a client. Another server refuses.
func (w *Workspace) TakeOver(ctx context.Context) (*Claim, error) {
	_, claim, err := w.reach(ctx, Server, w.Notices)
	return claim, err
}

// reach returns either the process that answers for the workspace, or the right to be that process.
func (w *Workspace) reach(ctx context.Context, role Role, notices io.Writer) (*socket.Peer, *Claim, error) {
	slow := time.AfterFunc(patience, func() {
		fmt.Fprintf(notices, "wftui: waiting for %s, which holds the workspace\n", w.signedBy())
	})
	defer slow.Stop()
	if role != Server {
		if peer, err := socket.Dial(ctx, w.Path(socketFile)); err == nil {
			return peer, nil, nil
		}
	}
	if err := w.checkAccount(); err != nil {
		return nil, nil, err
	}
	claim := &Claim{ctx: ctx, workspace: w, role: role, queue: requestLock(w.Path(queueLock))}
	peer, err := claim.await(ctx)
	if peer != nil || err != nil {
		claim.Release()
		return peer, nil, err
	}
	return nil, claim, nil
}

// await waits until the claim holds both locks, unless an owner turns up that will do.
func (c *Claim) await(ctx context.Context) (*socket.Peer, error) {
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-c.queue.done:
	}
	if c.queue.err != nil {
		return nil, c.queue.err
	}
	for {
		if peer, err := c.ask(ctx); peer != nil || err != nil {
			return peer, err
		}
		if c.owner == nil {
			c.owner = requestLock(c.workspace.Path(ownerLock))
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(time.Second): // an owner with a full backlog refuses connections, but is not leaving
		case <-c.owner.done:
			if c.owner.err != nil {
				return nil, c.owner.err
			}
			c.holder = socket.Holder{Name: string(c.role), PID: os.Getpid(), Since: time.Now()}
			return nil, c.workspace.sign(c.holder)
		}
	}
}

// ask returns the owner that answers, if any. A server asks it to yield instead.
func (c *Claim) ask(ctx context.Context) (*socket.Peer, error) {
	peer, err := socket.Dial(ctx, c.workspace.Path(socketFile))
	if err != nil {
		return nil, ctx.Err()
	}
	if c.role != Server {
		return peer, nil
	}
	defer peer.Close()
	if err := peer.Yield(ctx); fault.CodeOf(err) == fault.Conflict {
		return nil, err
	}
	return nil, nil // any other failure means that it is leaving already
}

// Release gives the claim up.
func (c *Claim) Release() {
	if c.owner != nil {
		c.owner.release()
	}
	c.queue.release()
}
