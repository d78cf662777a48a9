package service

import (
	"cmp"
	"io"
	"maps"
	"path"
	"strings"
	"unicode/utf8"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/interchange"
	"github.com/wftui/wftui/core/text"
)

// The most of a payload's text files that one preview spells out.
const (
	maxShownFileBytes = 256 << 10
	maxShownBytes     = 1 << 20
)

// fileChanges spells out the files that publishing a tree would add or replace. Rendering leaves
// things out, and a script or a template has no rendering at all.
func (c *call) fileChanges(top string, published, root *content.Node, room *int64) (changes []api.Difference) {
	siteFile, inSite := root.SiteFile(top)
	if _, mediaType, _ := root.File(); isPicture(mediaType) && !inSite {
		return nil // it is drawn
	}
	if published == nil && root.IsMarkdown() { // later, its properties' differences hold all of it
		written, _ := interchange.Markdown(root) // what cannot be written is not published
		changes = append(changes, api.Difference{Path: path.Base(siteFile), Kind: string(content.Added), After: written})
	}
	var earlier map[string]*content.Node
	if published != nil {
		earlier = maps.Collect(published.Walk(top))
	}
	var lastFile string
	for at, node := range root.Walk(top) {
		bytes, _, isFile := node.File()
		if !isFile || lastFile != "" && content.Within(at, lastFile) { // renditions and sub-assets get no files
			continue
		}
		lastFile = at
		change := api.Difference{Path: cmp.Or(strings.TrimPrefix(at[len(top):], "/"), node.Name), Kind: string(content.Added)}
		if was := earlier[at]; was != nil {
			if old, _, _ := was.File(); old.Hash == bytes.Hash {
				continue
			}
			change.Kind, change.Before = string(content.Changed), c.spellOut(was, room)
		}
		change.After = c.spellOut(node, room)
		changes = append(changes, change)
	}
	return changes
}

func isPicture(mediaType string) bool {
	return strings.HasPrefix(mediaType, "image/") && !strings.Contains(mediaType, "svg")
}

// spellOut returns a file's text while there is room, and else says what it is.
func (c *call) spellOut(file *content.Node, room *int64) string {
	bytes, mediaType, _ := file.File()
	if !isPicture(mediaType) && bytes.Size <= min(*room, maxShownFileBytes) {
		*room -= bytes.Size
		if written, err := c.readAll(bytes); err == nil && utf8.ValidString(written) && !strings.Contains(written, "\x00") {
			return written
		}
	}
	return "(" + mediaType + ", " + text.Bytes(bytes.Size) + "; not shown here)"
}

func (c *call) readAll(bytes content.Binary) (string, error) {
	file, err := c.Blobs.Open(bytes)
	if err != nil {
		return "", err
	}
	defer file.Close()
	all, err := io.ReadAll(file)
	return string(all), err
}
