package interchange

import (
	"slices"
	"strings"

	"github.com/wftui/wftui/core/site/content"
)

// Originals are the plain files of an upload, by the path of the asset that each becomes.
type Originals map[string]*content.Node

// newOriginalLabel names the version that keeps an asset whose original is replaced.
const newOriginalLabel = "Before a new original"

var sourceRenditions = []string{content.OriginalName, content.UploadedName}

// holds reports whether an asset has a file's bytes as its original, or had before XMP writeback.
func holds(asset, file *content.Node) bool {
	incoming, _, _ := file.File()
	return slices.ContainsFunc(sourceRenditions, func(name string) bool {
		rendition := asset.Find(content.RenditionsPath + "/" + name)
		if rendition == nil {
			return false
		}
		bytes, _, _ := rendition.File()
		return bytes == incoming
	})
}

// withOriginal returns placeholders that change no more of the present asset than its renditions.
func withOriginal(present, fresh, original *content.Node) *content.Node {
	renditions := present.Find(content.RenditionsPath)
	if present.Child(content.ContentName) == nil {
		return fresh
	}
	if holds(present, original) {
		return &content.Node{Name: fresh.Name}
	}
	replaced := &content.Node{Name: content.Name(content.RenditionsPath), Type: "nt:folder", Children: []*content.Node{original}}
	if renditions != nil {
		for _, rendition := range renditions.Children {
			if !slices.Contains(sourceRenditions, rendition.Name) && !strings.HasPrefix(rendition.Name, content.DerivedPrefix) {
				replaced.Children = append(replaced.Children, rendition)
			}
		}
	}
	return &content.Node{Name: fresh.Name, Children: []*content.Node{{Name: content.ContentName, Children: []*content.Node{replaced}}}}
}
