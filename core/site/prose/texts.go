package prose

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/site/content"
)

// Text is one item of a property that holds words for a reader.
type Text struct {
	Path     string // of its node, relative to the root
	Property string
	Item     int
	Value    string
	HTML     bool
}

var worded = slices.Concat(pageProse, componentProse,
	[]string{content.TitleProp, "title", "heading", "headline", "pretitle", "cq:panelTitle", "alt", "actionText",
		"summary", "excerpt", "linkTitle", "menuTitle", "sidebar_label"})

// menuEntry matches the nodes that a page's entries in its site's menus become: by menu, by number, or both.
var menuEntry = regexp.MustCompile(`^` + content.ContentName + `/menus?(?:/[^/]+)?(?:/\d+)?$`)

// IsMenuName reports whether a property of a Markdown page's node names one of its menu entries.
func IsMenuName(path, property string) bool { return property == "name" && menuEntry.MatchString(path) }

// LooksLikeHTML reports whether a value would be read as markup.
func LooksLikeHTML(value string) bool { return startsWithTag.MatchString(value) }

// Texts returns all that a translation of a page must cover.
func Texts(page *content.Node) (texts []Text) {
	for path, node := range page.Body().Walk(content.ContentName) {
		if isNote(page, path) {
			continue
		}
		for _, name := range slices.Sorted(maps.Keys(node.Props)) {
			value := node.Props[name]
			for i, item := range value.Items {
				html := LooksLikeHTML(item) || name == "text" && first(node.Props, "textIsRich") == "true"
				isWorded := slices.Contains(worded, name) || IsMenuName(path, name) && page.IsMarkdown()
				if value.Type == content.TypeString && strings.TrimSpace(item) != "" && (html || isWorded) {
					texts = append(texts, Text{Path: path, Property: name, Item: i, Value: item, HTML: html})
				}
			}
		}
	}
	return texts
}

// isNote reports whether a node of a page holds the team's remarks, which no reader sees.
func isNote(page *content.Node, path string) bool {
	return slices.ContainsFunc(strings.Split(path, "/"), func(name string) bool {
		return content.IsPrivateNode(name) || page.Type == content.AssetType && name == content.AssetCommentsName
	})
}
