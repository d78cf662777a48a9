package interchange

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/site/content"
)

// packagedAsset returns an asset of a package or of Sling JSON, or a placeholder with parts of one,
// as it must be merged over present, which may be nil.
func (m *merger) packagedAsset(path string, incoming, present *content.Node) *content.Node {
	original, brought := originalOf(incoming)
	// An export of ours already holds all that processing would add.
	needsProcessing := incoming.Type != "" && isDefined(incoming.Child(content.ContentName)) && incoming.Body().Props[content.SourceProp].Text() == ""
	if needsProcessing {
		incoming = stamped(incoming)
	}
	if present == nil {
		return incoming
	}
	// Replacing a processed asset would have it processed again, and most of a package is as it was last time.
	isProcessed := present.Body().Props[content.SourceProp].Text() != ""
	isAsLastTime := needsProcessing && present.Body().Props[content.ImportedProp].Equal(incoming.Body().Props[content.ImportedProp])
	if isProcessed && isAsLastTime && !m.replaceAssets {
		m.plan.Kept = append(m.plan.Kept, path)
		return &content.Node{Name: incoming.Name}
	}
	switch presentOriginal, had := originalOf(present); {
	case !had:
	case !brought && replacesOriginal(incoming):
		return withBody(incoming, overlaid(present.Body(), incoming.Child(content.ContentName)))
	case brought && original != presentOriginal:
		m.keepOriginal(path)
	case brought && needsProcessing:
		m.renew(path, content.OriginalPath)
	}
	if brought && needsProcessing && present.Find(content.MetadataPath) != nil {
		m.renew(path, content.MetadataPath)
	}
	return incoming
}

// renew makes launchers hear of a part as created, as in a first import. An original is then processed
// again, and metadata is not taken for a person's edit and written back.
func (m *merger) renew(asset, part string) {
	m.plan.Before = append(m.plan.Before, content.Edit{Op: content.OpRemove, Path: content.Join(asset, part)})
}

func originalOf(asset *content.Node) (bytes content.Binary, found bool) {
	if original := asset.Rendition(content.OriginalName); original != nil {
		bytes, _, found = original.File()
	}
	return bytes, found
}

func isDefined(n *content.Node) bool { return n != nil && n.Type != "" }

// replacesOriginal reports whether a tree defines the node with an asset's bytes, or one above it.
func replacesOriginal(n *content.Node) bool {
	for name := range strings.SplitSeq(content.OriginalPath+"/"+content.ContentName, "/") {
		if isDefined(n) {
			break
		}
		n = n.Child(name)
	}
	return isDefined(n)
}

// stamped notes on an asset what the package said, by which the next import knows it after processing and edits.
func stamped(asset *content.Node) *content.Node {
	hash := sha256.New()
	for path, node := range asset.Walk("/") {
		fmt.Fprintf(hash, "%q %q\n", path, node.Type)
		for _, name := range slices.Sorted(maps.Keys(node.Props)) {
			if value := node.Props[name]; name != content.ImportedProp {
				fmt.Fprintf(hash, "%q %s %t %q\n", name, value.Type, value.List, value.Items)
			}
		}
	}
	stamp := content.Properties{content.ImportedProp: content.String(fmt.Sprintf("%x", hash.Sum(nil)))}
	return withBody(asset, overlaid(asset.Body(), &content.Node{Props: stamp}))
}

func withBody(document, body *content.Node) *content.Node {
	copied := *document
	copied.Children = slices.Clone(document.Children)
	if i := copied.ChildIndex(content.ContentName); i >= 0 {
		copied.Children[i] = body
	} else {
		copied.Children = append(copied.Children, body)
	}
	return &copied
}

// overlaid returns base with the properties and nodes of top, which may be nil. It removes nothing,
// and only bytes replace bytes.
func overlaid(base, top *content.Node) *content.Node {
	if top == nil {
		return base
	}
	merged := &content.Node{Name: base.Name, Type: base.Type, Props: content.Properties{}, Children: slices.Clone(base.Children)}
	maps.Copy(merged.Props, base.Props)
	for name, value := range top.Props {
		if base.Props[name].Type != content.TypeBinary || value.Type == content.TypeBinary {
			merged.Props[name] = value
		}
	}
	for _, child := range top.Children {
		if i := base.ChildIndex(child.Name); i >= 0 {
			merged.Children[i] = overlaid(base.Children[i], child)
		} else {
			merged.Children = append(merged.Children, child)
		}
	}
	return merged
}
