package service

import (
	"cmp"
	"strings"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/publishing/gate"
	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/history"
	readable "github.com/wftui/wftui/core/site/prose"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/workflow/engine"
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
	return in.preview(payload, nil), nil
}

func (in *view) preview(payload *repository.Payload, assets []api.BoundAsset) api.Preview {
	root, blocks := payload.Root, in.blocksOf(payload.Root, assets)
	preview := api.Preview{
		Path: payload.Path, Type: root.Type, Title: root.Title(), Revision: payload.Revision,
		Properties: root.Body().Props.JSON(), Blocks: make([]api.Block, len(blocks)), Asset: describeAsset(root), Assets: assets,
	}
	for i, block := range blocks {
		preview.Blocks[i] = api.Block{Kind: string(block.Kind), Text: block.Text, Level: block.Level, Number: block.Number, Ref: block.Ref}
		if shown := &preview.Blocks[i]; block.Kind == readable.Image {
			shown.Ref = cmp.Or(block.Ref, content.Join(payload.Path, block.Path))
			shown.Picture = in.pictureOf(in.locate(payload, shown.Ref))
		}
	}
	room := int64(maxShownBytes)
	preview.PublishedRevision = live.PublishedRevision(in.r, payload.Path)
	if preview.PublishedRevision == "" {
		preview.Differences = in.fileChanges(payload.Path, nil, root, &room)
		if address := in.oldAddress(payload.Path); address != "" {
			diff := api.Diff{Path: payload.Path, From: live.PublishedRevision(in.r, address), To: payload.Revision, OldAddress: address}
			preview.SinceOldAddress = new(compared(diff, live.PublishedTree(in.r, address), root))
		}
	} else if preview.PublishedRevision != payload.Revision {
		published := live.PublishedTree(in.r, payload.Path)
		preview.Differences = append(in.fileChanges(payload.Path, published, root, &room), differences(published, root)...)
		preview.Words = wordDiff(published, root)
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
	payload, err := in.findPayloadOrDeleted(request.Path)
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
	} else {
		diff.OldAddress = in.oldAddress(payload.Path)
		address := cmp.Or(diff.OldAddress, payload.Path)
		before, diff.From = live.PublishedTree(in.r, address), live.PublishedRevision(in.r, address)
	}
	return compared(diff, before, after), err
}

// oldAddress returns where the document at a path is live, if nothing is at the path itself.
func (in *view) oldAddress(path string) string {
	if live.Publications.Get(in.r, path) != nil {
		return ""
	}
	return live.AddressOf(in.r, gate.DocumentAt(in.r, path))
}

func compared(diff api.Diff, before, after *content.Node) api.Diff {
	diff.Differences = differences(before, after)
	if before != nil && len(diff.Differences) > 0 {
		diff.Words = wordDiff(before, after)
	}
	return diff
}

func wordDiff(before, after *content.Node) (spans []api.Span) {
	for _, span := range readable.WordDiff(readable.Blocks(before), readable.Blocks(after)) {
		spans = append(spans, api.Span{Kind: string(span.Kind), Text: span.Text})
	}
	return spans
}

// findPayloadOrDeleted is findPayload, but with a read grant it also finds the document that was last deleted
// from a free path.
func (in *view) findPayloadOrDeleted(name string) (*repository.Payload, error) {
	path, err := in.resolve(name)
	if err != nil {
		return nil, err
	}
	if document, _ := content.Split(path); in.user.Can(access.Read, document) && !repository.Exists(in.r, document) {
		if last := repository.LastDeleted(in.r, document); last != nil {
			return last, nil
		}
	}
	return in.findPayload(path)
}

// revision returns a payload as it was. Without a grant, a task opens only what is live and what its
// request has shown, and not the drafts before that.
func (in *view) revision(payload *repository.Payload, name string) (*content.Node, error) {
	if name == payload.Revision {
		return payload.Root, nil
	}
	if name == live.PublishedRevision(in.r, payload.Path) {
		return live.PublishedTree(in.r, payload.Path), nil
	}
	if in.user.Can(access.Read, payload.Path) {
		if kept := repository.Kept(in.r, payload, name); kept != nil {
			return kept, nil
		}
		if found := repository.FindRevision(in.r, payload.Path, name); found != nil {
			return found.Root(in.r), nil
		}
	}
	if shown := in.shownRevisions(payload.Path)[name]; shown != nil {
		return shown, nil
	}
	if len(name) < repository.ShortestName {
		return nil, fault.NotFound.New("%s has no kept revision %q; give at least its first %d characters", payload.Path, name, repository.ShortestName)
	}
	return nil, fault.NotFound.New("%s has no kept revision %.80q; `wftui content versions` lists them", payload.Path, name)
}

// shownRevisions returns a payload as its requests have shown it, by its own revision and by that of
// the task. Without a grant, those are only the requests in which the caller has a task.
func (in *view) shownRevisions(path string) map[string]*content.Node {
	shown, document := map[string]*content.Node{}, gate.DocumentAt(in.r, path)
	for _, instance := range engine.OnDocument(in.r, path) {
		if !in.user.Can(access.Read, path) && !in.holdsTaskIn(instance) {
			continue
		}
		for revision, m := range gate.AllKept(in.r, in.engine.RequestOf(in.r, instance).ID()) {
			if tree := gate.Tree(in.r, m, document); tree != nil {
				shown[revision], shown[history.NameOf(tree)] = tree, tree
			}
		}
	}
	return shown
}

// keptNode returns a node as it was in a revision of its page or asset, or nil if it was not there.
func (in *view) keptNode(path, revision string) (*content.Node, error) {
	document, inner := content.Split(path)
	payload, err := in.findPayloadOrDeleted(document)
	if err != nil {
		return nil, err
	}
	root, err := in.revision(payload, revision)
	if err != nil {
		return nil, err
	}
	return root.Find(inner), nil
}

// keptOrPublishedNode is keptNode that also finds what the log says was live at a path, after its page has moved away.
func (in *view) keptOrPublishedNode(path, revision string) (*content.Node, error) {
	node, err := in.keptNode(path, revision)
	document, inner := content.Split(path)
	if fault.CodeOf(err) != fault.NotFound || len(revision) < repository.ShortestName || !in.user.Can(access.Read, document) {
		return node, err
	}
	published := live.RevisionAt(in.r, document, strings.ToLower(revision)).Root(in.r)
	if published == nil {
		return nil, err
	}
	named := *published
	named.Name = content.Name(document)
	return named.Find(inner), nil
}
