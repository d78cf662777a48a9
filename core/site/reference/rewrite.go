package reference

import (
	"html"
	"net/url"
	"strings"

	"github.com/wftui/wftui/core/site/content"
)

// Move says that all at and below one path is now at another.
type Move struct {
	From, To string
	// Exists says whether a path is a page or an asset now.
	Exists func(document string) bool
}

// existed is Exists as it was before the move.
func (m Move) existed(path string) bool {
	if content.Within(path, m.From) {
		return m.Exists(m.To + path[len(m.From):])
	}
	return m.Exists(path)
}

// breaks reports whether a link led to something that was moved, and nothing has taken its place.
func (m Move) breaks(link Link) bool {
	target, found := link.Resolve(m.existed)
	return found && content.Within(target, m.From) && !m.Exists(target)
}

// Edits returns what rewrites the links of the document at a path so that they follow the move. Selectors,
// fragments and each link's way of escaping stay as they are.
func (m Move) Edits(path string, root *content.Node) (edits []content.Edit) {
	for _, link := range linksExcept(root, ignoresMoves) {
		if !m.breaks(link) {
			continue
		}
		before := root.Find(link.Node).Props[link.Property]
		after := before
		after.Items = make([]string, len(before.Items))
		for i, item := range before.Items {
			after.Items[i] = m.rewrite(item)
		}
		if after.Equal(before) {
			continue
		}
		if node := content.Join(path, link.Node); len(edits) == 0 || edits[len(edits)-1].Path != node {
			edits = append(edits, content.Edit{Op: content.OpSet, Path: node, Props: content.Properties{}})
		}
		edits[len(edits)-1].Props[link.Property] = after
	}
	return edits
}

// ignoresMoves is IsBookkeeping, apart from the path by which a Word document knows its page.
func ignoresMoves(property string) bool {
	return property != content.SourceDocumentProp && IsBookkeeping(property)
}

// spellings are the ways in which a value may write a path.
var spellings = []func(string) string{
	func(path string) string { return path },
	escapePath,
	html.EscapeString,
	func(path string) string { return strings.ReplaceAll(path, "/", `\/`) },
}

func escapePath(path string) string { return (&url.URL{Path: path}).EscapedPath() }

func (m Move) rewrite(value string) string {
	var rewritten strings.Builder
	for at := 0; at < len(value); {
		was, now := m.linkAt(value, at)
		if was == "" {
			was, now = value[at:at+1], value[at:at+1]
		}
		rewritten.WriteString(now)
		at += len(was)
	}
	return rewritten.String()
}

// linkAt returns the old path and the new as they are written at a place in a value, if a broken link begins there.
func (m Move) linkAt(value string, at int) (was, now string) {
	if value[at] != '/' && value[at] != '\\' || at > 0 && !strings.ContainsRune(linkOpeners, rune(value[at-1])) {
		return "", ""
	}
	rest := value[at:min(len(value), at+content.MaxPathBytes)]
	for i, spell := range spellings {
		if !strings.HasPrefix(rest, spell(m.From)) {
			continue
		}
		if links := LinksIn(rest); len(links) == 0 || !m.breaks(links[0]) {
			return "", ""
		}
		if i == 0 && at > 0 && m.From == escapePath(m.From) { // a space would end a link inside a text
			return m.From, escapePath(m.To)
		}
		return spell(m.From), spell(m.To)
	}
	return "", ""
}
