// Package reference finds the pages and assets that a node points to.
//
// It goes by the values and not by the names of properties, since every team's components name
// theirs differently. Any text that holds a path below /content counts: a bare path, a link in HTML
// or Markdown, a srcset, a url() in CSS, a string in JSON.
package reference

import (
	"html"
	"net/url"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/site/content"
)

const (
	contentRoot = "/content/"
	// ExperienceFragmentRoot holds the pages that other pages embed.
	ExperienceFragmentRoot = "/content/experience-fragments"
)

// Link is one mention of a path. Where the path ends is known only to Resolve.
type Link struct {
	Node     string // that holds it, relative to the root
	Property string
	Text     string // decoded, from the path's first slash to the last character that could belong to it
	bare     bool   // it is the property's whole value
}

// Links returns the links of a node and of all below it, in order. It leaves out what never goes public.
func Links(tree content.Tree) []Link { return linksExcept(tree, IsBookkeeping) }

func linksExcept(tree content.Tree, skips func(property string) bool) []Link {
	finder := linkFinder{skips: skips}
	tree.Visit(&finder)
	return finder.links
}

// linkFinder is the content.Visitor that collects links.
type linkFinder struct {
	skips func(property string) bool
	open  []string // the names from the root down to the present node
	links []Link
}

func (f *linkFinder) Enter(_ content.ID, name, _ string) bool {
	if len(f.open) > 0 && content.IsPrivateNode(name) {
		return false
	}
	f.open = append(f.open, name)
	return true
}

func (f *linkFinder) Property(name string, value content.Value) {
	for _, item := range value.Items {
		links := LinksIn(item)
		if len(links) == 0 || f.skips(name) {
			continue
		}
		for _, link := range links {
			link.Node, link.Property = strings.Join(f.open[1:], "/"), name
			f.links = append(f.links, link)
		}
	}
}

func (f *linkFinder) Leave() { f.open = f.open[:len(f.open)-1] }

// IsBookkeeping reports whether a property holds paths that a visitor's page does not use.
func IsBookkeeping(property string) bool {
	switch property {
	case "cq:parentPath", "cq:master", "cq:translationSourcePath", "cq:translationSourceJcrPath",
		"dam:folderThumbnailPaths", "dam:relativePath", content.TextProp:
		return true
	}
	return content.IsPrivateProperty(property)
}

// linkOpeners are the characters that may come before a link.
const linkOpeners = " \t\r\n\"'`(<>=,;[|"

// LinksIn cuts the links out of one value.
func LinksIn(value string) (links []Link) {
	if !strings.Contains(value, "content") {
		return nil
	}
	if strings.Contains(value, "&") {
		value = html.UnescapeString(value)
	}
	value = strings.ReplaceAll(value, `\/`, "/") // as JSON may write it
	for offset := 0; ; offset += len(contentRoot) {
		found := strings.Index(value[offset:], contentRoot)
		if found < 0 {
			return links
		}
		offset += found
		if offset > 0 && !strings.ContainsRune(linkOpeners, rune(value[offset-1])) {
			continue // the middle of another path, or of another site's address
		}
		text := value[offset:min(len(value), offset+content.MaxPathBytes)]
		if end := strings.IndexAny(text, "\"<>\\\t\r\n"); end >= 0 {
			text = text[:end]
		}
		links = append(links, Link{Text: text, bare: len(text) == len(value)})
	}
}

// pathEnds are the characters that may follow a path. A dot begins Sling's selectors and extension.
const pathEnds = ".?# '`),;]|&"

// Resolve returns the document that a link leads to. As Sling does, it takes the longest beginning of
// the link that names one, so /a.pdf.coredownload.pdf leads to /a.pdf and /en.html to /en. Exists
// says whether a path is a page or an asset. If none is, Resolve returns its best guess and false.
func (l Link) Resolve(exists func(document string) bool) (document string, found bool) {
	const mostTries = 32 // prose after a path has an end at every word
	var ends []int
	for i := 0; i < len(l.Text) && len(ends) < mostTries; i++ {
		if strings.IndexByte(pathEnds, l.Text[i]) >= 0 {
			ends = append(ends, i)
		}
	}
	for _, end := range slices.Backward(append(ends, len(l.Text))) {
		for _, document := range documentsOf(l.Text[:end]) {
			if exists(document) {
				return document, true
			}
		}
	}
	return l.guess(), false
}

// guess names the target of a link that leads nowhere.
func (l Link) guess() string {
	text, ends := l.Text, "?# '`),;]|"
	if l.bare {
		ends = "?#"
	}
	if end := strings.IndexAny(text, ends); end >= 0 {
		text = text[:end]
	}
	text = strings.TrimRight(text, ".")
	if !content.Within(text, content.AssetRoot) {
		text = strings.TrimSuffix(text, ".html")
	}
	if documents := documentsOf(text); len(documents) > 0 {
		return documents[0]
	}
	return text
}

// documentsOf returns the documents that a text may name: read as an address, and as it stands.
func documentsOf(text string) (documents []string) {
	spellings := []string{text}
	if decoded, err := url.PathUnescape(text); err == nil && decoded != text {
		spellings = []string{decoded, text}
	}
	for _, spelling := range spellings {
		// Sling writes a namespace as _jcr_ in addresses.
		if path, err := content.CleanPath(strings.ReplaceAll(spelling, "/_jcr_content", "/"+content.ContentName)); err == nil {
			document, _ := content.Split(path)
			documents = append(documents, document)
		}
	}
	return documents
}

// IsEmbedded reports whether a page shows the document at a path as a part of itself: an asset, a
// content fragment or an experience fragment. Anything else is a page that it only links to.
func IsEmbedded(path string) bool {
	return content.Within(path, content.AssetRoot) || content.Within(path, ExperienceFragmentRoot)
}

// Targets returns the documents that a node's links lead to, and the guesses for those that lead
// nowhere. Both are sorted and without repeats.
func Targets(tree content.Tree, exists func(document string) bool) (found, missing []string) {
	resolved := map[string]bool{}
	for _, link := range Links(tree) {
		if resolved[link.Text] {
			continue
		}
		resolved[link.Text] = true
		if document, ok := link.Resolve(exists); ok {
			found = append(found, document)
		} else {
			missing = append(missing, document)
		}
	}
	slices.Sort(found)
	slices.Sort(missing)
	return slices.Compact(found), slices.Compact(missing)
}
