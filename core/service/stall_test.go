package service_test

import (
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jonboulle/clockwork"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/service"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/mail/sink"
)

func TestAHungMailServerStallsNothingElse(t *testing.T) {
	t.Parallel()
	reached, freed := make(chan bool, 10), make(chan struct{})
	mailbox := servicetest.NewMailbox(t, sink.Options{Refuse: func(string) int {
		reached <- true
		<-freed
		return 0
	}})
	w := servicetest.NewWith(t, servicetest.Options{Configure: mailbox.Configure})
	free := sync.OnceFunc(func() { close(freed) })
	defer free()
	w.Schedule()
	model := w.Sync("{id: tell, steps: [{process: email, args: {to: a@example.com, subject: Hi, body: Hi}}, {participant: admin}, {process: activate}]}")
	page := w.Page("/content/news", "News")

	// Not even the instance that wrote the email, nor whoever started it.
	started := make(chan error)
	go func() {
		_, err := api.Start.Call(t.Context(), w.Admin, api.StartRequest{Model: model, Payload: page})
		started <- err
	}()
	<-reached
	w.Page("/content/other", "Other") // a later commit ends only after the email's has set its timer
	w.Clock.Advance(time.Minute)
	w.Must(<-started)
	wantAt(t, w.Complete(w.Admin, ""), api.Completed)
	wantAt(t, w.Start(w.Admin, model, page), api.Running, "admin")

	free()
	w.Advance(0)
	if arrived := mailbox.Take()["a@example.com"]; len(arrived) != 2 {
		t.Errorf("%d of the 2 emails arrived once the server answered", len(arrived))
	}
}

// settableClock is a wall clock that can be set, which, like the system's, moves no timer.
type settableClock struct {
	clockwork.Clock
	offset atomic.Int64
}

func (c *settableClock) Now() time.Time                  { return c.Clock.Now().Add(time.Duration(c.offset.Load())) }
func (c *settableClock) Since(t time.Time) time.Duration { return c.Now().Sub(t) }
func (c *settableClock) Until(t time.Time) time.Duration { return t.Sub(c.Now()) }

func TestAJumpOfTheClockStallsNothing(t *testing.T) {
	t.Parallel()
	clock := new(settableClock)
	w := servicetest.NewWith(t, servicetest.Options{Configure: func(c *service.Config) { clock.Clock, c.Clock = c.Clock, clock }})
	o := ordeal{w, new(faultyStore)}
	w.Schedule()
	page := w.Page("/content/news", "News")
	model := w.Sync("{id: pause, steps: [{wait: 2s}, " + countStep + ", {process: activate}]}")
	ends := func(instance api.Instance) {
		o.until("instance "+instance.ID+" ends", func() bool { return w.Show(instance.ID).State == api.Completed })
	}
	distant := w.Start(w.Admin, w.Sync("{id: distant, steps: [{wait: 300d}, "+countStep+"]}"), page)
	ends(w.Start(w.Admin, model, page))

	clock.offset.Store(-int64(365 * text.Day))
	ends(w.Start(w.Admin, model, page))
	wantAt(t, w.Start(w.Admin, "publish_example", page), api.Completed)
	if early := w.Show(distant.ID); early.State != api.Running {
		t.Errorf("setting the clock back left a timer's instance %s", early.State)
	}

	clock.offset.Store(int64(365 * text.Day))
	ends(distant) // within a minute of timer time, although its timer was set for 300 days
	clock.offset.Store(0)
	ends(w.Start(w.Admin, model, page))
	if n := w.Props(page)["count"].String(); n != "4" {
		t.Errorf("4 timers counted %s", n)
	}
}
