package interchange

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	"github.com/wftui/wftui/core/site/content"
)

// completedAsset returns an asset of a package or of Sling JSON, or a placeholder with parts of one, with
// what it must keep of the present one. present and base may be nil.
func (e *examination) completedAsset(present, base, incoming *content.Node) *content.Node {
	// An export of ours already holds all that processing would add.
	needsProcessing := isDefined(incoming) && isDefined(incoming.Child(content.ContentName)) && !isProcessed(incoming)
	if needsProcessing {
		incoming = stamped(incoming)
	}
	if present == nil {
		return incoming
	}
	// Replacing a processed asset would have it processed again.
	isAsLastTime := needsProcessing && present.Body().Props[content.ImportedProp].Equal(incoming.Body().Props[content.ImportedProp])
	if isProcessed(present) && isAsLastTime && !e.ReplaceAssets && !e.Overwrite {
		e.status = keptAsset
	}
	if earlier := cmp.Or(base, present); originalOf(incoming) == "" && originalOf(earlier) != "" && replacesOriginal(incoming) {
		return withChild(incoming, overlaid(earlier.Body(), incoming.Child(content.ContentName)))
	}
	return incoming
}

func isProcessed(asset *content.Node) bool {
	return asset.Body().Props[content.SourceProp].Text() != ""
}

// originalOf returns the hash of an asset's original, or "".
func originalOf(asset *content.Node) string {
	original := asset.Rendition(content.OriginalName)
	if original == nil {
		return ""
	}
	bytes, _, _ := original.File()
	return bytes.Hash
}

func hasNewOriginal(present, result *content.Node) bool {
	return originalOf(present) != "" && originalOf(present) != originalOf(result)
}

// replacesOriginal reports whether a tree defines the node with an asset's bytes, or one above it.
func replacesOriginal(n *content.Node) bool {
	for name := range namesIn(content.OriginalPath + "/" + content.ContentName) {
		if isDefined(n) {
			break
		}
		n = n.Child(name)
	}
	return isDefined(n)
}

// withRenditionsOfNewOriginal drops from a merged asset the renditions that were made from an earlier original.
func withRenditionsOfNewOriginal(present, merged, theirs *content.Node) *content.Node {
	if originalOf(merged) == originalOf(present) || originalOf(theirs) == "" {
		return merged
	}
	return withChild(merged, withChild(merged.Body(), theirs.Find(content.RenditionsPath)))
}

// renewedParts names the parts of an asset that launchers must hear of as in a first import. An original
// is then processed again, and metadata is not taken for a person's edit and written back.
func renewedParts(present, result *content.Node, wasMerged bool) (parts []string) {
	if present == nil || result.Type != content.AssetType || originalOf(result) == "" {
		return nil
	}
	if isProcessed(result) && !wasMerged {
		return nil
	}
	if !isProcessed(result) && originalOf(result) == originalOf(present) {
		parts = append(parts, content.OriginalPath)
	}
	if was, is := present.Find(content.MetadataPath), result.Find(content.MetadataPath); was != nil && is != nil && !isSameContent(was, is) {
		parts = append(parts, content.MetadataPath)
	}
	return parts
}

// stamped notes on an asset what the package said, by which the next import knows it after processing and edits.
func stamped(asset *content.Node) *content.Node {
	hash := sha256.New()
	for path, node := range asset.Walk("/") {
		fmt.Fprintf(hash, "%q %q\n", path, node.Type)
		for _, name := range slices.Sorted(maps.Keys(node.Props)) {
			if value := node.Props[name]; name != content.ImportedProp && !isAbsentBinary(value) {
				fmt.Fprintf(hash, "%q %s %t %q\n", name, value.Type, value.List, value.Items)
			}
		}
	}
	stamp := content.Properties{content.ImportedProp: content.String(fmt.Sprintf("%x", hash.Sum(nil)))}
	return withChild(asset, overlaid(asset.Body(), &content.Node{Props: stamp}))
}
