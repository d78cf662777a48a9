package builtin

import (
	"context"
	"fmt"
	"strings"

	"github.com/google/uuid"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/translation/xliff"
	"github.com/wftui/wftui/plugins/internal/convert"
	"github.com/wftui/wftui/plugins/sdk"
)

// copier makes and finds the copies of one language.
type copier struct {
	convert.Job
	ctx      context.Context
	args     languageCopyArgs
	language string // as it was typed
}

// place is where an original and its copy lie.
type place struct {
	sourceRoot, root string
	sourceLanguage   string
	named            bool // the original's path names its language
}

func (p place) copyOf(original string) string { return p.root + original[len(p.sourceRoot):] }

func (c copier) placeOf(original string) (p place, err error) {
	if p.sourceRoot, err = languageRoot(c.Job, original); err != nil {
		return p, err
	}
	parent := p.sourceRoot
	p.sourceLanguage = languageOf(strings.ToLower(c.args.From))
	if tag := languageOf(content.Name(p.sourceRoot)); tag != "" {
		p.sourceLanguage, p.named, parent = tag, true, content.Parent(p.sourceRoot)
	}
	p.root, err = copyRoot(c.Job, parent, c.language)
	return p, err
}

// copy has an original translated, and returns the path of its copy. One that exists keeps its text.
func (c copier) copy(original string) (string, error) {
	p, err := c.placeOf(original)
	if err != nil {
		return "", err
	}
	if p.sourceLanguage == languageOf(c.language) {
		return "", sdk.Permanent(fmt.Errorf("%s is in the language %s already", original, c.language))
	}
	if err := c.provide(p, original, true); err != nil {
		return "", err
	}
	path := p.copyOf(original)
	if err := c.copySiteFiles(original, path); err != nil {
		return "", err
	}
	c.Translate(sdk.Translation{Original: original, Copy: path, SourceLanguage: p.sourceLanguage, Language: languageOf(c.language), Model: c.args.Start})
	if c.args.Start != "" {
		variables := c.Vars().Native()
		if _, has := variables["language"]; has {
			variables["language"] = c.language
		}
		c.Start(c.args.Start, path, variables)
	}
	return path, nil
}

// copyIfNew is copy for a fragment that belongs to a language and has no copy yet. Many pages share
// a fragment, so updating it is a request of its own.
func (c copier) copyIfNew(original string) error {
	p, err := c.placeOf(original)
	if err != nil || !p.named || p.sourceLanguage == languageOf(c.language) {
		return err
	}
	if existing, err := c.Node(p.copyOf(original)); err != nil || existing != nil {
		return err
	}
	_, err = c.copy(original)
	return err
}

// provide sees to it that an original, and each page above it, has a copy at the matching path. A copy
// that is elsewhere, because the original was renamed, moves there. Only a whole one gets the original's body.
func (c copier) provide(p place, original string, whole bool) error {
	if original != p.sourceRoot {
		if err := c.provide(p, content.Parent(original), false); err != nil {
			return err
		}
	}
	path := p.copyOf(original)
	source, err := c.Node(original)
	if err != nil {
		return err
	}
	existing, err := c.Node(path)
	if err == nil && existing == nil && original != p.sourceRoot {
		existing, err = c.follow(p, source, path)
	}
	switch {
	case err != nil:
		return err
	case existing == nil && !whole:
		c.AddTree(path, placeholder(source))
	case existing == nil:
		c.AddTree(path, &content.Node{Type: source.Type, Children: []*content.Node{xliff.CopyBody(source, p.sourceLanguage, languageOf(c.language))}})
	case whole && existing.Body() == existing:
		c.AddTree(content.Join(path, content.ContentName), xliff.CopyBody(source, p.sourceLanguage, languageOf(c.language)))
	}
	return nil
}

// follow moves the copy of a renamed original to its new path, and returns it; or nil if there is none.
func (c copier) follow(p place, source *content.Node, path string) (*content.Node, error) {
	statement := fmt.Sprintf("SELECT * FROM [nt:base] WHERE ISDESCENDANTNODE('%s') AND [%s] = '%s'",
		strings.ReplaceAll(p.root, "'", "''"), content.OriginalProp, uuid.UUID(source.ID))
	found, err := c.Query(c.ctx, statement)
	if err != nil || len(found) == 0 || source.ID == (content.ID{}) {
		return nil, err
	}
	former, _ := content.Split(found[0])
	if content.Within(path, former) {
		return nil, nil
	}
	c.Move(former, path)
	return c.Node(path)
}

// placeholder stands for a page or a folder above a copy, until that is translated itself.
func placeholder(source *content.Node) *content.Node {
	if source.Type != content.PageType {
		return &content.Node{Type: content.FolderType}
	}
	original := content.String(uuid.UUID(source.ID).String())
	if source.IsMarkdown() || source.IsSiteFolder() { // a page with content would be published as JSON among the site's files
		return &content.Node{Type: content.PageType, Props: content.Properties{
			content.SiteFileProp: content.String(content.SiteFolder), content.OriginalProp: original,
		}}
	}
	return content.NewPage(content.Properties{content.TitleProp: content.String(source.Title()), content.OriginalProp: original})
}
