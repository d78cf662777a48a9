package script

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"time"
)

// These measure processes, not workflows, and so run on real time.
const (
	growthInterval = 30 * time.Millisecond
	slowCall       = 5 * time.Millisecond
	spareLife      = time.Minute
)

// quickPerSlow tells slow calls from a busy machine, on which a few of any calls seem slow.
const quickPerSlow = 10

// pool gives each call a process to itself. Quick calls share one process for each core. While calls
// are slow, as when they wait for a network, it grows until none has to wait, or its memory is used up.
type pool struct {
	start   func() (*process, error)
	backlog chan struct{} // wakes resize
	budget  *budget       // used by resize alone

	mu      sync.Mutex
	idle    []*process      // the latest last, since that one is warm
	waiting []chan *process // the oldest first
	size    int
	// The calls that have ended while grow watched.
	quick, slow int
}

func newPool(first *process, start func() (*process, error)) *pool {
	p := &pool{start: start, budget: newBudget(), backlog: make(chan struct{}, 1), idle: []*process{first}, size: 1}
	go p.resize()
	return p
}

// use runs talk with a process. If ctx ends meanwhile, that process alone is killed.
func (p *pool) use(ctx context.Context, talk func(*process) error) error {
	next := p.take()
	var script *process
	select {
	case script = <-next:
	case <-ctx.Done():
		go func() { p.give(<-next) }()
		return ctx.Err()
	}
	spare := context.AfterFunc(ctx, script.kill)
	began := time.Now()
	err := talk(script)
	took := time.Since(began)
	if !spare() {
		script.unfit, err = true, ctx.Err()
	}
	if errors.As(err, new(endedError)) {
		exit(err)
	}
	p.mu.Lock()
	if took < slowCall {
		p.quick++
	} else {
		p.slow++
	}
	p.mu.Unlock()
	p.give(script)
	return err
}

func (p *pool) take() <-chan *process {
	next := make(chan *process, 1)
	p.mu.Lock()
	defer p.mu.Unlock()
	if last := len(p.idle) - 1; last >= 0 {
		next <- p.idle[last]
		p.idle = p.idle[:last]
		return next
	}
	p.waiting = append(p.waiting, next)
	select {
	case p.backlog <- struct{}{}:
	default:
	}
	return next
}

func (p *pool) give(script *process) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case script.unfit:
		p.size--
		go script.stop()
	case len(p.waiting) > 0:
		p.waiting[0] <- script
		p.waiting = p.waiting[1:]
	default:
		p.idle = append(p.idle, script)
	}
}

func (p *pool) resize() {
	for {
		select {
		case <-p.backlog:
			for p.grow() {
			}
		case <-time.After(spareLife):
			p.shrink()
		}
	}
}

// grow watches the calls for a moment, adds the processes that would help, and reports whether any still wait.
func (p *pool) grow() (backlog bool) {
	p.mu.Lock()
	p.quick, p.slow = 0, 0
	p.mu.Unlock()
	time.Sleep(growthInterval)

	p.mu.Lock()
	waiting, size, wanted := len(p.waiting), p.size, runtime.NumCPU()-p.size
	if p.quick <= quickPerSlow*p.slow {
		wanted = max(p.size, 1) // doubles
	}
	p.mu.Unlock()
	wanted = min(wanted, waiting)
	if wanted > 0 {
		wanted = min(wanted, p.budget.room(size))
	}
	var starting sync.WaitGroup
	for range wanted {
		starting.Go(p.add)
	}
	starting.Wait()
	return waiting > 0
}

func (p *pool) add() {
	script, err := p.start()
	if err != nil {
		exit(fmt.Errorf("a further process would not start: %w", err))
	}
	p.mu.Lock()
	p.size++
	p.mu.Unlock()
	p.give(script)
}

func (p *pool) shrink() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for len(p.idle) > 1 {
		go p.idle[0].stop()
		p.idle, p.size = p.idle[1:], p.size-1
	}
}
