package gate

import (
	"maps"
	"slices"

	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/storage"
)

// A rollback is planned path by path, and may give some paths up. This file makes pages of those paths again.

// settle has each page end up at one address at most, with its own files, and no moved page at none.
func (p *Rollback) settle(r storage.Reader) {
	for given := -1; given != len(p.LeftAlone); { // a page that stays may be in the way of another
		given = len(p.LeftAlone)
		p.keepToOneAddress(r)
		p.spareStranded(r)
	}
	p.keepPartsWithTheirPages(r)
}

// keepToOneAddress keeps a page from coming back at an old address while it is to be live at a newer one.
func (p *Rollback) keepToOneAddress(r storage.Reader) {
	newest := map[uint64]*live.Row{}
	for _, target := range p.targets {
		if target != nil && (newest[target.Ref.Document] == nil || newest[target.Ref.Document].Number < target.Number) {
			newest[target.Ref.Document] = target
		}
	}
	for _, path := range p.paths() {
		target := p.targets[path]
		if target == nil {
			continue
		}
		if address := live.AddressOf(r, target.Ref.Document); address != "" && !p.covers(address) || newest[target.Ref.Document] != target {
			p.keepDown(r, path, Superseded)
		}
	}
}

// spareStranded leaves a moved page where it is, if its old address has been given up.
func (p *Rollback) spareStranded(r storage.Reader) {
	for _, path := range slices.Sorted(maps.Keys(p.vacated)) {
		if p.covers(path) {
			continue
		}
		if address := live.AddressOf(r, p.vacated[path]); p.covers(address) && p.pageAfter(r, address) != p.vacated[path] {
			p.spare(r, address, Stranded)
		}
	}
}

// keepPartsWithTheirPages brings no file back to an address that is not to have the page which it went live with.
func (p *Rollback) keepPartsWithTheirPages(r storage.Reader) {
	for _, path := range p.paths() { // a page sorts before its parts
		target := p.targets[path]
		if target == nil || target.Reason != manifest.Part {
			continue
		}
		switch page := p.pageAfter(r, target.With); {
		case page == pageBefore(r, target):
		case page == 0 || p.covers(target.With):
			p.keepDown(r, path, Superseded)
		default:
			p.spare(r, path, Superseded)
		}
	}
}

// pageAfter returns the document that is live at a path after the rollback, or 0.
func (p *Rollback) pageAfter(r storage.Reader, path string) uint64 {
	if target := p.targets[path]; target != nil {
		return target.Ref.Document
	}
	if present := live.Publications.Get(r, path); present != nil && !p.covers(path) {
		return present.Ref.Document
	}
	return 0
}

// pageBefore returns the document that a part's row went live with.
func pageBefore(r storage.Reader, part *live.Row) uint64 {
	for _, row := range live.RowsAt(r, part.With) {
		if row.Number < part.Number {
			return row.Ref.Document
		}
	}
	return 0
}

// spare takes a path out of the rollback, so that it stays as it is with its parts.
func (p *Rollback) spare(r storage.Reader, path, why string) {
	p.LeftAlone = append(p.LeftAlone, manifest.Omission{Path: path, Why: why})
	p.forget(r, path)
}

// keepDown gives up what was to come back at a path. What has replaced that still comes down.
func (p *Rollback) keepDown(r storage.Reader, path, why string) {
	p.spare(r, path, why)
	p.takeDown(r, path)
}

// forget drops a path's target, with those of the parts that it has and that it was to get back.
func (p *Rollback) forget(r storage.Reader, path string) {
	var names []string
	if present := live.Publications.Get(r, path); present != nil {
		names = present.Children
	}
	if target := p.targets[path]; target != nil {
		names = slices.Compact(slices.Sorted(slices.Values(slices.Concat(names, target.Children))))
	}
	delete(p.targets, path)
	for _, name := range names {
		if name != content.ContentName {
			p.forget(r, content.Join(path, name))
		}
	}
}

// takeDown has the plan withdraw what is live at a path, with its parts, unless a target is set later.
func (p *Rollback) takeDown(r storage.Reader, path string) {
	if present := live.Publications.Get(r, path); present != nil {
		p.targets[path] = nil
		for _, name := range present.Children {
			if part := live.PartAt(r, content.Join(path, name)); part != nil {
				p.takeDown(r, part.Path)
			}
		}
	}
}
