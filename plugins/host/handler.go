package host

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/jonboulle/clockwork"

	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/core/workflow/plugin"
	"github.com/wftui/wftui/core/workflow/step"
	"github.com/wftui/wftui/plugins/internal/wire"
)

// handler is one part of one release of a plugin.
type handler struct {
	supervisor *supervisor
	info       step.Info
	local      step.Handler // the same part in this process, if the plugin is bundled

	mu    sync.Mutex
	stats plugin.Part
	spent time.Duration
}

func (h *handler) Info() step.Info { return h.info }

func (h *handler) CheckArgs(ctx context.Context, args data.Value) error {
	if h.local != nil {
		return h.local.CheckArgs(ctx, args)
	}
	var problem error
	p, err := h.supervisor.acquire(ctx)
	if err == nil {
		patience, cancel := context.WithTimeout(ctx, startTimeout)
		defer cancel()
		problem, err = p.client.CheckArgs(patience, h.info, args)
		h.supervisor.release(p, err != nil && ctx.Err() == nil)
	}
	if err != nil {
		return fmt.Errorf("its args could not be checked: %w", err)
	}
	return problem
}

func (h *handler) Run(ctx context.Context, call *step.Call, host step.Host) (step.Result, error) {
	clock := h.supervisor.host.config.Clock
	began := clock.Now()
	h.mu.Lock()
	h.stats.Active++
	h.mu.Unlock()

	result, err := h.run(ctx, call, &watchedHost{Host: host, handler: h})

	took := clock.Since(began)
	h.mu.Lock()
	defer h.mu.Unlock()
	h.stats.Active--
	h.stats.Calls++
	h.stats.Slowest = max(h.stats.Slowest, took)
	h.spent += took
	h.supervisor.recorder.changed()
	if result.Comment != "" {
		result.Comment = h.supervisor.journal.redact(result.Comment)
	}
	if err == nil || ctx.Err() != nil {
		return result, err
	}
	h.stats.Failures++
	err = rewordedError{err, h.supervisor.journal.redact(err.Error())}
	h.supervisor.journal.add(fmt.Sprintf("wftui: %s failed on %s: %s", h.info.Name, call.Payload, summary(err)))
	return result, err
}

func (h *handler) run(ctx context.Context, call *step.Call, host *watchedHost) (step.Result, error) {
	s := h.supervisor
	p, err := s.acquire(ctx)
	if err != nil {
		return step.Result{}, err
	}
	result, err := h.attempt(ctx, p, call, host)
	s.release(p, errors.Is(err, wire.ErrStuck))
	broken, crashed := errors.AsType[*wire.BrokenError](err)
	if !crashed || broken.Calls == 1 || !host.rewind() {
		return result, err
	}
	unstarted := s.quarantine.run(ctx, func(alone *process) bool {
		result, err = h.attempt(ctx, alone, call, host)
		return !errors.Is(err, wire.ErrStuck)
	})
	return result, errors.Join(err, unstarted)
}

// attempt makes one call within the part's deadline, and explains a timeout or a crash.
func (h *handler) attempt(ctx context.Context, p *process, call *step.Call, host step.Host) (step.Result, error) {
	clock := h.supervisor.host.config.Clock
	result, err := p.client.Run(ctx, h.info, call, host, &deadline{clock, clock.Now().Add(h.info.Timeout)})
	if errors.Is(err, wire.ErrTimeout) {
		return result, fmt.Errorf("the call, limited to %s, %w%s", text.FormatDuration(h.info.Timeout), err, p.output.lastWords())
	}
	if broken, crashed := errors.AsType[*wire.BrokenError](err); crashed {
		if h.supervisor.host.processes.isClosed() {
			return result, errClosed
		}
		p.stop()
		how := p.exit
		if !broken.HungUp() {
			how = broken.Error()
		}
		return result, rewordedError{err, fmt.Sprintf("the plugin %s crashed during the call (%s)%s", h.info.Plugin, how, p.output.lastWords())}
	}
	return result, err
}

// deadline implements wire.Deadline.
type deadline struct {
	clock clockwork.Clock
	at    time.Time
}

func (d *deadline) Watch() (timeUp <-chan time.Time, stop func() bool) {
	timer := d.clock.NewTimer(d.clock.Until(d.at))
	if !d.clock.Now().Before(d.at) { // the clock may have jumped before the timer was set
		timer.Reset(0)
	}
	return timer.Chan(), timer.Stop
}

func (h *handler) status() plugin.Part {
	h.mu.Lock()
	defer h.mu.Unlock()
	status := h.stats
	status.Info, status.Mean = h.info, h.spent/time.Duration(max(1, status.Calls))
	return status
}

// rewordedError keeps its cause, and with it whether it is permanent.
type rewordedError struct {
	cause   error
	message string
}

func (e rewordedError) Error() string { return e.message }
func (e rewordedError) Unwrap() error { return e.cause }

// watchedHost copies a call's log lines to the plugin's journal, and notes whether it staged edits.
type watchedHost struct {
	step.Host
	handler *handler
	staged  bool
}

func (w *watchedHost) Log(level slog.Level, message string) {
	journal := &w.handler.supervisor.journal
	journal.add(fmt.Sprintf("%s %s: %s", level, w.handler.info.Name, message))
	w.Host.Log(level, journal.redact(message))
}

func (w *watchedHost) Progress(done float64, message string) {
	w.Host.Progress(done, w.handler.supervisor.journal.redact(message))
}

// Outline implements step.Outliner.
func (w *watchedHost) Outline(path string) (*content.Node, error) { return step.Outline(w.Host, path) }

func (w *watchedHost) Stage(edits []content.Edit) error {
	w.staged = true
	return w.Host.Stage(edits)
}

// rewind reports whether the call can run again without meeting its own edits.
func (w *watchedHost) rewind() bool {
	rewinder, can := w.Host.(step.Rewinder)
	if can {
		rewinder.Rewind()
	}
	return can || !w.staged
}
