package service

import (
	"archive/tar"
	"bufio"
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/publishing/gate"
	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/publishing/public"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/core/site/interchange"
	"github.com/wftui/wftui/storage"
)

// siteDocument is a revision at a public path.
type siteDocument struct {
	path string
	ref  history.Ref
}

// load reads in a view of its own, so that a slow download keeps no snapshot open. Revisions never change.
func (d siteDocument) load(db *storage.DB) (named *content.Node, err error) {
	err = db.View(func(r storage.Reader) error {
		root := history.Read(r, d.ref)
		if root == nil {
			return fault.NotFound.New("the revision of %s has been erased", d.path)
		}
		named = new(*root)
		named.Name = content.Name(d.path)
		return nil
	})
	return named, err
}

// wholeRelease returns a release's entries, if the caller may be shown them all.
func (in *view) wholeRelease(name string) ([]manifest.Entry, error) {
	r, err := in.findRelease(name)
	if err != nil {
		return nil, err
	}
	drawing, err := r.Draw(in.r)
	if err != nil {
		return nil, err
	}
	reads := in.readerOf(r)
	if slices.ContainsFunc(drawing.Manifest.Entries, func(e manifest.Entry) bool { return !reads(e.Path) }) {
		return nil, fault.Denied.New("%s may not read all of the release %s", in.user.Name, name)
	}
	return drawing.Manifest.Entries, nil
}

func (c *call) publicForm() public.Form { return c.engine.Targets.Form }

func (c *call) previewRelease(request api.ReleaseRequest) (api.None, error) {
	site, err := read(c, func(in *view) (map[string]history.Ref, error) {
		entries, err := in.wholeRelease(request.Name)
		if err != nil {
			return nil, err
		}
		site := map[string]history.Ref{}
		for path, publication := range live.Publications.Scan(in.r, storage.Range{}) {
			if in.user.Can(access.Read, path) {
				site[path] = publication.Ref
			}
		}
		for _, entry := range entries {
			site[entry.Path] = gate.RefOf(entry)
			if entry.Action == manifest.Withdraw {
				delete(site, entry.Path)
			}
		}
		return site, nil
	})
	if err != nil {
		return api.None{}, err
	}
	out := bufio.NewWriter(c.request.Download)
	archive, files := tar.NewWriter(out), map[string]bool{}
	for _, path := range slices.Sorted(maps.Keys(site)) {
		files[path] = files[content.Parent(path)]
		if files[path] { // a target has an asset's bytes, and nothing below them
			continue
		}
		root, err := siteDocument{path, site[path]}.load(c.DB)
		if err = cmp.Or(err, c.ctx.Err()); err != nil {
			return api.None{}, err
		}
		_, _, files[path] = root.File()
		for _, file := range c.publicForm().Files(path, root) {
			if err := addToArchive(archive, file); err != nil {
				return api.None{}, fmt.Errorf("%s: %w", file.Name, err)
			}
		}
	}
	return api.None{}, cmp.Or(archive.Close(), out.Flush())
}

func addToArchive(archive *tar.Writer, file public.File) error {
	body, err := file.Open()
	if err != nil {
		return err
	}
	defer body.Close()
	if err := archive.WriteHeader(&tar.Header{Name: strings.TrimPrefix(file.Name, "/"), Mode: 0o644, Size: body.Size}); err != nil {
		return err
	}
	_, err = io.Copy(archive, body)
	return err
}

func (c *call) exportRelease(request api.ReleaseRequest) (api.None, error) {
	changes, err := read(c, func(in *view) (changes []interchange.PackageChange, err error) {
		entries, err := in.wholeRelease(request.Name)
		if err == nil && len(entries) == 0 { // FileVault would take a package without a filter to cover everything
			err = fault.Invalid.New("the release %s is empty", request.Name)
		}
		withdrawn, abovePublished := map[string]bool{}, map[string]bool{}
		for _, entry := range entries {
			withdrawn[entry.Path] = entry.Action == manifest.Withdraw
			for above := entry.Path; entry.Action == manifest.Publish && above != "/"; above = content.Parent(above) {
				abovePublished[above] = true
			}
		}
		stays := func(path string) bool { return !withdrawn[path] }
		for _, entry := range entries {
			change := interchange.PackageChange{Path: entry.Path}
			if entry.Action == manifest.Publish {
				change.Load = func() (*content.Node, error) { return siteDocument{entry.Path, gate.RefOf(entry)}.load(c.DB) }
			} else {
				change.KeepsChildren = abovePublished[entry.Path] || slices.ContainsFunc(live.PublishedWithin(in.r, entry.Path), stays)
			}
			changes = append(changes, change)
		}
		return changes, err
	})
	if err != nil {
		return api.None{}, err
	}
	return api.None{}, c.publicForm().WritePackage(c.ctx, c.request.Download, request.Name, changes)
}
