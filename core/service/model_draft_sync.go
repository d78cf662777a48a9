package service

import (
	"fmt"

	"github.com/aymanbagabas/go-udiff"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/workflow/catalog"
	"github.com/wftui/wftui/core/workflow/engine"
)

func (in *view) checkModelDraft(draft api.DraftText) (api.ModelCheck, error) {
	check, err := in.checkModel(api.ModelSource{Source: draft.Source})
	if err == nil && check.ID != draft.ID {
		err = fault.Invalid.New("%s", renamedDraft(draft.ID))
	}
	return check, err
}

func (in *view) reviewModelDraft(draft api.DraftText) (api.DraftReview, error) {
	check, err := in.checkModelDraft(draft)
	if err != nil {
		return api.DraftReview{}, err
	}
	review := api.DraftReview{ModelCheck: check, Latest: latestVersion(in.r, draft.ID)}
	label, latest := fmt.Sprint("version ", review.Latest), in.sourceOf(draft.ID, review.Latest)
	review.Diff = udiff.Unified(label, "draft", latest, draft.Source)
	review.Running = engine.Count(in.r, func(t engine.Tally) bool { return t.Model == draft.ID && isLive(t) })
	if version, err := in.findModel(draft.ID, 0); err == nil && review.Latest != draft.Base {
		_, conflict := in.mergeLatest(draft)
		review.Overtaken = &api.Overtaking{
			By: version.Source.By, Synced: version.Source.Time, Mergeable: conflict == nil,
			Diff: udiff.Unified(fmt.Sprint("version ", draft.Base), label, in.sourceOf(draft.ID, draft.Base), latest),
		}
	}
	return review, nil
}

func (c *call) syncModelDraft(request api.SyncDraftRequest) (api.ModelCheck, error) {
	check, err := read(c, func(in *view) (api.ModelCheck, error) { return in.checkModelDraft(request.DraftText) })
	if err != nil {
		return check, err
	}
	return write(c, func(change *engine.Change) (api.ModelCheck, error) {
		if latest := latestVersion(change.Tx, check.ID); latest != request.Latest {
			return check, fault.Conflict.New("version %d has just become the latest, so nothing was synced; sync again to see what it changed", latest)
		}
		if err := catalog.CheckClaim(change.Tx, c.user.Name, check.ID, request.Editor, request.Opened); err != nil {
			return check, err
		}
		catalog.DiscardDraft(change.Tx, c.user.Name, check.ID)
		return c.addVersion(change, check, request.Source), nil
	})
}
