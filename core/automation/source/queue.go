package source

import (
	"context"
	"slices"
	"time"

	"github.com/wftui/wftui/core/internal/scheduler"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/storage"
)

//go:generate go tool msgp -io=false -tests=false -unexported
//msgp:vartuple batch request
//msgp:ignore Started
//msgp:newtime
//msgp:timezone utc

// request is a workflow that a sync has yet to start.
type request struct {
	Path       string
	IsDeletion bool
	By         flow.Person
	Comment    string
}

// batch is as many requests as one short commit can start. A sync queues all its batches together with
// its content, so that no crash leaves a change without its review.
type batch struct {
	Source   string
	Number   uint64
	Models   Models
	Requests []request
	Due      time.Time // for a server to take over, if the sync has died
}

const (
	batchSize                      = 64
	takeOverAfter                  = time.Minute
	batchNumbers  storage.Sequence = "source batch"
)

var (
	batches    = storage.NewTable("source batch", (*batch).key)
	dueBatches = scheduler.Declare(batches, "reviews from sources", func(b *batch) time.Time { return b.Due })
)

func (b *batch) key() string { return storage.Fields(b.Source) + storage.Ascending(b.Number) }

func queueRequests(c *engine.Change, s *Source, requests []request, publisher *flow.Person) {
	for some := range slices.Chunk(requests, batchSize) {
		queued := &batch{Source: s.Name, Number: batchNumbers.Next(c.Tx), Models: s.Models, Requests: slices.Clone(some), Due: c.Now.Add(takeOverAfter)}
		if publisher != nil {
			queued.Models = Unreviewed
			for i := range queued.Requests {
				queued.Requests[i].By = *publisher
			}
		}
		batches.Put(c.Tx, queued)
	}
}

// Started says what has become of a source's requests.
type Started struct {
	Instances []uint64
	Joined    int // changes that belong to a review which was open already
}

// StartRequests starts all that a source has queued, as part of some work.
func StartRequests(e *engine.Engine, work *engine.WorkGroup, name string) (all Started, _ error) {
	var keys []string
	err := e.DB.View(func(r storage.Reader) error {
		for key := range batches.Scan(r, storage.Range{Prefix: storage.Fields(name)}) {
			keys = append(keys, key)
		}
		return nil
	})
	for i := 0; err == nil && i < len(keys); i++ {
		var started Started
		err = e.DoBehind(work, func(c *engine.Change) (err error) {
			started, err = startBatch(e, c, keys[i])
			return err
		})
		all.Instances, all.Joined = append(all.Instances, started.Instances...), all.Joined+started.Joined
	}
	return all, err
}

func startBatch(e *engine.Engine, c *engine.Change, key string) (Started, error) {
	queued := batches.Get(c.Tx, key)
	if queued == nil {
		return Started{}, nil
	}
	batches.Delete(c.Tx, key)
	s := starter{engine: e, change: c, batch: queued}
	for _, asked := range queued.Requests {
		start := s.requestChange
		if asked.IsDeletion {
			start = s.requestDeletion
		}
		if err := start(asked); err != nil {
			return Started{}, err
		}
	}
	return s.Started, nil
}

// RunLeftovers returns the worker that starts the requests of syncs that have died.
func RunLeftovers(e *engine.Engine) scheduler.Worker {
	return dueBatches.Run(e.Env, func(ctx context.Context, due []*batch) (err error) {
		for i := 0; err == nil && ctx.Err() == nil && i < len(due); i++ {
			err = e.DoBehind(e.Unattended, func(c *engine.Change) error {
				_, err := startBatch(e, c, due[i].key())
				return err
			})
		}
		return err
	})
}
