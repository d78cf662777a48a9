package prose

import (
	"maps"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/text"
)

const fragmentPath = content.ContentName + "/data" // holds a content fragment's variations

func (r *reader) asset(root *content.Node) {
	r.text(content.ContentName, root.Body().Props["jcr:description"], false)
	if metadata := root.Find(content.MetadataPath); metadata != nil {
		for _, name := range assetProse {
			r.text(content.MetadataPath, metadata.Props[name], false)
		}
	}
	if _, mediaType, ok := root.File(); ok && strings.HasPrefix(mediaType, "image/") || root.FreshRendition(content.ThumbnailName) != nil {
		r.add(Block{Kind: Image, Text: root.Name, Path: content.OriginalPath})
	}
	if extracted := root.FreshRendition(content.TextName); extracted != nil {
		for paragraph := range strings.SplitSeq(text.UnixLines(excerpt(extracted.Body().Props[content.TextProp].Text())), "\n\n") {
			r.add(Block{Kind: Quote, Text: paragraph, Path: content.OriginalPath})
		}
	}
	r.fragment(root)
}

// Fragment returns the text of a content fragment, and nothing for any other asset.
func Fragment(asset *content.Node) []Block {
	var r reader
	r.fragment(asset)
	return r.blocks
}

func (r *reader) fragment(root *content.Node) {
	if data := root.Find(fragmentPath); data != nil {
		for _, variation := range data.Children {
			at := fragmentPath + "/" + variation.Name
			if variation.Name != "master" {
				r.add(Block{Kind: Heading, Level: 2, Text: "Variation " + variation.Name, Path: at})
			}
			r.elements(at, variation.Props)
		}
	}
}

// excerpt returns the text of a file, or the start of a long one.
func excerpt(whole string) string {
	const mostBytes = 64 << 10
	if len(whole) <= mostBytes {
		return whole
	}
	return strings.ToValidUTF8(whole[:mostBytes], "") + "…"
}

// elements adds a content fragment's short fields, and then its long texts. Each group goes by name,
// because their order is known only to the fragment's model.
func (r *reader) elements(at string, props content.Properties) {
	var long []string
	for _, name := range slices.Sorted(maps.Keys(props)) {
		switch v := props[name]; {
		case strings.ContainsAny(name, ":@") || v.Text() == "" || v.Type == content.TypeBinary:
		case first(props, name+"@ContentType") != "" || startsWithTag.MatchString(v.Text()):
			long = append(long, name)
		case strings.HasPrefix(v.Text(), "/content/dam/") && !v.List:
			r.add(Block{Kind: kindOfFile(v.Text()), Text: name, Ref: v.Text(), Path: at})
		default:
			r.add(Block{Kind: Item, Level: 1, Text: name + ": " + strings.Join(v.Items, ", "), Path: at})
		}
	}
	for _, name := range long {
		if len(long) > 1 {
			r.add(Block{Kind: Heading, Level: 2, Text: name, Path: at})
		}
		r.text(at, props[name], first(props, name+"@ContentType") == "text/html")
	}
}
