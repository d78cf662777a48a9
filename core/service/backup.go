package service

import (
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/ops/backup"
	"github.com/wftui/wftui/core/workflow/engine"
)

func (s *Service) whole() backup.Workspace {
	return backup.Workspace{DB: s.DB, Binaries: s.Blobs, Files: s.Files}
}

func (c *call) backUp(request api.BackupRequest) (api.None, error) {
	options := backup.Options{Taken: c.Clock.Now().UTC(), Secrets: c.local, SkipLost: request.SkipLost}
	err := c.engine.Do(c.ctx, c.work, func(change *engine.Change) error {
		change.Tx.UseReserve()
		c.audit(change, "workspace", "")
		return nil
	})
	if err != nil { // a store that can no longer be written is the one that most needs a backup
		c.Logger.Warn("a backup is taken that the audit log could not record", "user", c.by.User, "error", err)
	}
	return api.None{}, c.whole().Write(c.ctx, c.request.Download, options)
}
