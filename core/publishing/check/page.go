package check

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/prose"
	"github.com/wftui/wftui/core/site/reference"
)

// tagRoot holds tags, which pages name and do not link to.
const tagRoot = "/content/cq:tags"

func (s *site) deadLinks(d document) []string { return s.dead(d, false) }

func (s *site) deadAssets(d document) []string { return s.dead(d, true) }

// dead describes either the embedded or the linked targets of a document that would not be live.
func (s *site) dead(d document, embedded bool) (problems []string) {
	found, missing := reference.Targets(d.root, s.isKnown)
	targets := slices.DeleteFunc(slices.Concat(found, missing), func(target string) bool {
		return reference.IsEmbedded(target) != embedded || content.Within(target, tagRoot)
	})
	for _, target := range append(targets, s.relativeTargets(d, embedded)...) {
		if !s.isLive(target) {
			problems = append(problems, s.whyDead(target))
		}
	}
	return problems
}

// relativeTargets returns the pictures, or else the Markdown files, that a Markdown page names relative
// to its own file. What any other address leads to is up to the site's generator.
func (s *site) relativeTargets(d document, pictures bool) (targets []string) {
	if !d.root.IsMarkdown() {
		return nil
	}
	file, _ := d.root.SiteFile(d.path)
	for _, block := range prose.Blocks(d.root) {
		link, err := url.Parse(block.Ref)
		if err != nil || link.Scheme != "" || link.Host != "" || link.Path == "" || path.IsAbs(link.Path) {
			continue
		}
		target, inBundle := path.Join(path.Dir(file), link.Path), path.Join(d.path, link.Path)
		switch {
		case pictures != (block.Kind == prose.Image):
		case pictures && s.isKnown(inBundle):
			targets = append(targets, inBundle)
		case pictures:
			targets = append(targets, target)
		case content.IsIndexFile(path.Base(target)):
			targets = append(targets, path.Dir(target))
		case content.IsMarkdownFile(target):
			targets = append(targets, strings.TrimSuffix(target, path.Ext(target)))
		}
	}
	return targets
}

func (s *site) unnamedPictures(d document) (problems []string) {
	if d.root.Type != content.PageType {
		return nil
	}
	for _, block := range prose.Blocks(d.root) {
		if block.Kind == prose.Image && block.Text == "" && !s.needsNoAltText(d.root.Find(block.Path), block) {
			problems = append(problems, block.Ref+" has no alt text")
		}
	}
	return problems
}

// needsNoAltText reports whether an image component is decorative, or takes its alt text from its asset.
func (s *site) needsNoAltText(component *content.Node, image prose.Block) bool {
	if component == nil || component.Props["fileReference"].Text() != image.Ref {
		return false
	}
	if component.Props["isDecorative"].Text() == "true" {
		return true
	}
	asset, inherits := s.root(image.Asset()), component.Props["altValueFromDAM"].Text()
	if asset == nil || inherits == "false" { // an asset that is not live fails a check of its own
		return inherits == "true"
	}
	metadata := asset.Find(content.MetadataPath)
	return asset.Title() != "" || metadata != nil && metadata.Props["dc:description"].Text() != ""
}

func (*site) missingTitle(d document) []string {
	if d.root.Type != content.PageType || strings.TrimSpace(d.root.Title()) != "" || d.root.IsSiteFolder() {
		return nil
	}
	return []string{d.path + " has no title"}
}
