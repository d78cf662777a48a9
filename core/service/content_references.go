package service

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/publishing/gate"
	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/publishing/release"
	"github.com/wftui/wftui/core/publishing/review"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/reference"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/storage"
)

// readableDocuments visits, in order and each once, those of some documents that the caller has a grant to read.
func (in *view) readableDocuments(paths []string) iter.Seq2[string, *content.Node] {
	paths = slices.DeleteFunc(paths, func(path string) bool { return !in.user.Can(access.Read, path) })
	slices.Sort(paths)
	paths = slices.Compact(paths)
	return func(yield func(string, *content.Node) bool) {
		for path, root := range repository.Each(in.r, paths) {
			if in.abandoned = in.ctx.Err(); in.abandoned != nil || !yield(path, root) {
				return
			}
		}
	}
}

func (in *view) listReferences(request api.NodeRequest) ([]api.Reference, error) {
	target, err := in.resolve(request.Path)
	if err != nil {
		return nil, err
	}
	target, _ = content.Split(target)
	if !in.user.Can(access.Read, target) {
		return nil, repository.NotFound(target)
	}
	found := map[string]api.Reference{}
	for _, user := range live.UsersWithin(in.r, target) {
		if in.user.Can(access.Read, user) {
			isNamed := func(file string) bool { return content.Within(file, target) }
			found[user] = api.Reference{Path: user, Live: true, Present: slices.ContainsFunc(repository.NamedFiles(user, repository.Node(in.r, user)), isNamed)}
		}
	}
	exists := func(path string) bool { return repository.IsPageOrAsset(in.r, path) }
	leadsThere := func(link reference.Link) bool {
		if !strings.HasPrefix(link.Text, target) && !strings.Contains(link.Text, "%") {
			return false
		}
		document, _ := link.Resolve(exists)
		return content.Within(document, target)
	}
	for path, root := range in.readableDocuments(repository.MayLinkTo(in.r, target)) {
		if !content.Within(path, target) && slices.ContainsFunc(reference.Links(root), leadsThere) {
			found[path] = api.Reference{Path: path, Present: true, Live: found[path].Live}
		}
	}
	if len(found) == 0 && !repository.Exists(in.r, target) && len(live.PublishedWithin(in.r, target)) == 0 {
		return nil, repository.NotFound(target)
	}
	return orEmpty(slices.SortedFunc(maps.Values(found), func(a, b api.Reference) int { return cmp.Compare(a.Path, b.Path) })), nil
}

func moveIn(r storage.Reader, request api.RelinkRequest) reference.Move {
	return reference.Move{From: request.From, To: request.To, Exists: func(path string) bool { return repository.IsPageOrAsset(r, path) }}
}

func (c *call) relink(request api.RelinkRequest) (result api.Relinked, err error) {
	if request.From, err = content.CleanPath(request.From); err != nil {
		return result, err
	}
	if request.To, err = content.CleanPath(request.To); err != nil {
		return result, err
	}
	var members []release.Member
	result, err = read(c, func(in *view) (found api.Relinked, err error) {
		found, members, err = in.planRelink(request)
		return found, err
	})
	if err != nil {
		return result, err
	}
	rewrite := func(stage *repository.Stage) error {
		for _, path := range result.Rewritten {
			for _, edit := range moveIn(stage.Reader(), request).Edits(path, repository.Node(stage.Reader(), path)) {
				if err := stage.Apply(edit); err != nil {
					return err
				}
			}
		}
		return nil
	}
	editor := c.editor()
	editor.Relinks, editor.ForRelease = true, true
	result.Release, err = staged(c, bigChange{roots: rootsOver(result.Rewritten), editor: editor}, rewrite,
		func(change *engine.Change) (string, error) { return c.gatherRelinked(change, request, members) })
	if err == nil && result.Release != "" {
		err = c.engine.RefreshRelease(c.ctx, result.Release)
	}
	if err != nil {
		return result, err
	}
	return result, c.settle(false)
}

// planRelink finds what is to be rewritten, and what of that and of the move has to be published again.
func (in *view) planRelink(request api.RelinkRequest) (found api.Relinked, members []release.Member, err error) {
	if err := cmp.Or(in.user.Need(access.Write, request.From), in.user.Need(access.Write, request.To)); err != nil {
		return found, nil, err
	}
	if !repository.Exists(in.r, request.To) {
		return found, nil, fault.NotFound.New("there is no node at %s; move %s there first", request.To, request.From)
	}
	found.Rewritten = []string{}
	move := moveIn(in.r, request)
	concerned := append(repository.MayLinkTo(in.r, request.From), request.To)
	for path := range repository.Below(in.r, request.To) {
		concerned = append(concerned, path)
	}
	for path, root := range in.readableDocuments(concerned) {
		document := gate.DocumentAt(in.r, path)
		address := live.AddressOf(in.r, document)
		republish := content.Within(path, request.To) && address != "" && address != path
		switch {
		case len(move.Edits(path, root)) == 0:
		case in.user.Can(access.Write, path):
			found.Rewritten, republish = append(found.Rewritten, path), address != ""
		default:
			found.Skipped = append(found.Skipped, path)
		}
		if republish {
			members = append(members, release.Member{Path: path, Document: document})
		}
	}
	return found, members, nil
}

// rootsOver returns a few subtrees that hold some paths.
func rootsOver(paths []string) []string {
	if len(paths) <= smallSubtree {
		return paths
	}
	root := paths[0]
	for _, path := range paths {
		for !content.Within(path, root) {
			root = content.Parent(root)
		}
	}
	return []string{root}
}

// gatherRelinked puts members into the release that a request names, or a new one, and returns its name.
func (c *call) gatherRelinked(change *engine.Change, request api.RelinkRequest, members []release.Member) (_ string, err error) {
	if len(members) == 0 && request.Release == "" {
		return "", nil
	}
	name := cmp.Or(request.Release, release.FreeName(change.Tx, "move-"+content.Name(request.To)))
	var r *release.Release
	if release.Get(change.Tx, name) == nil {
		r, err = release.Create(change.Tx, name, c.user.Name, change.Now)
	} else {
		r, err = c.over(change.Tx).releaseFor(api.ActionEditRelease, name)
	}
	if err != nil {
		return "", err
	}
	notices, err := r.Add(change.Tx, members, review.Person(c.by))
	change.TellOwners(notices)
	return name, err
}
