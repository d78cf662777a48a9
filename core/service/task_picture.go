package service

import (
	"cmp"
	"io"
	"slices"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/publishing/gate"
	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/history"
)

// webRendition is upright, and large enough to be sharp.
const webRendition = content.DerivedPrefix + "web.1280.1280.jpeg"

func (c *call) readTaskPicture(request api.TaskPicture) (api.None, error) {
	binary, err := read(c, func(in *view) (content.Binary, error) {
		asset, err := in.findTaskPicture(request)
		if err != nil {
			return content.Binary{}, err
		}
		binary, _, isFile := cmp.Or(asset.FreshRendition(webRendition), asset.FreshRendition(content.ThumbnailName), asset).File()
		if !isFile {
			return binary, fault.Invalid.New("%s has no file", request.Path)
		}
		return binary, nil
	})
	if err != nil {
		return api.None{}, err
	}
	file, err := c.Blobs.Open(binary)
	if err != nil {
		return api.None{}, err
	}
	defer file.Close()
	_, err = io.Copy(c.request.Download, file)
	return api.None{}, err
}

// findTaskPicture looks only where a task's passages do: in its manifest, in the one that the caller
// last decided on, and in what is live.
func (in *view) findTaskPicture(request api.TaskPicture) (*content.Node, error) {
	task, err := in.findShown(request.ID)
	if err != nil {
		return nil, err
	}
	absent := fault.NotFound.New("task %s shows no picture %.200q at that revision", request.ID, request.Path)
	if task.Manifest == nil || !in.opensPayload(task.Task) {
		return nil, absent
	}
	entry, listed := in.textOf(task).byPath[request.Path]
	if !listed {
		entry = manifest.Entry{Path: request.Path, Action: manifest.Publish}
	}
	candidates := []history.Ref{gate.RefOf(entry)}
	if listed || in.wasUsedLive(task.Manifest, request.Path) {
		candidates = append(candidates, in.liveRevision(entry))
	}
	if _, decided := in.lastReview(task); decided != nil {
		candidates = append(candidates, revisionsIn(decided)(entry))
	}
	for _, ref := range candidates {
		if root := history.Read(in.r, ref); root != nil && in.nameOf(ref) == request.Revision {
			return root, nil
		}
	}
	return nil, absent
}

// wasUsedLive reports whether the live revision of one of a manifest's pages uses an asset.
func (in *view) wasUsedLive(m *manifest.Manifest, asset string) bool {
	users := live.UsersOf(in.r, asset)
	return slices.ContainsFunc(m.Entries, func(entry manifest.Entry) bool { return slices.Contains(users, entry.Path) })
}

// nameOf returns what a revision is called, or "" if there is none.
func (in *view) nameOf(ref history.Ref) string {
	if revision := history.Get(in.r, ref); revision != nil {
		return revision.NameIn(in.r)
	}
	return ""
}
