package gate

import (
	"maps"
	"slices"

	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/publishing/review"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/core/site/reference"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/storage"
)

// Deleted is why a release's member is left out that is no longer in the content.
const Deleted = "has been deleted"

// DrawnRelease is what DrawRelease finds.
type DrawnRelease struct {
	Manifest *manifest.Manifest // whose entries come by Families
	Faults   []review.Obstacle  // the pages whose times cannot be read
	Needs    []string           // the live assets, fragments and parent pages that its pages rely on, sorted
}

// DrawRelease is Draw for a release, which always takes along what its pages need and is not live: assets,
// fragments and parent pages.
func DrawRelease(r storage.Reader, spec Spec) (*DrawnRelease, error) {
	d := releaseDrawing{drawing: newDrawing(r), uses: map[string][]string{}}
	for _, takeDown := range spec.Withdraw {
		d.listed[takeDown.Path] = true // so that nothing takes it along
	}
	if err := d.addPages(spec); err != nil {
		return nil, err
	}
	subject := manifest.Manifest{Entries: slices.Clip(d.Entries)}
	if err := d.addCopiedFiles(); err != nil {
		return nil, err
	}
	if err := d.addReferences(spec.Requester, MaxReferences*len(spec.Publish)); err != nil {
		return nil, err
	}
	d.examine()
	d.compare()
	for _, takeDown := range spec.Withdraw {
		delete(d.listed, takeDown.Path)
		d.addTakeDown(takeDown)
		subject.Entries = append(subject.Entries, manifest.Entry{Path: takeDown.Path, Action: manifest.Withdraw})
	}
	d.addLostCopies(nil)
	d.Subject = subject.Revision()
	needs := d.needs()
	d.Entries = slices.Concat(slices.DeleteFunc(d.Families(), isLiveRider)...)
	setDepths(d.Entries, d.uses)
	return &DrawnRelease{Manifest: d.Manifest, Faults: d.faults, Needs: needs}, r.Err()
}

// needs returns what the publications rely on and is live, less what the release itself is asked to change.
func (d *releaseDrawing) needs() (paths []string) {
	seen := map[string]bool{"/": true}
	for _, entry := range d.Entries {
		seen[entry.Path] = true
	}
	for _, entry := range d.Entries {
		switch {
		case entry.Action != manifest.Publish:
		case entry.Reason == manifest.Referenced && entry.Live != "":
			paths = append(paths, entry.Path)
		case entry.Reason == manifest.Requested || entry.Reason == manifest.Parent:
			for above := content.Parent(entry.Path); !seen[above]; above = content.Parent(above) {
				seen[above] = true
				if info := repository.Stat(d.r, above); info != nil && info.IsPage() && liveRevision(d.r, above) != "" {
					paths = append(paths, above)
				}
			}
		}
	}
	slices.Sort(paths)
	return paths
}

func isLiveRider(family []manifest.Entry) bool {
	return family[0].GoesAlong() && !slices.ContainsFunc(family, func(e manifest.Entry) bool { return !e.Unchanged })
}

type releaseDrawing struct {
	*drawing
	examined int                 // entries
	uses     map[string][]string // what each of those shows or links to
	faults   []review.Obstacle
}

// addPages adds the members that are published, and the pages above them that are not live.
func (d *releaseDrawing) addPages(spec Spec) error {
	for _, path := range spec.Publish {
		if repository.Stat(d.r, path) == nil {
			d.LeftOut = append(d.LeftOut, manifest.Omission{Path: path, Why: Deleted})
		} else if err := d.addPayload(manifest.Entry{Path: path, Reason: manifest.Requested}); err != nil {
			return err
		}
		d.examine()
	}
	seen := map[string]bool{"/": true}
	for _, path := range spec.Publish {
		for above := content.Parent(path); d.listed[path] && !seen[above]; above = content.Parent(above) {
			seen[above] = true
			info := repository.Stat(d.r, above)
			if info == nil || !info.IsPage() || live.Publications.Get(d.r, above) != nil || !d.readers.mayRead(spec.Requester, above) {
				continue
			}
			if err := d.addPayload(manifest.Entry{Path: above, Reason: manifest.Parent, With: path}); err != nil {
				return err
			}
		}
	}
	return nil
}

// examine reads the entries that were added since it last did, whose nodes are still in the cache.
func (d *releaseDrawing) examine() {
	for ; d.examined < len(d.Entries); d.examined++ {
		entry := d.Entries[d.examined]
		if err := checkTimes(d.r, &manifest.Manifest{Entries: []manifest.Entry{entry}}); err != nil {
			d.faults = append(d.faults, review.Obstacle{Path: entry.Path, Err: err})
		}
		d.uses[entry.Path] = live.UsesOf(d.r, history.ReadLazily(d.r, RefOf(entry)))
	}
}

// setDepths gives each publication a Depth above that of all it needs. Of pages that need each other, one
// has to come first.
func setDepths(entries []manifest.Entry, uses map[string][]string) {
	unvisited := map[string]*manifest.Entry{}
	for i := range entries {
		if entries[i].Action == manifest.Publish {
			unvisited[entries[i].Path] = &entries[i]
		}
	}
	published := maps.Clone(unvisited)
	var visit func(entry *manifest.Entry)
	visit = func(entry *manifest.Entry) {
		delete(unvisited, entry.Path)
		needs := uses[entry.Path]
		if parent := content.Parent(entry.Path); entry.Reason != manifest.Part && !slices.Contains(uses[parent], entry.Path) {
			needs = append(needs, parent)
		}
		for _, path := range needs {
			// Delivery sends assets and fragments before all pages anyway, and a link to a live page works already.
			needed, embedded := published[path], reference.IsEmbedded(path)
			if needed == nil || needed == entry || embedded != reference.IsEmbedded(entry.Path) || !embedded && needed.Live != "" {
				continue
			}
			if unvisited[path] != nil {
				visit(needed)
			}
			entry.Depth = max(entry.Depth, min(needed.Depth, 254)+1)
		}
	}
	for i := range entries {
		if unvisited[entries[i].Path] != nil {
			visit(&entries[i])
		}
	}
}

// IsCurrent reports whether the content and the public side are, at each of a manifest's paths, as they
// were when it was drawn up. It reads no nodes, so it costs a fraction of drawing it up again.
func IsCurrent(r storage.Reader, m *manifest.Manifest) bool {
	for _, entry := range m.Entries {
		if liveRevision(r, entry.Path) != entry.Live {
			return false
		}
		if entry.Action == manifest.Withdraw {
			continue
		}
		info := repository.Stat(r, entry.Path)
		if info == nil || info.Revision != RefOf(entry) || info.HasParts && !slices.Equal(partNames(r, entry.Path), entry.Children) {
			return false
		}
	}
	return true
}

func liveRevision(r storage.Reader, path string) string {
	if publication := live.Publications.Get(r, path); publication != nil {
		return publication.Revision
	}
	return ""
}

func partNames(r storage.Reader, path string) (names []string) {
	for child := range repository.Children(r, path, 0) {
		if !child.IsPage {
			names = append(names, child.Name)
		}
	}
	return names
}
