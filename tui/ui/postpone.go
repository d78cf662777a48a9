package ui

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/tui/theme"
)

// Postponed is a write that waits for the session's Grace, so that its user can take it back.
type Postponed struct {
	session *Session
	state   atomic.Int32
	send    func()
	finish  func()      // sends it without the session's goroutine, and returns once it has been answered
	forget  func() bool // stops the session's end from calling finish
}

// The states of a postponed write.
const (
	waiting int32 = iota
	sent
	takenBack
)

// Postpone is Go after the session's Grace. A write that is not taken back is always sent: at once if
// the user quits, the connection drops or the server stops.
func Postpone[T any](s *Session, job Job[T], done func(T, error)) *Postponed {
	p := &Postponed{session: s}
	write := sync.OnceValues(func() (T, error) { return job(context.WithoutCancel(s.ctx), s.client) })
	p.finish = func() {
		if p.state.CompareAndSwap(waiting, sent) || p.state.Load() == sent {
			_, _ = write() // nobody is left to tell
		}
	}
	p.forget = context.AfterFunc(s.ctx, p.finish)
	p.send = func() {
		if p.state.CompareAndSwap(waiting, sent) {
			Go(s, func(context.Context, api.Client) (T, error) { return write() }, func(result T, err error) {
				done(result, err)
				p.end()
			})
		}
	}
	s.postponed = append(s.postponed, p)
	if s.Grace > 0 {
		s.After(s.Grace, p.send)
	} else {
		p.send()
	}
	return p
}

// Waiting reports whether the write can still be taken back.
func (p *Postponed) Waiting() bool { return p.state.Load() == waiting }

// TakeBack drops the write, and reports whether that was in time.
func (p *Postponed) TakeBack() bool {
	if !p.state.CompareAndSwap(waiting, takenBack) {
		return false
	}
	p.end()
	return true
}

func (p *Postponed) end() {
	p.forget()
	s := p.session
	s.postponed = slices.DeleteFunc(s.postponed, func(other *Postponed) bool { return other == p })
	if leave := s.leave; leave != nil && len(s.postponed) == 0 {
		s.leave = nil
		if s.toast == nil || s.toast.Tone != theme.Bad { // a failure must be read first
			leave()
		}
	}
}

// Leave sends what is postponed, and calls leave once that has succeeded. A second call does not wait.
func (s *Session) Leave(leave func()) {
	if len(s.postponed) == 0 || s.leave != nil {
		leave()
		return
	}
	s.leave = leave
	s.Inform("Finishing what you decided; quit again not to wait")
	for _, p := range s.postponed {
		p.send()
	}
}

// drainLimit is ample for a write to be stored. Its answer may take longer, since it waits for the work that follows.
const drainLimit = 3 * time.Second

// Drain sends what is postponed and waits for it, so that the store is not closed first. It is for a
// session that takes no more messages.
func (s *Session) Drain() {
	var writes sync.WaitGroup
	for _, p := range s.postponed {
		writes.Go(p.finish)
	}
	drained := make(chan struct{})
	go func() {
		writes.Wait()
		close(drained)
	}()
	select {
	case <-drained:
	case <-s.clock.After(drainLimit):
	}
}
