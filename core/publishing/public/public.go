// Package public gives the form in which a document leaves the workspace: which files it becomes,
// and what is left out of them. Every target and every preview gets its bytes from here.
package public

import (
	"strings"
	"time"

	"github.com/wftui/wftui/core/publishing/public/geotag"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/text"
)

// Node returns a tree without what is never public: login names, annotations and import markers.
func Node(root *content.Node) *content.Node {
	return content.Build(filtered{tree: root, keepPositions: true})
}

// filtered is a tree without what is private.
type filtered struct {
	tree          content.Tree
	keepPositions bool
}

// Visit implements content.Tree.
func (f filtered) Visit(v content.Visitor) {
	f.tree.Visit(&filter{next: v, keepPositions: f.keepPositions})
}

// filter passes on to a visitor what is public.
type filter struct {
	next          content.Visitor
	keepPositions bool
	depth         int // of the present node, from 1
	assetDepth    int // of the outermost asset that is open, or 0
}

func (f *filter) inAsset() bool { return f.assetDepth > 0 }

func (f *filter) Enter(id content.ID, name, nodeType string) bool {
	if f.depth > 0 && f.dropsNode(name) || !f.next.Enter(id, name, nodeType) {
		return false
	}
	f.depth++
	if !f.inAsset() && nodeType == content.AssetType {
		f.assetDepth = f.depth
	}
	return true
}

func (f *filter) Property(name string, value content.Value) {
	if !f.dropsProperty(name) && !isForgedStamp(name, value) {
		f.next.Property(name, value)
	}
}

func (f *filter) Leave() {
	if f.depth == f.assetDepth {
		f.assetDepth = 0
	}
	f.depth--
	f.next.Leave()
}

// isForgedStamp reports whether a stamp holds anything but a time. Stamps are no part of a revision, so
// no reviewer would have seen that.
func isForgedStamp(name string, value content.Value) bool {
	if !content.IsStamp(name) {
		return false
	}
	_, err := text.ParseTime(value.Text(), time.UTC)
	return err != nil || value.List
}

// A position counts only in an asset: on a page, such as a shop's, an author has put it there to be seen.
func (f *filter) dropsProperty(name string) bool {
	return content.IsPrivateProperty(name) || f.inAsset() && !f.keepPositions && strings.Contains(name, ":") && geotag.IsPosition(name)
}

func (f *filter) dropsNode(name string) bool {
	return content.IsPrivateNode(name) || f.inAsset() && name == content.AssetCommentsName
}
