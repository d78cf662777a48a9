package assets

import (
	"context"
	"strings"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/plugins/assets/media"
	"github.com/wftui/wftui/plugins/sdk"
)

// reset removes what came from an earlier original. It decodes nothing, so if a later step fails on
// the new file, the asset does not go on showing the old one's picture, words and metadata.
func reset(_ context.Context, a *asset, _ sdk.NoArgs) error {
	isReplaced := a.isOutdated(a.node.Body())
	if renditions := a.node.Find(content.RenditionsPath); renditions != nil {
		for _, rendition := range renditions.Children {
			if a.isOutdated(rendition.Body()) || isReplaced && strings.HasPrefix(rendition.Name, content.DerivedPrefix) {
				a.removeRendition(rendition.Name)
			}
		}
	}
	parts, err := a.job.Node(a.at(subassetsName))
	if err != nil {
		return err
	}
	isWord := a.node.Metadata()["dc:format"].Text() == string(media.DOCX) // its images belong to the page that was made of it
	if parts != nil && a.isOutdated(parts) && !isWord {
		a.job.Remove(a.at(subassetsName))
	}
	if !isReplaced || a.node.Metadata() == nil {
		return nil
	}
	if _, err := a.merge(nil); err != nil {
		return err
	}
	for _, name := range []string{"dc:format", "dam:size", "dam:sha1"} {
		a.setMetadata(name, nil)
	}
	return nil
}

func (a *asset) isOutdated(derived *content.Node) bool {
	madeFrom := derived.Props[content.SourceProp].Text()
	return madeFrom != "" && madeFrom != a.source.Hash
}
