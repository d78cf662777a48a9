package interchange

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/wftui/wftui/core/fault"
)

// A queue holds at most so many jobs, and so many bytes of their input. A larger job runs alone.
const (
	queuedJobs  = 64
	queuedBytes = 8 << 20
)

// queue runs jobs on all cores, and keeps their results in the order of the jobs.
type queue[Result any] struct {
	ctx              context.Context
	room             *semaphore.Weighted
	waiting, ordered chan *job[Result]
}

type job[Result any] struct {
	bytes  int64
	work   func() (Result, error)
	result Result
	done   chan struct{}
}

// inOrder has produce add jobs to a queue, while consume takes their results. The first error ends all.
func inOrder[Result any](ctx context.Context, produce func(*queue[Result]) error, consume func(Result) error) error {
	group, ctx := errgroup.WithContext(ctx)
	q := &queue[Result]{
		ctx: ctx, room: semaphore.NewWeighted(queuedBytes),
		waiting: make(chan *job[Result], queuedJobs), ordered: make(chan *job[Result], queuedJobs),
	}
	group.Go(guarded(func() error {
		defer close(q.ordered)
		defer close(q.waiting)
		return produce(q)
	}))
	for range min(runtime.NumCPU(), runtime.GOMAXPROCS(0)) { // a server keeps one processor spare, for people's requests
		group.Go(guarded(q.work))
	}
	group.Go(guarded(func() error { return q.deliver(consume) }))
	err := group.Wait()
	if cause, ok := errors.AsType[*panicked](err); ok {
		panic(cause)
	}
	return err
}

// panicked carries a panic to the goroutine of the request, which contains and logs it.
type panicked struct {
	cause any
	stack []byte
}

func (p *panicked) Error() string { return fmt.Sprintf("%v\n%s", p.cause, p.stack) }

func guarded(run func() error) func() error {
	return func() (err error) {
		defer func() {
			switch cause := recover().(type) {
			case nil:
			case fault.Unwind:
				err = cause.Err
			default:
				err = &panicked{cause, debug.Stack()}
			}
		}()
		return run()
	}
}

// add waits until there is room for a job that reads so many bytes.
func (q *queue[Result]) add(bytes int64, work func() (Result, error)) error {
	j := &job[Result]{bytes: min(bytes, queuedBytes), work: work, done: make(chan struct{})}
	if err := q.room.Acquire(q.ctx, j.bytes); err != nil {
		return err
	}
	for _, jobs := range []chan *job[Result]{q.ordered, q.waiting} {
		select {
		case jobs <- j:
		case <-q.ctx.Done():
			return q.ctx.Err()
		}
	}
	return nil
}

func (q *queue[Result]) work() (err error) {
	for j := range q.waiting {
		if err := q.ctx.Err(); err != nil {
			return err
		}
		if j.result, err = j.work(); err != nil {
			return err
		}
		close(j.done)
	}
	return nil
}

func (q *queue[Result]) deliver(consume func(Result) error) error {
	for j := range q.ordered {
		select {
		case <-j.done:
		case <-q.ctx.Done():
			return q.ctx.Err()
		}
		if err := consume(j.result); err != nil {
			return err
		}
		q.room.Release(j.bytes)
	}
	return nil
}
