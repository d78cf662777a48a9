package service

import (
	"compress/gzip"
	"context"
	"encoding/json"
	"io"
	"path/filepath"
	"slices"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/storage"
)

// ArchiveDir is the folder of the workspace that keeps purged instances.
const ArchiveDir = "archive"

func (c *call) purgeInstances(request api.PurgeRequest) (api.PurgeResult, error) {
	age, err := text.ParseAge(request.OlderThan)
	if err != nil {
		return api.PurgeResult{}, err
	}
	ids, err := read(c, func(in *view) (ids []uint64, err error) {
		selected, err := in.selectInstances(request.Filter, []flow.State{flow.Completed, flow.Aborted})
		if err != nil {
			return nil, err
		}
		for _, instance := range selected.list("") {
			if in.now.Sub(instance.Ended) >= age && !servesLiveParent(in.r, instance) {
				ids = append(ids, instance.ID)
			}
		}
		return ids, nil
	})
	result := api.PurgeResult{Purged: len(ids)}
	if err != nil || request.DryRun {
		return result, err
	}
	if len(ids) > 0 {
		result.Reclaimed, err = c.reclaimAfter(func() (err error) {
			if result.Archive, err = c.purge(ids); err != nil {
				return err
			}
			return c.reached("giving back disk space", 0, 0)
		})
	}
	if err != nil {
		return result, err
	}
	return result, c.notePurge(result)
}

// servesLiveParent reports whether an instance is part of one that has not ended, whose approvals
// and history refer to it.
func servesLiveParent(r storage.Reader, instance *flow.Instance) bool {
	for instance.Parent != 0 {
		if instance = engine.Get(r, instance.Parent); instance == nil || instance.Live() {
			return instance != nil
		}
	}
	return false
}

// reclaimAfter gives back the disk space of what remove deletes, and says by how much the store shrank.
func (s *Service) reclaimAfter(remove func() error) (int64, error) {
	before, err := s.DB.Usage()
	if err == nil {
		err = remove()
	}
	if err == nil {
		err = s.DB.Reclaim()
	}
	if err != nil {
		return 0, err
	}
	after, err := s.DB.Usage()
	return max(0, before.OnDisk-after.OnDisk), err
}

// asSystem returns a call for what the service does of its own accord.
func (s *Service) asSystem(ctx context.Context, op *api.Spec) *call {
	return &call{
		Service: s, ctx: ctx, request: api.Request{Op: op}, work: s.engine.Unattended,
		user: &access.Identity{Name: access.WorkflowService, Admin: true}, by: flow.Person{User: access.WorkflowService},
	}
}

func (s *Service) purgeForRun(ctx context.Context, ids []uint64) (err error) {
	if len(ids) > 0 {
		_, err = s.asSystem(ctx, api.PurgeInstances.Spec).purge(ids)
	}
	return err
}

// purge removes ended instances once they are safely in an archive, and returns its path.
func (c *call) purge(ids []uint64) (archive string, err error) {
	const chunk = 512
	archive = c.datedFile(ArchiveDir, "instances", "jsonl.gz")
	slices.Sort(ids)
	if err := c.keepFile(archive, func(file io.Writer) error { return c.writeArchive(file, ids) }); err != nil {
		return "", err
	}
	removed := 0
	for some := range slices.Chunk(ids, chunk) {
		if err := c.reached("removing", removed, len(ids)); err != nil {
			return archive, err
		}
		removed += len(some)
		var itsKeys, itsDecisions []string
		err := c.DB.View(func(r storage.Reader) error {
			itsKeys, itsDecisions = belongingTo(r, startKeysByInstance, some), belongingTo(r, decisionsByInstance, some)
			return nil
		})
		if err != nil {
			return archive, err
		}
		err = c.engine.DoBehind(c.work, func(change *engine.Change) error {
			change.Tx.UseReserve()
			if some[0] == ids[0] {
				c.audit(change, text.Count(len(ids), "instance"), "archived in "+filepath.Base(archive))
			}
			forget(change, some, itsKeys, itsDecisions)
			return nil
		})
		if err != nil {
			return archive, err
		}
	}
	return archive, nil
}

// belongingTo returns the keys of the records that an index files under some sorted ids, in one scan.
func belongingTo[T any](r storage.Reader, index *storage.Index[T], ids []uint64) (keys []string) {
	for entry, key := range index.Entries(r, storage.Range{From: storage.Ascending(ids[0])}) {
		at, found := slices.BinarySearch(ids, storage.Number(entry))
		if at == len(ids) {
			break
		}
		if found {
			keys = append(keys, key)
		}
	}
	return keys
}

func forget(change *engine.Change, ids []uint64, itsKeys, itsDecisions []string) {
	for _, instance := range engine.GetAll(change.Tx, ids) {
		if !instance.Live() {
			change.Forget(instance)
		}
	}
	for _, key := range itsKeys {
		// After another purge of the same instance, the key may already name a new one.
		if start := startKeys.Get(change.Tx, key); start != nil && engine.Get(change.Tx, start.Instance) == nil {
			startKeys.Delete(change.Tx, key)
		}
	}
	for _, key := range itsDecisions {
		decisions.Delete(change.Tx, key)
	}
}

// writeArchive writes each instance on a line, as `instance show --json` would.
func (c *call) writeArchive(file io.Writer, ids []uint64) error {
	compressed, err := gzip.NewWriterLevel(file, gzip.BestSpeed)
	if err != nil {
		return err
	}
	lines := json.NewEncoder(compressed)
	err = c.DB.View(func(r storage.Reader) error {
		in := c.over(r)
		for done := 0; done < len(ids); done += progressEvery {
			if err := c.reached("archiving", done, len(ids)); err != nil {
				return err
			}
			for _, instance := range engine.GetAll(r, ids[done:min(done+progressEvery, len(ids))]) {
				archived := in.presentInstance(instance)
				archived.History = presentHistory(in.versionOf(instance), engine.History(r, instance))
				if err := lines.Encode(archived); err != nil {
					return err
				}
			}
		}
		return c.ctx.Err()
	})
	if err != nil {
		return err
	}
	return compressed.Close()
}
