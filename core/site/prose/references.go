package prose

import (
	"net/url"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/site/content"
)

// References returns the paths of the assets that a node's blocks show or link to, sorted.
func References(root *content.Node) (paths []string) {
	if root != nil && root.IsMarkdown() && !strings.Contains(root.Body().Props[content.MarkdownProp].Text(), content.AssetRoot) {
		return nil // without rendering it, since this runs in the commit loop
	}
	for _, block := range Blocks(root) {
		if path := block.Asset(); path != "" {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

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
