package service

import (
	"context"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/ops/reclaim"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/core/workflow/engine"
)

func (c *call) eraseContent(request api.EraseRequest) (api.Erasure, error) {
	path, err := content.CleanPath(request.Path)
	if err != nil {
		return api.Erasure{}, err
	}
	erasure, err := read(c, func(in *view) (reclaim.Erasure, error) {
		if !request.DryRun && in.isRepeat() {
			return reclaim.Erasure{}, nil
		}
		return reclaim.Survey(in.r, path)
	})
	result := api.Erasure{Path: path, Documents: erasure.Documents}
	if err != nil || request.DryRun {
		return result, err
	}
	result, err = write(c, func(change *engine.Change) (api.Erasure, error) {
		change.Tx.UseReserve()
		c.audit(change, path, text.Count(erasure.Documents, "document"))
		return result, erasure.Begin(change.Tx)
	})
	if err != nil {
		return result, err
	}
	_ = c.reached("erasing", 0, 0) // it is beyond reach now, so it is finished even if the caller gives up
	finished, err := c.reclaimer.Round(c.draining)
	if !finished {
		result.Warnings = append(result.Warnings, "its binaries stay on disk until the backup, import or export that is under way has ended")
	}
	return result, err
}

// Reclaim gives back at once the space that Schedule would in time.
func (s *Service) Reclaim(ctx context.Context) error {
	_, err := s.reclaimer.Round(ctx)
	return err
}

// usesBinaries reports whether a request stores binaries long before it commits, or reads them long after its view.
func usesBinaries(request api.Request) bool {
	switch request.Op {
	case api.Import.Spec, api.ExportContent.Spec, api.Backup.Spec, api.CheckWorkspace.Spec:
		return true
	default:
		return request.Op == api.AddNode.Spec && request.Upload != nil
	}
}
