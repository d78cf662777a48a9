package engine

import (
	"iter"
	"net/url"
	"slices"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/workflow/catalog"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/core/workflow/model"
	"github.com/wftui/wftui/storage"
)

// MaxDepth is how many instances deep containers, and steps that start workflows, may go.
const MaxDepth = 16

// Start begins an instance of a version. Origin has its payload, its initiator and where it comes from.
func (c *Change) Start(version *catalog.Version, origin flow.Instance, event flow.Start) (*flow.Instance, error) {
	if origin.Depth > MaxDepth {
		return nil, fault.Invalid.New("starting %s would make a chain of more than %d workflows that start each other", version.ID, MaxDepth)
	}
	if origin.Parent == 0 && version.HasTooManyDescendants(c.engine.Models.Children(c.Tx)) {
		return nil, fault.Invalid.New("the containers of %s could start more than %d instances, which is the limit", version.ID, model.MaxDescendants)
	}
	if origin.Remains == 0 && !origin.IsRelease() {
		var err error
		if origin.Payload, err = checkPayload(c.Tx, version, origin.Payload); err != nil {
			return nil, err
		}
	}
	if err := c.adoptPackage(version, &origin); err != nil {
		return nil, err
	}
	if err := c.admit(version, &origin); err != nil {
		return nil, err
	}
	origin.Version = version.Source.Number
	switch {
	case isEphemeral(origin.ID):
	case isEphemeral(origin.Parent):
		c.ephemerals++
		origin.ID = firstEphemeral + c.ephemerals
	default:
		origin.ID = instanceIDs.Next(c.Tx)
	}
	if err := c.linkRelease(&origin); err != nil {
		return nil, err
	}
	return c.run(version, nil, &origin, event)
}

// Expect says that steps are about to run on these documents, which is cheaper if they read them.
func (c *Change) Expect(documents iter.Seq[string]) {
	c.engine.documents.Expect(slices.DeleteFunc(slices.Collect(documents), IsURL))
}

// IsURL reports whether a payload names something outside the content tree.
func IsURL(payload string) bool {
	if payload == "" || payload[0] == '/' || len(payload) > content.MaxPathBytes {
		return false
	}
	parsed, err := url.Parse(payload)
	return err == nil && parsed.Scheme != "" && parsed.Host != ""
}

// checkPayload also accepts what is deleted or moved but still published, so that it can be withdrawn.
// After a restore, targets may hold any path.
func checkPayload(r storage.Reader, version *catalog.Version, payload string) (string, error) {
	if IsURL(payload) {
		return payload, nil
	}
	path, err := content.CleanPath(payload)
	if err != nil || repository.Exists(r, path) || len(live.PublishedWithin(r, path)) > 0 {
		return path, err
	}
	if effects := version.Effects(nil); effects.Has(model.Withdraws) && !effects.Has(model.Publishes) && live.WasRestored(r) {
		return path, nil
	}
	return path, repository.NotFound(path)
}
