package reclaim

import (
	"context"
	"time"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/site/search"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/storage"
)

//go:generate go tool msgp -io=false -tests=false -unexported
//msgp:vartuple erasedBinary
//msgp:ignore Erasure
//msgp:newtime
//msgp:timezone utc

// erasedBinary was in an erased revision. If nothing else refers to it, it goes without the usual wait.
type erasedBinary struct {
	Hash string
	Time time.Time // of its deletion; bytes that were stored again after that have a new use
}

var erasedBinaries = storage.NewTable("erased binary", func(b *erasedBinary) string { return b.Hash })

// Erasure is what erasing a path would destroy.
type Erasure struct {
	Path      string
	Documents int

	deleted   int       // how many documents have been deleted from the path itself
	removedBy time.Time // when the last of them was
	logged    uint64    // the publishing log's newest row
}

// Survey looks through all that has been deleted from a path, or says why that cannot be erased.
func Survey(r storage.Reader, path string) (Erasure, error) {
	e := Erasure{Path: path}
	for _, info := range repository.Deleted(r, path) {
		e.deleted++
		if removal := repository.RemovalOf(r, info); removal != nil && removal.Time.After(e.removedBy) {
			e.removedBy = removal.Time
		}
		for k := range (repository.Known{Path: path, Info: info, Removed: true}).WithDescendants(r) {
			if address := live.AddressOf(r, k.Number()); address != "" {
				return e, stillLive(address)
			}
			e.Documents++
		}
	}
	switch {
	case e.deleted == 0 && repository.Exists(r, path):
		return e, fault.Conflict.New("%s is not deleted; only what has been deleted can be erased", path)
	case e.deleted == 0:
		return e, fault.NotFound.New("no page, asset or folder has been deleted from %s", path)
	}
	for _, instance := range engine.OnPayload(r, path, "") {
		if instance.Live() && instance.Remains != 0 {
			return e, fault.Conflict.New("instance %d still works on the deleted %s; let it end, or terminate it", instance.ID, instance.Payload)
		}
	}
	for _, row := range live.Log(r, "/", nil, "") {
		e.logged = row.Number
		break
	}
	return e, nil
}

func stillLive(address string) error {
	return fault.Conflict.New("%s is still published; withdraw it first, with a model such as unpublish_example", address)
}

// Begin puts the documents beyond reach. The next Round removes them for good.
func (e Erasure) Begin(tx *storage.Tx) error {
	if len(repository.Deleted(tx, e.Path)) != e.deleted {
		return fault.Conflict.New("%s has been deleted or restored meanwhile; try again", e.Path)
	}
	for _, row := range live.Log(tx, "/", nil, "") { // a rollback may have made some of it live again
		if row.Number <= e.logged {
			break
		}
		document := row.Ref.Document
		last, _ := repository.LastPath(tx, document)
		if last != "" && content.Within(last, e.Path) && repository.PathOf(tx, document) == "" && live.AddressOf(tx, document) != "" {
			return stillLive(row.Path)
		}
	}
	next := stateOf(tx)
	next.Erasing = true
	if e.removedBy.After(next.RemovedBy) {
		next.RemovedBy = e.removedBy
	}
	states.Put(tx, &next)
	return repository.Erase(tx, e.Path)
}

// finishErasure removes erased documents from history, from the search index and from the store's files.
func (c *Reclaimer) finishErasure(ctx context.Context) error {
	for again := true; again; {
		if err := c.deleteErased(ctx); err != nil {
			return err
		}
		if err := c.reindex(ctx); err != nil {
			return err
		}
		if err := c.DB.Scrub(); err != nil {
			return err
		}
		err := c.DB.UpdateAt(ctx, storage.Background, func(tx *storage.Tx) error {
			next := stateOf(tx)
			again = repository.IsErasing(tx) // somebody has erased more meanwhile
			next.Erasing, next.Checked = again, time.Time{}
			states.Put(tx, &next)
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *Reclaimer) deleteErased(ctx context.Context) (err error) {
	for more := true; more && err == nil; {
		err = c.DB.UpdateAt(ctx, storage.Background, func(tx *storage.Tx) error {
			tx.UseReserve()
			more = repository.EraseSome(tx, func(v *history.Revision) { noteBinaries(tx, v) })
			return nil
		})
	}
	return err
}

func noteBinaries(tx *storage.Tx, v *history.Revision) {
	if !v.Body.HasBinaries || v.Verify(tx) != nil { // a damaged revision can be erased too
		return
	}
	removedBy := stateOf(tx).RemovedBy.Add(time.Millisecond) // a revision's time is rounded down
	for _, node := range v.Root(tx).Walk(v.Path) {
		for _, value := range node.Props {
			if binary, isBinary := value.Binary(); isBinary {
				erasedBinaries.Put(tx, &erasedBinary{Hash: binary.Hash, Time: removedBy})
			}
		}
	}
}

// reindex keeps the keeper from merging old segments into new ones meanwhile.
func (c *Reclaimer) reindex(ctx context.Context) error {
	defer c.keeper.Pause()()
	if err := repository.Reindex(ctx, c.DB); err != nil {
		return err
	}
	return search.Sweep(ctx, c.DB)
}
