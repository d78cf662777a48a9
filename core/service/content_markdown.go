package service

import (
	"net/url"
	"path"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/repository"
)

// locate finds the asset that a Markdown page means by an image's address: beside its file, in its
// bundle, or from the top of the site, which for Hugo is the folder static. Other addresses stay as they are.
func (in *view) locate(payload *repository.Payload, address string) string {
	link, err := url.Parse(address)
	if err != nil || link.Host != "" || !payload.Root.IsMarkdown() {
		return address
	}
	file, _ := payload.Root.SiteFile(payload.Path)
	candidates := []string{path.Join(path.Dir(file), link.Path), path.Join(payload.Path, link.Path)}
	if path.IsAbs(link.Path) {
		candidates = nil
		for top := payload.Path; top != "/"; top = content.Parent(top) {
			candidates = append(candidates, path.Join(top, link.Path), path.Join(top, "static", link.Path))
		}
	}
	for _, candidate := range candidates {
		if node := repository.Node(in.r, candidate); node != nil && node.Type == content.AssetType && in.reads(candidate) {
			return candidate
		}
	}
	return address
}
