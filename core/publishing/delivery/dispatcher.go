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
	remoteDeliveries = storage.NewTable("remote delivery", remoteKey).ShortLived()
	dueRemotely      = scheduler.DeclareLanes(remoteDeliveries, "deliveries",
		func(d *live.Delivery) string { return d.Target },
		func(d *live.Delivery) time.Time { return d.Due }).
		Retrying(func(d *live.Delivery) string { return d.Problem })
)

func remoteKey(d *live.Delivery) string { return storage.Fields(d.Target) + d.Path }

// Dispatcher delivers to every target.
type Dispatcher struct {
	local   *scheduler.Processor[live.Delivery]
	remotes []*remote
}

type remote struct {
	*scheduler.Processor[live.Delivery]
	name      string
	waitLimit scheduler.WaitLimit
	near      bool // it is this server's own folder, which is always waited for
	slow      bool // see SlowTarget
	scheduled atomic.Bool
}

// Schedule implements scheduler.Worker.
func (r *remote) Schedule() {
	r.scheduled.Store(true)
	r.Processor.Schedule()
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
func Run(env scheduler.Env, targets Targets) *Dispatcher {
	d, lanes := new(Dispatcher), map[string]Target{}
	maps.Copy(lanes, targets.Remote)
	first := publisher{Env: env, form: targets.Form, warned: new(time.Time), target: targets.Folder, queue: live.Deliveries, byRank: live.DeliveriesByRank, key: func(d *live.Delivery) string { return d.Path }}
	if targets.Server != "" {
		first.target, lanes[folderLane(targets.Server)] = nil, targets.Folder
	}
	first.onward = slices.Sorted(maps.Keys(lanes))
	d.local = live.DueDeliveries.Run(env, first.deliverAll)
	for _, name := range first.onward {
		next := publisher{Env: env, form: targets.Form, warned: new(time.Time), target: lanes[name], queue: remoteDeliveries, byRank: remoteByRank, key: remoteKey}
		runner := dueRemotely.Lane(name).Run(env, next.deliverAll)
		lane := &remote{Processor: runner, name: name, near: name == folderLane(targets.Server)}
		if target, isSlow := lanes[name].(SlowTarget); isSlow {
			lane.slow, lane.waitLimit.Longest = true, target.Patience()
		}
		d.remotes = append(d.remotes, lane)
	}
	return d
}

// Workers returns a worker for each target. The caller closes them.
func (d *Dispatcher) Workers() []scheduler.Worker {
	workers := []scheduler.Worker{d.local}
	for _, r := range d.remotes {
		workers = append(workers, r)
	}
	return workers
}

// Rush has a path delivered now, and then calls done. It does not block.
func (d *Dispatcher) Rush(path string, priority storage.Priority, done func()) {
	if len(d.remotes) == 0 {
		d.local.Rush(path, priority, done)
		return
	}
	d.local.Rush(path, priority, func() {
		var left atomic.Int64
		left.Store(int64(len(d.remotes)))
		for _, r := range d.remotes {
			r.rush(path, priority, func() {
				if left.Add(-1) == 0 {
					done()
				}
			})
		}
	})
}

func (r *remote) rush(path string, priority storage.Priority, release func()) {
	waitsToEnd := r.near || r.slow && !r.scheduled.Load()
	if !waitsToEnd {
		release = r.waitLimit.Wrap(r.Clock, release)
	}
	r.Rush(remoteKey(&live.Delivery{Target: r.name, Path: path}), priority, release)
}
