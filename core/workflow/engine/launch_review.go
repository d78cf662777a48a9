package engine

import (
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/publishing/gate"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/workflow/catalog"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/core/workflow/model"
	"github.com/wftui/wftui/storage"
)

// A page is in one review at a time, since each of two would keep the other from publishing. Change.admit
// sees to that for a start, and this file for a launch or a restart.

// opensReview reports whether an instance of a version puts its page in review.
func (e *Engine) opensReview(r storage.Reader, version *catalog.Version) bool {
	effects := version.Effects(e.Models.Children(r))
	return effects.Has(model.Reviews) && effects.Has(model.Publishes)
}

// EffectsOf returns all that a launch of a model can do, which is nothing if the model is missing.
func (c *Change) EffectsOf(modelID string) model.Effects {
	version, err := c.engine.Models.Version(c.Tx, modelID, 0)
	if err != nil {
		return 0
	}
	return version.Effects(c.engine.Models.Children(c.Tx))
}

// SecondReview refuses to run a version from its first step if that would open a review beside another.
func (e *Engine) SecondReview(r storage.Reader, version *catalog.Version, instance *flow.Instance) error {
	if instance.Parent != 0 || instance.Override != "" || !instance.HasContent() || !e.opensReview(r, version) {
		return nil
	}
	page, _ := content.Split(instance.Payload)
	for _, hold := range gate.OpenReviews(r, page, gate.DocumentAt(r, page)) {
		if hold.Request != instance.ID {
			return fault.Conflict.New("%s %s, and a page is in one review at a time", page, hold)
		}
	}
	return nil
}

// ReviewJoined returns the request that makes a launch needless, or 0: the launch would open a review, but the edit
// was made by or for a request that is about to publish the same page under a review of its own.
func (c *Change) ReviewJoined(edited *Edited, launch Launch) uint64 {
	if len(edited.related) == 0 {
		return 0
	}
	version, err := c.engine.Models.Version(c.Tx, launch.Model, 0)
	if err != nil || !c.engine.opensReview(c.Tx, version) {
		return 0
	}
	// A language copy's pictures go live with it, and a review of a folder around them would hold them back.
	after := launch.Document.After
	goesAlong := edited.StepOf != nil && after != nil && (after.IsCopiedFile() || launch.Document.Before == nil && after.IsSiteFolder())
	for _, instance := range edited.related {
		request := c.engine.RequestOf(c.Tx, instance)
		covers := request.document() == launch.Document.Path || goesAlong && isMarkdownCopy(c.Tx, request.document())
		if covers && request.Effects.Has(model.Reviews) && request.reaches(model.Publishes, nil) {
			return request.ID()
		}
	}
	return 0
}

func isMarkdownCopy(r storage.Reader, path string) bool {
	page := repository.Node(r, path)
	return page != nil && page.IsMarkdownCopy()
}
