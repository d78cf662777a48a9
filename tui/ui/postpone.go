package ui

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/tui/theme"
)

// Postponed is a write that waits for the session's Grace, so that its user can take it back.
type Postponed struct {
	session *Session
	settled atomic.Bool // it has been sent or taken back
	send    func()
}

// Postpone is Go after the session's Grace. A write that is not taken back is always sent: at once if
// the user quits or the connection drops.
func Postpone[T any](s *Session, job Job[T], done func(T, error)) *Postponed {
	p := &Postponed{session: s}
	lasting := func(ctx context.Context, client api.Client) (T, error) {
		return job(context.WithoutCancel(ctx), client)
	}
	forget := context.AfterFunc(s.ctx, func() {
		if !p.settled.Swap(true) {
			_, _ = lasting(s.ctx, s.client) // nobody is left to tell
		}
	})
	p.send = func() {
		forget()
		if !p.settled.Swap(true) {
			Go(s, lasting, func(result T, err error) {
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
func (p *Postponed) Waiting() bool { return !p.settled.Load() }

// TakeBack drops the write, and reports whether that was in time.
func (p *Postponed) TakeBack() bool {
	if p.settled.Swap(true) {
		return false
	}
	p.end()
	return true
}

func (p *Postponed) end() {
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
