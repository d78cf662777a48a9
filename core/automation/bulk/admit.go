package bulk

import (
	"iter"
	"log/slog"

	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/core/workflow/catalog"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/flow"
)

// room returns how many more payloads may begin now.
func (r *Run) room() int {
	if r.State != Running {
		return 0
	}
	room := min(r.InFlight-r.Active, r.Pending())
	if r.Trial > 0 {
		room = min(room, r.Trial-(r.Total-r.Pending()))
	}
	return max(room, 0)
}

// admit begins up to limit pending payloads, in order, and returns them.
func (l ledger) admit(models *catalog.Catalog, limit int) (begun []Item, err error) {
	const chunksAtOnce = 512 // a retry may find its few payloads far apart
	const tasksAtOnce = 32   // a task opens in this commit, which has to read its page for that
	run := l.current()
	limit = min(limit, run.room())
	if limit == 0 {
		return nil, nil
	}
	version, err := models.Version(l.Tx, run.Model, run.Version)
	if fault.CodeOf(err) == fault.NotFound {
		return nil, Stop(l.Change, run, err.Error())
	} else if err != nil {
		return nil, err
	}
	if steps := version.All(); len(steps) > 0 && steps[0].IsTask() {
		limit = min(limit, tasksAtOnce)
	}
	cursor := run.Cursor
	for ; cursor < run.Cursor+chunksAtOnce && cursor*chunkSize < run.Total; cursor++ {
		chunk := l.chunk(cursor * chunkSize)
		if !chunk.has(Pending) {
			continue
		}
		for item := range chunk.items(l.Tx) {
			if item.Status == Pending && len(begun) < limit {
				begun = append(begun, item)
			}
		}
		if len(begun) == limit {
			break
		}
	}
	repository.Prefetch(l.Tx, documentsOf(begun))
	if fitting := l.fitting(run, begun); fitting < len(begun) {
		begun, cursor = begun[:fitting], begun[fitting].Number/chunkSize
	}
	if len(begun) == 0 && cursor == run.Cursor {
		return nil, nil
	}
	l.edit(func(run *Run) {
		run.Cursor = cursor
		if run.Trial > 0 && run.Total-run.Pending()+len(begun) >= run.Trial && len(begun) < run.Pending() {
			run.State, run.Reason = Stopped, "its trial covers "+text.Count(run.Trial, "payload")
		}
	})
	if run.Runner == Engine {
		l.Expect(documentsOf(begun))
	}
	for i := 0; err == nil && i < len(begun); i++ {
		err = l.begin(run, version, begun[i])
	}
	return begun, err
}

func documentsOf(items []Item) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, item := range items {
			if document, _ := content.Split(item.Payload); !yield(document) {
				return
			}
		}
	}
}

func (r *Run) origin(item Item) flow.Instance {
	return flow.Instance{
		Payload: item.Payload, Initiator: r.Initiator, Background: true, NoLaunchers: r.NoLaunchers, Override: r.Override,
		Run: r.ID, Item: item.Number, Confined: r.Confined,
	}
}

// variables returns the run's, with a payload's own over them.
func (r *Run) variables(item Item) data.Map {
	if item.Variables == nil {
		return r.Variables
	}
	return r.Variables.With(item.Variables)
}

// begin takes an instance that failed up where it was, and otherwise starts one.
func (l ledger) begin(run *Run, version *catalog.Version, item Item) error {
	if run.Runner != Engine {
		l.move(item.Number, Active)
		return nil
	}
	err := l.Tx.Try(func() (err error) {
		defer fault.Recover(slog.Default(), "the start of a payload", &err)
		if item.Instance != 0 {
			if earlier := engine.Get(l.Tx, item.Instance); earlier != nil && earlier.Live() {
				return l.takeUp(earlier)
			}
		}
		_, err = l.Start(version, run.origin(item), flow.Start{Variables: run.variables(item)})
		return err
	})
	if err == nil || isOutage(err) {
		return err
	}
	l.fail(item.Number, item.Payload, Failure{Message: err.Error()}, false)
	return nil
}

func (l ledger) takeUp(instance *flow.Instance) error {
	if instance.State != flow.Running {
		return fault.Conflict.New("its instance is %s", instance.State)
	}
	l.move(instance.Item, Active)
	return l.RetryLineage(instance.ID, flow.Retry{By: l.current().Initiator})
}
