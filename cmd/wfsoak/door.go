package main

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
)

const pollInterval = 5 * time.Millisecond

// door is the loads' api.Client. Like any careful client, it repeats a request that got no answer,
// under the same id, until some server gives one.
type door struct {
	server      atomic.Pointer[api.Client]
	unaidedJobs atomic.Int64 // that a kill has cut short, and a server has finished
	// aim asks for a kill soon, during a job so rare and short that chance would hardly hit it.
	aim chan struct{}

	mu  sync.Mutex
	cut map[string]int // how often a kill has cut each kind of write short
}

func (d *door) open(server api.Client) { d.server.Store(&server) }
func (d *door) shut()                  { d.server.Store(nil) }

func (d *door) Do(ctx context.Context, request api.Request) error {
	if request.Op.Has(api.Writes) && request.ID == "" {
		request.ID = rand.Text()
	}
	upload, _ := request.Upload.(*bytes.Reader)
	download, _ := request.Download.(*bytes.Buffer)
	return until(ctx, func() (bool, error) {
		server := d.server.Load()
		if server == nil {
			return false, nil
		}
		if upload != nil {
			request.Upload = io.NewSectionReader(upload, 0, upload.Size())
		}
		if download != nil {
			download.Reset()
		}
		if err := d.send(ctx, *server, request); fault.CodeOf(err) != fault.Unavailable {
			return true, err
		}
		return false, nil
	})
}

func (d *door) send(ctx context.Context, server api.Client, request api.Request) error {
	if request.Op == api.UndoRun.Spec || request.Op == api.RestoreContent.Spec || request.Op == api.MoveNode.Spec {
		select {
		case d.aim <- struct{}{}:
		default: // no kill is waiting for its time
		}
	}
	err := server.Do(ctx, request)
	if fault.CodeOf(err) == fault.Unavailable && request.Op.Has(api.Writes) {
		d.mu.Lock()
		defer d.mu.Unlock()
		d.cut[request.Op.Name]++
	}
	return err
}

// unaided returns a client for one job that a server has to finish by itself. If a kill cuts the request short
// after the job has begun, it is repeated, for its answer, only once the job has finished.
func (d *door) unaided(begun, finished func() (bool, error)) api.Client {
	return api.ClientFunc(func(ctx context.Context, request api.Request) error {
		request.ID = rand.Text()
		var answer error
		err := until(ctx, func() (bool, error) {
			server := d.server.Load()
			if server == nil {
				return false, nil
			}
			answer = d.send(ctx, *server, request)
			if fault.CodeOf(answer) != fault.Unavailable {
				return true, nil
			}
			return begun()
		})
		if err != nil || fault.CodeOf(answer) != fault.Unavailable {
			return cmp.Or(err, answer)
		}
		if err := until(ctx, finished); err != nil {
			return fmt.Errorf("%s was cut short, and has not finished by itself: %w", request.Op.Name, err)
		}
		d.unaidedJobs.Add(1)
		return d.Do(ctx, request)
	})
}

// until asks again until something is done, or fails.
func until(ctx context.Context, done func() (bool, error)) error {
	for {
		if done, err := done(); done || err != nil {
			return err
		}
		if err := pause(ctx, pollInterval); err != nil {
			return err
		}
	}
}
