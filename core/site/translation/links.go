package translation

import (
	"regexp"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/reference"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/storage"
)

// localiser points links at a language's own pages, assets and fragments, where those exist.
type localiser struct {
	reader           storage.Reader
	sourceRoot, root string
}

// sitePath matches an address from a site's root, with the character before it.
var sitePath = regexp.MustCompile(`(?:^|[\s"'(=,])/[^\s"'<>()?#,]+`)

// localise returns a copy of a tree, or nil for nil.
func (l localiser) localise(node *content.Node) *content.Node {
	if node == nil || l.root == "" {
		return node
	}
	copied := &content.Node{ID: node.ID, Name: node.Name, Type: node.Type, Props: content.Properties{}}
	for name, value := range node.Props {
		if !reference.IsBookkeeping(name) && name != content.FrontMatterProp {
			value.Items = slices.Clone(value.Items)
			for i, item := range value.Items {
				value.Items[i] = sitePath.ReplaceAllStringFunc(item, func(match string) string {
					slash := strings.IndexByte(match, '/')
					return match[:slash] + l.address(match[slash:])
				})
			}
		}
		copied.Props[name] = value
	}
	for _, child := range node.Children {
		copied.Children = append(copied.Children, l.localise(child))
	}
	return copied
}

// address returns the language's own counterpart of an address, or else the address.
func (l localiser) address(address string) string {
	from, to := "/"+content.Name(l.sourceRoot), "/"+content.Name(l.root)
	var own, document string
	switch rest, inSource := strings.CutPrefix(address, l.sourceRoot); {
	case content.Within(address, l.root):
		return address
	case inSource && (rest == "" || rest[0] == '/' || rest[0] == '.'):
		own = l.root + rest
		document = own
	case content.Parent(l.sourceRoot) != content.Parent(l.root): // the original's language has no folder of its own
		own = to + address
		document = l.root + strings.TrimSuffix(address, "/")
	case strings.HasPrefix(address, from+"/"): // as a Markdown site links
		own = to + address[len(from):]
		document = content.Parent(l.root) + strings.TrimSuffix(own, "/")
	case reference.IsEmbedded(address):
		own = strings.Replace(address, from+"/", to+"/", 1)
		document = own
	default:
		return address
	}
	if _, found := (reference.Link{Text: document}).Resolve(func(path string) bool { return repository.IsPageOrAsset(l.reader, path) }); found {
		return own
	}
	return address
}

// rootsOf returns what is left of an original's and a copy's paths without the ending that they share.
func rootsOf(original, copied string) (sourceRoot, root string) {
	for original != "/" && content.Name(original) == content.Name(copied) {
		original, copied = content.Parent(original), content.Parent(copied)
	}
	return original, copied
}
