// Package public gives the form in which a document leaves the workspace: which files it becomes,
// and what is left out of them. Every target and every preview gets its bytes from here.
package public

import (
	"maps"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/publishing/public/geotag"
	"github.com/wftui/wftui/core/site/content"
)

// Node returns a tree without what is never public: login names, annotations and import markers.
// It shares the nodes that lose nothing.
func Node(root *content.Node) *content.Node { return filter{keepPositions: true}.apply(root) }

// filter removes what is private from a tree.
type filter struct {
	keepPositions bool
	inAsset       bool
}

func (f filter) apply(node *content.Node) *content.Node {
	if node == nil {
		return nil
	}
	f.inAsset = f.inAsset || node.Type == content.AssetType
	filtered := *node
	for name, value := range node.Props {
		if f.dropsProperty(name) || isForgedStamp(name, value) {
			if len(filtered.Props) == len(node.Props) {
				filtered.Props = maps.Clone(node.Props)
			}
			delete(filtered.Props, name)
		}
	}
	filtered.Children = make([]*content.Node, 0, len(node.Children))
	for _, child := range node.Children {
		if !f.dropsNode(child.Name) {
			filtered.Children = append(filtered.Children, f.apply(child))
		}
	}
	if len(filtered.Props) == len(node.Props) && slices.Equal(filtered.Children, node.Children) {
		return node
	}
	return &filtered
}

// isForgedStamp reports whether a stamp holds anything but a time. Stamps are no part of a revision, so
// no reviewer would have seen that.
func isForgedStamp(name string, value content.Value) bool {
	if !content.IsStamp(name) {
		return false
	}
	_, err := content.Parse(content.TypeDate, value.Text())
	return err != nil || value.List
}

// A position counts only in an asset: on a page, such as a shop's, an author has put it there to be seen.
func (f filter) dropsProperty(name string) bool {
	return content.IsPrivateProperty(name) || f.inAsset && !f.keepPositions && strings.Contains(name, ":") && geotag.IsPosition(name)
}

// AEM keeps the team's remarks on an asset in its node comments.
func (f filter) dropsNode(name string) bool {
	return content.IsPrivateNode(name) || f.inAsset && name == "comments"
}
