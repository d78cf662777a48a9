// Package worker runs jobs that cannot be interrupted or trusted, such as users' scripts, in child
// processes of the same binary. A child that uses too much time or memory ends, and only its job fails.
package worker

import (
	"errors"
	"fmt"
	"runtime"
	"time"
)

// Limits on one job.
const (
	MaxCPUTime = 500 * time.Millisecond
	MaxMemory  = 256 << 20

	// maxWait is for a child that is frozen, and so cannot enforce its own limits.
	maxWait = 30 * time.Second
)

// The errors of a job that went past a limit.
var (
	ErrTime   = fmt.Errorf("it ran for more than %v", MaxCPUTime)
	ErrMemory = fmt.Errorf("it needed more than %d MiB of memory", MaxMemory>>20)
)

// IsOverrun reports whether a job failed through its own fault, so that it would fail again.
func IsOverrun(err error) bool { return errors.Is(err, ErrTime) || errors.Is(err, ErrMemory) }

// Lookup gets a job the data that it turns out to need. The caller of Run answers it.
type Lookup func(key string) string

// Pool starts children when they are first needed and reuses them. They end with their parent.
// Requests and replies travel by encoding/gob. A Pool is safe for concurrent use.
type Pool[Request, Reply any] struct {
	name  string
	slots chan struct{} // one is held for each job under way
	idle  chan *child
}

// NewPool returns a pool whose children run under a name. Its owner must call ServeIfChild.
func NewPool[Request, Reply any](name string) *Pool[Request, Reply] {
	size := min(max(runtime.GOMAXPROCS(0), 2), 4)
	return &Pool[Request, Reply]{name: name, slots: make(chan struct{}, size), idle: make(chan *child, size)}
}

// Size is how many jobs run at once.
func (p *Pool[Request, Reply]) Size() int { return cap(p.slots) }

// Run has a child do one job, after those that were waiting already.
func (p *Pool[Request, Reply]) Run(request Request, lookup Lookup) (Reply, error) {
	p.slots <- struct{}{}
	defer func() { <-p.slots }()
	select {
	case c := <-p.idle:
		reply, err := p.runOn(c, request, lookup)
		if err == nil || IsOverrun(err) {
			return reply, err
		}
		// The child may have been killed while it was idle, so a new one gets the job.
	default:
	}
	c, err := startChild(p.name)
	if err != nil {
		return *new(Reply), fmt.Errorf("the process %s could not start: %w", p.name, err)
	}
	return p.runOn(c, request, lookup)
}

// message is what a child sends during a job: any number of lookups, and then the reply.
type message[Reply any] struct {
	Key   string
	Done  bool
	Reply Reply
}

func (p *Pool[Request, Reply]) runOn(c *child, request Request, lookup Lookup) (Reply, error) {
	reusable := false
	defer func() { // also if lookup panics
		if reusable {
			p.idle <- c
		} else {
			c.stop()
		}
	}()
	err := c.setDeadline()
	if err == nil {
		err = c.encoder.Encode(request)
	}
	for err == nil {
		var m message[Reply]
		if err = c.decoder.Decode(&m); err != nil {
			break
		}
		if m.Done {
			reusable = true
			return m.Reply, nil
		}
		err = c.encoder.Encode(lookup(m.Key))
	}
	return *new(Reply), c.explain(err)
}
