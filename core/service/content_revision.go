package service

import (
	"cmp"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/site/content"
	readable "github.com/wftui/wftui/core/site/prose"
	"github.com/wftui/wftui/core/site/repository"
)

// findPayload returns the payload that a node is, or is inside, if the caller may read all of it.
func (in *view) findPayload(name string) (*repository.Payload, error) {
	path, _, err := in.findNode(api.NodeRequest{Path: name})
	if err != nil {
		return nil, err
	}
	if document, _ := content.Split(path); !in.reads(document) {
		return nil, fault.Denied.New("%s has no %s grant on %s", in.user.Name, access.Read, document)
	}
	return repository.LoadPayload(in.r, path)
}

func (in *view) previewNode(request api.NodeRequest) (api.Preview, error) {
	payload, err := in.findPayload(request.Path)
	if err != nil {
		return api.Preview{}, err
	}
	return in.preview(payload), nil
}

func (in *view) preview(payload *repository.Payload) api.Preview {
	root, blocks := payload.Root, blocksOf(payload)
	preview := api.Preview{
		Path: payload.Path, Type: root.Type, Title: root.Title(), Revision: payload.Revision,
		Properties: root.Body().Props.JSON(), Blocks: make([]api.Block, len(blocks)), Asset: describeAsset(root), Assets: in.presentAssets(payload),
	}
	for i, block := range blocks {
		preview.Blocks[i] = api.Block{Kind: string(block.Kind), Text: block.Text, Level: block.Level, Number: block.Number, Ref: block.Ref}
		if shown := &preview.Blocks[i]; block.Kind == readable.Image {
			shown.Ref = cmp.Or(block.Ref, content.Join(payload.Path, block.Path))
			shown.Picture = in.pictureOf(in.locate(payload, shown.Ref))
		}
	}
	publication := live.Publications.Get(in.r, payload.Path)
	if publication == nil {
		preview.Differences = in.fileChanges(payload, nil)
		return preview
	}
	if preview.PublishedRevision = publication.Revision; publication.Revision != repository.OwnRevision(payload.Revision) {
		published := live.PublishedTree(in.r, payload.Path)
		preview.Differences = append(in.fileChanges(payload, published), differences(published, root)...)
		for _, span := range readable.WordDiff(readable.Blocks(published), readable.Blocks(root)) {
			preview.Words = append(preview.Words, api.Span{Kind: string(span.Kind), Text: span.Text})
		}
	}
	return preview
}

func differences(before, after *content.Node) []api.Difference {
	return presentDifferences(content.Diff(before, after))
}

func presentDifferences(differences []content.Difference) []api.Difference {
	found := []api.Difference{}
	for _, d := range differences {
		found = append(found, api.Difference{Path: d.Path, Property: d.Property, Kind: string(d.Kind), Before: d.Before, After: d.After})
	}
	return found
}

func (in *view) diffContent(request api.DiffRequest) (api.Diff, error) {
	payload, err := in.findPayload(request.Path)
	if err != nil {
		return api.Diff{}, err
	}
	diff := api.Diff{Path: payload.Path, From: request.From, To: cmp.Or(request.To, payload.Revision)}
	after, err := in.revision(payload, diff.To)
	if err != nil {
		return diff, err
	}
	var before *content.Node
	if request.From != "" {
		before, err = in.revision(payload, request.From)
	} else if publication := live.Publications.Get(in.r, payload.Path); publication != nil {
		before, diff.From = live.PublishedTree(in.r, payload.Path), publication.Revision
	}
	diff.Differences = differences(before, after)
	return diff, err
}

func (in *view) revision(payload *repository.Payload, name string) (*content.Node, error) {
	if name == payload.Revision {
		return payload.Root, nil
	}
	if kept := repository.Kept(in.r, payload, name); kept != nil {
		return kept, nil
	}
	return nil, fault.NotFound.New("%s has no kept revision %.80q; `wftui content versions` lists them", payload.Path, name)
}

// keptNode returns a node as it was in a revision of its page or asset, or nil if it was not there.
func (in *view) keptNode(path, revision string) (*content.Node, error) {
	document, inner := content.Split(path)
	payload, err := in.findPayload(document)
	if err != nil {
		return nil, err
	}
	root, err := in.revision(payload, revision)
	if err != nil {
		return nil, err
	}
	return root.Find(inner), nil
}

func (in *view) listVersions(request api.NodeRequest) ([]api.Version, error) {
	payload, err := in.findPayload(request.Path)
	if err != nil {
		return nil, err
	}
	versions := []api.Version{}
	for _, kept := range repository.Revisions(in.r, payload) {
		versions = append(versions, api.Version{Revision: kept.Name, Label: kept.Label, Time: kept.Time, By: kept.By})
	}
	return versions, nil
}
