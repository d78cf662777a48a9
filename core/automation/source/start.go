package source

import (
	"slices"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/publishing/gate"
	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/core/workflow/model"
	"github.com/wftui/wftui/storage"
)

// starter starts one batch. It goes by the content as it is now, which a later sync may have changed.
type starter struct {
	Started
	engine *engine.Engine
	change *engine.Change
	batch  *batch
}

func (s *starter) requestChange(asked request) error {
	tx := s.change.Tx
	if fileAt(tx, asked.Path) == "" {
		return nil
	}
	if err := s.end(s.ownRequests(asked.Path, true), "its file is back in the branch"); err != nil {
		return err
	}
	if len(gate.OpenReviews(tx, asked.Path, gate.DocumentAt(tx, asked.Path))) > 0 {
		s.Joined++
		return nil
	}
	drawn, err := gate.Draw(tx, gate.Spec{Publish: []string{asked.Path}})
	if err == nil && !slices.ContainsFunc(drawn.Entries, func(e manifest.Entry) bool { return !e.Unchanged }) {
		return nil
	}
	return s.launch(s.batch.Models.Change, asked, engine.EditedDocument{Path: asked.Path, After: repository.Node(tx, asked.Path)})
}

func (s *starter) requestDeletion(asked request) error {
	tx := s.change.Tx
	publication := live.Publications.Get(tx, asked.Path)
	if !hasLostFile(tx, publication) || goesWithPage(tx, asked.Path) || len(s.ownRequests(asked.Path, true)) > 0 {
		return nil
	}
	// A folder that has lost its index is still there, and so is the review of that index.
	if err := s.end(s.ownRequests(asked.Path, false), "its file has been deleted"); err != nil {
		return err
	}
	document := engine.EditedDocument{Path: asked.Path, Before: publication.Root(tx), After: repository.Node(tx, asked.Path)}
	return s.launch(s.batch.Models.Deletion, asked, document)
}

// hasLostFile reports whether a live file is gone from the content. One that has moved comes down when it is
// published at its new place, and one whose path has another file is replaced by that.
func hasLostFile(r storage.Reader, p *live.Publication) bool {
	if p == nil || p.SiteFile == "" || fileAt(r, p.Path) != "" {
		return false
	}
	present := repository.PathOf(r, p.Ref.Document)
	return present == "" || fileAt(r, present) == ""
}

// goesWithPage reports whether a path is live as a part of a page that has been removed too.
func goesWithPage(r storage.Reader, path string) bool {
	above := live.Publications.Get(r, content.Parent(path))
	if above == nil || !slices.Contains(above.Children, content.Name(path)) || repository.Exists(r, above.Path) {
		return false
	}
	return hasLostFile(r, above) || goesWithPage(r, above.Path)
}

// ownRequests returns the source's running requests on a path: those for a deletion, or the others.
func (s *starter) ownRequests(path string, forDeletion bool) (ids []uint64) {
	for _, instance := range engine.OnDocument(s.change.Tx, path) {
		isOwn := instance.Launcher == access.SourceName(s.batch.Source) && instance.Parent == 0 && instance.Payload == path
		if isOwn && instance.Live() && s.engine.RequestOf(s.change.Tx, instance).Effects.Has(model.Publishes) != forDeletion {
			ids = append(ids, instance.ID)
		}
	}
	return ids
}

func (s *starter) end(ids []uint64, reason string) error {
	for _, id := range ids {
		if _, err := s.change.Apply(id, flow.Terminate{Reason: reason}); err != nil {
			return err
		}
	}
	return nil
}

// launch stores an instance even if its model cannot start, so that an administrator can restart it.
func (s *starter) launch(model string, asked request, document engine.EditedDocument) error {
	launch := engine.Launch{Launcher: access.SourceName(s.batch.Source), Model: model, Document: document, Comment: asked.Comment}
	instance, err := s.change.Launch(&engine.Edited{By: asked.By, Depth: 1}, launch)
	if err == nil {
		s.Instances = append(s.Instances, instance.ID)
	}
	return err
}
