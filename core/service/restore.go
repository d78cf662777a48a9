package service

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/ops/audit"
	"github.com/wftui/wftui/core/ops/backup"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/storage"
	"github.com/wftui/wftui/storage/disk"
)

// SettingsFile is the name of the workspace's settings among Config.Files.
const SettingsFile = "wftui.yaml"

var errUnfinishedRestore = fault.Conflict.New("a restore into this workspace has not finished; if it was interrupted, run 'wftui restore' again")

func (c *call) restore(request api.RestoreRequest) (api.Restored, error) {
	if request.DryRun {
		contents, err := c.whole().Verify(c.ctx, c.unlimitedUpload(), request.Name)
		return presentBackup(contents), err
	}
	if !c.upkeep.TryLock() {
		return api.Restored{}, fault.Conflict.New("another restore or rebuild is under way")
	}
	defer c.upkeep.Unlock()
	defer c.keeper.Pause()()
	repeat, err := read(c, func(in *view) (bool, error) {
		if in.isRepeat() {
			return true, nil
		}
		return false, c.checkVacant(in.r)
	})
	var contents backup.Contents
	if err == nil && !repeat {
		contents, err = c.load(request.Name)
	}
	if err != nil {
		return api.Restored{}, err
	}
	return write(c, func(change *engine.Change) (api.Restored, error) {
		backup.SetStage(change.Tx, backup.Resting)
		c.audit(change, request.Name, "taken "+contents.Taken.Format(time.RFC3339))
		return presentBackup(contents), nil
	})
}

// checkVacant refuses a workspace in which a restore would destroy something, or start work half loaded.
func (s *Service) checkVacant(r storage.Reader) error {
	if backup.StageOf(r) == backup.Unfinished {
		return nil
	}
	instances := 0
	for tally := range engine.Tallies(r) {
		instances += tally.Count
	}
	if documents, entries := repository.Count(r), audit.Count(r); instances+documents+entries > 0 {
		return fault.Conflict.New("the workspace %s holds work (%s, %s, %s in the audit log); restore into a new one, named with --data",
			s.Workspace, text.Count(instances, "instance"), text.Count(documents, "document"), text.Count(entries, "action"))
	}
	if s.isScheduled() {
		return fault.Conflict.New("a server or a console is running on the workspace %s; stop it first", s.Workspace)
	}
	return nil
}

// load reads the backup twice: nothing is written until all of it is known to be good.
func (c *call) load(name string) (contents backup.Contents, err error) {
	file, rereadable := c.request.Upload.(io.ReadSeeker)
	first := c.unlimitedUpload()
	if !rereadable {
		spool, err := c.Blobs.Spool()
		if err != nil {
			return contents, err
		}
		defer os.Remove(spool.Name())
		defer spool.Close()
		file, first = spool, io.TeeReader(disk.Guard(spool.Name(), first), spool)
	}
	if contents, err = c.whole().Verify(c.ctx, first, name); err != nil {
		return contents, err
	}
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return contents, err
	}
	err = c.DB.Update(c.ctx, func(tx *storage.Tx) error {
		defer backup.SetStage(tx, backup.Unfinished)
		return c.checkVacant(tx)
	})
	if err != nil {
		return contents, err
	}
	if err := c.whole().Load(c.ctx, file, c.Clock.Now()); err != nil {
		return contents, fmt.Errorf("the restore stopped halfway, and must be run again: %w", err)
	}
	return contents, nil
}

func presentBackup(contents backup.Contents) api.Restored {
	return api.Restored{
		Taken: contents.Taken, Format: contents.Format, Records: contents.Records, Binaries: contents.Binaries,
		Files: len(contents.Files), Settings: slices.Contains(contents.Files, SettingsFile),
	}
}

// Resting reports whether the workspace has been restored and not served since. It fails for one whose
// restore has not finished, which must not be scheduled.
func (s *Service) Resting() (resting bool, err error) {
	err = s.DB.View(func(r storage.Reader) error {
		if backup.StageOf(r) == backup.Unfinished {
			return errUnfinishedRestore
		}
		resting = backup.StageOf(r) == backup.Resting
		return nil
	})
	return resting, err
}

// EndRest makes a restored workspace an ordinary one.
func (s *Service) EndRest() error {
	return s.DB.Update(context.Background(), func(tx *storage.Tx) error {
		backup.SetStage(tx, backup.InUse)
		return nil
	})
}
