package delivery

import (
	"maps"
	"slices"
	"sync/atomic"
	"time"

	"github.com/wftui/wftui/core/internal/scheduler"
	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/publishing/public"
	"github.com/wftui/wftui/storage"
)

// A change goes to the local target first. Whatever comes of that, it is then queued for each
// remote one, in a lane of its own.
var (
	remoteDeliveries = storage.NewTable("remote delivery", remoteKey)
	dueRemotely      = scheduler.DeclareLanes(remoteDeliveries, "deliveries",
		func(d *live.Delivery) string { return d.Target },
		func(d *live.Delivery) time.Time { return d.Due }).
		Retrying(func(d *live.Delivery) string { return d.Problem })
)

func remoteKey(d *live.Delivery) string { return storage.Fields(d.Target) + d.Path }

// Outbox delivers to every target.
type Outbox struct {
	local   *scheduler.Runner[live.Delivery]
	remotes []*remote
}

type remote struct {
	*scheduler.Runner[live.Delivery]
	name     string
	patience scheduler.Patience
	near     bool // it is this server's own folder, which is always waited for
}

// Targets are where a workspace publishes.
type Targets struct {
	Form   public.Form
	Folder Target
	Remote map[string]Target // by name
	// Server names this workspace among those that share the store, or is "". Each has its own folder.
	Server string
}

// Run starts delivering.
func Run(setting scheduler.Setting, targets Targets) *Outbox {
	o, lanes := new(Outbox), map[string]Target{}
	maps.Copy(lanes, targets.Remote)
	first := publisher{Setting: setting, form: targets.Form, warned: new(time.Time), target: targets.Folder, queue: live.Deliveries, key: func(d *live.Delivery) string { return d.Path }}
	if targets.Server != "" {
		first.target, lanes[folderLane(targets.Server)] = nil, targets.Folder
	}
	first.onward = slices.Sorted(maps.Keys(lanes))
	o.local = live.DueDeliveries.Run(setting, first.deliverAll)
	for _, name := range first.onward {
		next := publisher{Setting: setting, form: targets.Form, warned: new(time.Time), target: lanes[name], queue: remoteDeliveries, key: remoteKey}
		runner := dueRemotely.Lane(name).Run(setting, next.deliverAll)
		o.remotes = append(o.remotes, &remote{Runner: runner, name: name, near: name == folderLane(targets.Server)})
	}
	return o
}

// Workers returns a worker for each target. The caller closes them.
func (o *Outbox) Workers() []scheduler.Worker {
	workers := []scheduler.Worker{o.local}
	for _, r := range o.remotes {
		workers = append(workers, r)
	}
	return workers
}

// Rush has a path delivered now, and then calls done. It does not block.
func (o *Outbox) Rush(path string, priority storage.Priority, done func()) {
	if len(o.remotes) == 0 {
		o.local.Rush(path, priority, done)
		return
	}
	o.local.Rush(path, priority, func() {
		var left atomic.Int64
		left.Store(int64(len(o.remotes)))
		for _, r := range o.remotes {
			r.rush(path, priority, func() {
				if left.Add(-1) == 0 {
					done()
				}
			})
		}
	})
}

func (r *remote) rush(path string, priority storage.Priority, release func()) {
	if !r.near {
		release = r.patience.Limit(r.Clock, release)
	}
	r.Rush(remoteKey(&live.Delivery{Target: r.name, Path: path}), priority, release)
}
