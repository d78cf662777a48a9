package delivery

import (
	"cmp"
	"context"
	"log/slog"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/publishing/public"
)

// Target is where published content goes.
type Target interface {
	// Apply makes some changes, and returns an error or nil for each. Once it has returned, those that
	// succeeded are durable. It is safe to repeat, and is not called concurrently.
	Apply(ctx context.Context, changes []Change) []error
}

// SlowTarget is a Target that needs several round trips for any change, and gives up by itself on a host
// that hangs. A lone command waits for it to finish, since nobody else would do that work or tell of its failure.
type SlowTarget interface {
	Target
	// Patience is how long a request waits for it where a server goes on with the work.
	Patience() time.Duration
}

// Change makes a target match what is published at one path. Its removals come before its files.
type Change struct {
	Path string
	// RemoveDocument removes the path's JSON, and with it the bytes that the JSON describes.
	RemoveDocument bool
	RemoveFiles    []string // of a Markdown site
	Files          []public.File
	// IsDocument says that Files end in the path's JSON, and replace all the bytes that it had.
	IsDocument bool
}

// forEach takes the changes that have not failed yet through one stage, a limited number at once.
func forEach(failures []error, atOnce int, stage func(i int) error) {
	contained := func(i int) (err error) {
		defer fault.Recover(slog.Default(), "a delivery", &err)
		return stage(i)
	}
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(atOnce, len(failures)) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < len(failures); i = int(next.Add(1)) - 1 {
				if failures[i] == nil {
					failures[i] = contained(i)
				}
				// Go would let these workers keep every processor for 10 ms at a time, and a person's request
				// would wait that long at each of its hand-overs.
				runtime.Gosched()
			}
		})
	}
	workers.Wait()
}

// failAll gives an error, unless it is nil, to the changes that have none yet.
func failAll(failures []error, err error) {
	for i := range failures {
		failures[i] = cmp.Or(failures[i], err)
	}
}
