package prose

import (
	"net/url"

	"github.com/wftui/wftui/core/site/content"
)

// Asset returns the path of the asset that a block refers to, or "".
func (b Block) Asset() string {
	ref := b.Ref
	if link, err := url.Parse(ref); err == nil && link.Host == "" {
		ref = link.Path
	}
	path, err := content.CleanPath(ref)
	if err != nil || !content.Within(path, content.AssetRoot) {
		return ""
	}
	document, _ := content.Split(path)
	return document
}
