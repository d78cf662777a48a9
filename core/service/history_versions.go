package service

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/storage"
)

const (
	liveLabel    = "published"
	wasLiveLabel = "was published"
)

// listVersions shows someone without a grant only what their task opens; see view.revision.
func (in *view) listVersions(request api.NodeRequest) ([]api.Version, error) {
	payload, err := in.findPayloadOrDeleted(request.Path)
	if err != nil {
		return nil, err
	}
	known := repository.KnownAt(in.r, payload.Path)
	if in.user.Can(access.Read, payload.Path) {
		return in.versionsOf(payload, known), nil
	}
	shown, listed := in.shownRevisions(payload.Path), map[string]bool{}
	return slices.DeleteFunc(in.versionsOf(payload, known[:1]), func(v api.Version) bool {
		opened := v.Live || !listed[v.Revision] && (v.Revision == payload.Revision || shown[v.Revision] != nil)
		listed[v.Revision] = true
		return !opened
	}), nil
}

// versionsOf lists the revisions of some documents, and the payload's labelled versions, which cover its parts too.
func (in *view) versionsOf(payload *repository.Payload, documents []repository.Known) []api.Version {
	versions := []api.Version{}
	for _, document := range documents {
		versions = slices.AppendSeq(versions, in.revisionsOf(document.Revision))
	}
	for _, kept := range repository.Revisions(in.r, payload) {
		if kept.Label == liveLabel { // format 1 left that on whatever had once been published
			kept.Label = wasLiveLabel
		}
		labelled := func(v api.Version) bool {
			return v.Revision == kept.Name && (!v.Time.After(kept.Time) || v.Cause == history.Upgrade.String())
		}
		i := slices.IndexFunc(versions, labelled)
		if i < 0 {
			versions = append(versions, api.Version{Revision: kept.Name, Label: kept.Label, Time: kept.Time, By: kept.By})
			continue
		}
		if !versions[i].Live || !slices.Contains([]string{wasLiveLabel, "reviewed", "scheduled"}, kept.Label) {
			versions[i].Label = kept.Label
		}
		if versions[i].Cause == history.Upgrade.String() { // format 1 knew the time only of what it kept
			versions[i].Time, versions[i].By = kept.Time, kept.By
		}
	}
	slices.SortStableFunc(versions, func(a, b api.Version) int { return b.Time.Compare(a.Time) })
	return versions
}

func (in *view) revisionsOf(head history.Ref) iter.Seq[api.Version] {
	publication := live.Publications.Get(in.r, live.AddressOf(in.r, head.Document))
	wasLive := map[history.Ref]bool{}
	for _, row := range live.RowsOf(in.r, head.Document) {
		wasLive[row.Ref] = wasLive[row.Ref] || row.Action == manifest.Publish
	}
	return func(yield func(api.Version) bool) {
		for revision := range history.List(in.r, head) {
			version := in.presentRevision(revision)
			version.Live, version.WasLive = publication != nil && publication.Ref == revision.Ref, wasLive[revision.Ref]
			if version.Live {
				version.Label = liveLabel
			}
			if !yield(version) {
				return
			}
		}
	}
}

func (in *view) presentRevision(revision *history.Revision) api.Version {
	version := api.Version{
		Revision: revision.Name(), Time: revision.Time, By: revision.By, Actor: revision.Actor, Credited: revision.Credited,
		Action: revision.Did(), Cause: revision.Cause.Kind.String(),
		Instance: formatID(revision.Cause.Instance), Run: formatID(revision.Cause.Run),
	}
	if access.IsSource(revision.By) && revision.Credited != "" { // the author of a commit
		version.By, version.Actor = revision.Credited, revision.By
	}
	if revision.From != "" && in.user.Can(access.Read, revision.From) {
		version.From = revision.From
	}
	return version
}

// deletion is a removed subtree, and the position that lists it.
type deletion struct {
	position, path string
	removal        *history.Revision
}

func (in *view) listDeleted(request api.ListDeletedRequest) (api.Page[api.Deletion], error) {
	root, err := content.CleanPath(cmp.Or(request.Path, "/"))
	if err != nil {
		return api.Page[api.Deletion]{}, err
	}
	var found []deletion
	for info := range repository.Removals(in.r) {
		path, _ := repository.LastPath(in.r, info.Number())
		if path == "" || !content.Within(path, root) || !in.user.Can(access.Read, path) {
			continue
		}
		if removal := history.Get(in.r, info.Revision); removal != nil {
			found = append(found, deletion{storage.Descending(info.Edit), path, removal})
		}
	}
	slices.SortFunc(found, func(a, b deletion) int { return strings.Compare(a.position, b.position) })
	list := func(after string) iter.Seq2[string, deletion] {
		return func(yield func(string, deletion) bool) {
			for _, d := range found {
				if d.position > after && !yield(d.position, d) {
					return
				}
			}
		}
	}
	return pageOf(request.Paging, list, func() int { return len(found) }, in.presentDeleted)
}

func (in *view) presentDeleted(d deletion) api.Deletion {
	shown := api.Deletion{
		Path: d.path, Revision: d.removal.Name(), Time: d.removal.Time, By: d.removal.By, Live: live.AddressOf(in.r, d.removal.Document) != "",
	}
	if root := d.removal.Root(in.r); root != nil {
		shown.Type, shown.Title = root.Type, root.Title()
	}
	return shown
}
