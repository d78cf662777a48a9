package host

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/core/workflow/plugin"
	"github.com/wftui/wftui/plugins/inprocess"
)

// How restarts back off. The first failures in a row are free, since one bad payload is tried a few
// times. After a crash, calls wait out the pause. After a failed start they fail at once, so that
// pause can be much longer.
const (
	freeCrashes       = 3
	firstPause        = 250 * time.Millisecond
	longestCrashPause = 2 * time.Second
	longestStartPause = 30 * time.Second
)

// supervisor keeps one release of a plugin running for as long as it is wanted.
type supervisor struct {
	host       *Host
	program    program
	handlers   []*handler
	journal    journal
	quarantine quarantine
	recorder   *recorder // nil for a candidate

	mu       sync.Mutex
	shared   *process      // takes the calls; nil until one comes
	starting chan struct{} // closes when the start under way has ended
	retired  bool
	started  bool // in this process of wftui
	restarts int
	failures int   // crashes and failed starts since a call last got through
	problem  error // the latest of them, which may be from an earlier process of wftui
	refusing bool  // that was a failed start
	retryAt  time.Time
}

func newSupervisor(h *Host, p program) *supervisor {
	s := &supervisor{host: h, program: p, journal: journal{clock: h.config.Clock}}
	s.quarantine = quarantine{
		lanes: make(chan struct{}, quarantineLanes),
		start: func(ctx context.Context) (*process, error) { return h.start(ctx, p, &s.journal) },
	}
	for i, part := range p.Parts {
		part.Plugin, part.Version = p.Name, p.Version
		s.handlers = append(s.handlers, &handler{supervisor: s, info: h.config.Settings[p.Name].limit(part)})
		if p.local != nil {
			s.handlers[i].local = inprocess.Handler(p.local[i])
		}
	}
	return s
}

// acquire returns the shared process, started if need be. Release it after the call.
func (s *supervisor) acquire(ctx context.Context) (*process, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for waited := false; ; waited = true {
		if s.shared != nil && !s.shared.broken() {
			s.shared.calls++
			return s.shared, nil
		}
		s.noteEnd(s.shared)
		if s.refusing && (waited || s.pause() > 0) {
			return nil, s.refusal()
		}
		if s.starting == nil {
			s.starting = make(chan struct{})
			go s.restart(s.pause())
		}
		starting := s.starting
		s.mu.Unlock()
		select {
		case <-starting:
		case <-ctx.Done():
		}
		s.mu.Lock()
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
	}
}

func (s *supervisor) pause() time.Duration { return s.host.config.Clock.Until(s.retryAt) }

func (s *supervisor) refusal() error {
	return fmt.Errorf("the plugin %s would not start (%s in a row; next try in %s): %w",
		s.program.Name, text.Count(s.failures, "failure"), max(0, s.pause()).Round(time.Millisecond), s.problem)
}

// restart runs apart from the calls that wait for it, so that none of them can cancel it for the rest.
func (s *supervisor) restart(pause time.Duration) {
	if pause > 0 {
		s.host.config.Clock.Sleep(pause)
	}
	started, err := s.host.start(context.Background(), s.program, &s.journal)
	s.mu.Lock()
	defer s.mu.Unlock()
	close(s.starting)
	s.shared, s.starting, s.refusing = started, nil, err != nil
	if s.started {
		s.restarts++
	}
	s.started = true
	if err != nil {
		s.fail(err, s.failures, longestStartPause)
		return
	}
	s.journal.add(fmt.Sprintf("wftui: started %s %s as process %d", s.program.Name, s.program.Version, started.cmd.Process.Pid))
	go func() {
		<-started.client.Broken()
		started.stop()
		s.mu.Lock()
		defer s.mu.Unlock()
		s.noteEnd(started)
	}()
}

// noteEnd counts the end of the shared process as a crash, unless that was already done or asked for.
func (s *supervisor) noteEnd(ended *process) {
	if ended == nil || ended != s.shared {
		return
	}
	s.shared = nil
	if s.host.processes.isClosed() {
		return
	}
	how := "crashed"
	if reason := ended.killedFor.Load(); reason != nil {
		how = "was " + *reason
	}
	s.fail(fmt.Errorf("process %d %s", ended.cmd.Process.Pid, how), s.failures-freeCrashes, longestCrashPause)
}

func (s *supervisor) fail(problem error, doublings int, longestPause time.Duration) {
	var pause time.Duration
	next := "the next call starts it again"
	if doublings >= 0 {
		pause = min(firstPause<<min(doublings, 10), longestPause)
		next = "the next start waits " + pause.String()
	}
	s.failures, s.problem, s.retryAt = s.failures+1, problem, s.host.config.Clock.Now().Add(pause)
	s.journal.add(fmt.Sprintf("wftui: %s; %s in a row; %s", summary(problem), text.Count(s.failures, "failure"), next))
	s.host.config.Logger.Warn("plugin failed", "plugin", s.program.Name, "error", problem, "failures", s.failures, "pause", pause)
}

// forgive lets the next call start the plugin at once.
func (s *supervisor) forgive() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.failures, s.problem, s.refusing, s.retryAt = 0, nil, false, time.Time{}
	s.recorder.changed()
}

// release ends a call's use of a process, which is replaced if it is stuck.
func (s *supervisor) release(p *process, stuck bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	p.calls--
	switch {
	case p != s.shared:
	case stuck:
		s.shared = nil
		s.journal.add(fmt.Sprintf("wftui: process %d is stuck, and stops when its other calls have ended", p.cmd.Process.Pid))
	case !p.broken():
		s.failures, s.problem = 0, nil
	}
	s.stopIfUnwanted(p)
}

// retire stops the process once its calls have ended. A caller that looked up a handler just before
// is still served.
func (s *supervisor) retire() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.retired = true; s.shared != nil {
		s.stopIfUnwanted(s.shared)
	}
}

func (s *supervisor) stopIfUnwanted(p *process) {
	if p.calls > 0 || p == s.shared && !s.retired {
		return
	}
	if p == s.shared {
		s.shared = nil
	}
	go p.stop()
}

func (s *supervisor) status() plugin.Status {
	p := s.program
	status := plugin.Status{
		Name: p.Name, Version: p.Version, Checksum: p.Checksum, Installed: p.Installed, Bundled: p.local != nil,
		Script: p.Script, MemoryLimit: s.host.config.Settings[p.Name].memoryLimit(p), Health: plugin.Idle, Log: s.journal.recent(),
	}
	for _, handler := range s.handlers {
		status.Parts = append(status.Parts, handler.status())
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	status.Restarts = s.restarts
	switch {
	case s.problem != nil:
		status.Health, status.Problem = plugin.Failing, s.problem.Error()
	case s.shared != nil:
		status.Health = plugin.Running
	}
	if s.pause() > 0 {
		status.RetryAt = s.retryAt
	}
	return status
}
