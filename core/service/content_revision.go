package service

import (
	"cmp"
	"slices"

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
	} else if preview.PublishedRevision != payload.Revision {
		published := live.PublishedTree(in.r, payload.Path)
		preview.Differences = append(in.fileChanges(payload.Path, published, root, &room), differences(published, root)...)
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
	} else {
		before, diff.From = live.PublishedTree(in.r, payload.Path), live.PublishedRevision(in.r, payload.Path)
	}
	diff.Differences = differences(before, after)
	return diff, err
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
	}
	if shown := in.shownRevisions(payload.Path)[name]; shown != nil {
		return shown, nil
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
	versions := in.versionsOf(payload)
	if in.user.Can(access.Read, payload.Path) {
		return versions, nil
	}
	shown := in.shownRevisions(payload.Path)
	return slices.DeleteFunc(versions, func(v api.Version) bool {
		return !v.Live && v.Revision != payload.Revision && shown[v.Revision] == nil
	}), nil
}

// versionsOf lists the revisions of a payload's own document that were reviewed or published, and the
// labelled versions, which cover its parts too.
func (in *view) versionsOf(payload *repository.Payload) []api.Version {
	head := repository.Stat(in.r, payload.Path).Revision
	publication := live.Publications.Get(in.r, live.AddressOf(in.r, head.Document))
	versions := []api.Version{}
	for revision := range history.List(in.r, head) {
		if !history.Held(in.r, revision.Ref) {
			continue
		}
		version := api.Version{Revision: revision.Name(), Time: revision.Time, By: revision.By}
		if publication != nil && revision.Name() == publication.Revision {
			version.Live, version.Label = true, liveLabel
		}
		if slices.ContainsFunc(versions, func(v api.Version) bool { return v.Revision == version.Revision }) {
			continue
		}
		versions = append(versions, version)
	}
	for _, kept := range repository.Revisions(in.r, payload) {
		if kept.Label == liveLabel { // format 1 left that on whatever had once been published
			kept.Label = "was published"
		}
		switch i := slices.IndexFunc(versions, func(v api.Version) bool { return v.Revision == kept.Name }); {
		case i < 0:
			versions = append(versions, api.Version{Revision: kept.Name, Label: kept.Label, Time: kept.Time, By: kept.By})
		case !versions[i].Live || !slices.Contains([]string{"was published", "reviewed", "scheduled"}, kept.Label):
			versions[i].Label = kept.Label
		}
	}
	slices.SortStableFunc(versions, func(a, b api.Version) int { return b.Time.Compare(a.Time) })
	return versions
}

const liveLabel = "published"
