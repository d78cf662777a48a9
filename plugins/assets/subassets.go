package assets

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"mime"
	"path"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/plugins/assets/media"
	"github.com/wftui/wftui/plugins/assets/office"
	"github.com/wftui/wftui/plugins/assets/pdf"
	"github.com/wftui/wftui/plugins/assets/picture"
	"github.com/wftui/wftui/plugins/sdk"
)

const (
	subassetsName = "subassets"
	// maxSubassets keeps an asset small enough to be reviewed and published in one piece.
	maxSubassets = 5000
)

// subassets collects the parts of one original.
type subassets struct {
	of    *asset
	nodes []*content.Node
}

func makeSubassets(ctx context.Context, a *asset, _ sdk.NoArgs) error {
	if a.isSubasset() {
		return nil
	}
	existing, err := a.job.Node(a.at(subassetsName))
	if err != nil {
		return err
	}
	var madeFrom string
	if existing != nil {
		madeFrom = existing.Props[content.SourceProp].Text()
	}
	mediaType, err := a.detect()
	if err != nil || madeFrom == a.source.Hash {
		return err
	}
	parts := &subassets{of: a}
	switch {
	case mediaType == media.PDF:
		err = a.withPDF(ctx, func(document *pdf.Document) error { return parts.addPages(ctx, document) })
	case mediaType == media.PPTX:
		err = a.withOffice(mediaType, parts.addSlides)
	case mediaType == media.DOCX || madeFrom == "": // its images belong to the page that was made of it
		return nil
	}
	if err != nil {
		return err
	}
	return parts.save()
}

// save replaces the asset's earlier sub-assets.
func (s *subassets) save() error {
	job, folder := s.of.job, s.of.at(subassetsName)
	existing, err := job.Node(folder)
	if existing != nil {
		job.Remove(folder)
	}
	if len(s.nodes) > 0 {
		job.AddTree(folder, &content.Node{Type: "nt:folder", Props: content.Properties{content.SourceProp: content.String(s.of.source.Hash)}, Children: s.nodes})
	}
	return err
}

func (s *subassets) add(name string, mediaType media.Type, original io.Reader, renditions ...*content.Node) error {
	if len(s.nodes) == maxSubassets {
		return sdk.Permanent(fmt.Errorf("the document would have more than %d sub-assets", maxSubassets))
	}
	binary, err := s.of.job.Store(original)
	node := content.NewAsset(nil, content.NewFile(content.OriginalName, binary, string(mediaType)))
	node.Name = name
	node.Find(content.MetadataPath).Props = content.Properties{"dc:format": content.String(string(mediaType)), "dam:size": content.Long(binary.Size)}
	folder := node.Find(content.RenditionsPath)
	folder.Children = append(folder.Children, renditions...)
	s.nodes = append(s.nodes, node)
	return err
}

func (s *subassets) addPages(ctx context.Context, document *pdf.Document) error {
	specs := []picture.Spec{largeThumbnail}
	for page := 0; page < document.Pages && ctx.Err() == nil; page++ {
		s.of.job.Progress(float64(page)/float64(document.Pages), fmt.Sprintf("Page %d of %d", page+1, document.Pages))
		drawn, err := drawPage(document, page, specs)
		if err != nil {
			return err
		}
		thumbnails, err := s.of.storeRenditions(drawn, specs)
		if err != nil {
			return err
		}
		var single bytes.Buffer
		if err := document.Extract(page, &single); err != nil {
			return badFile(err)
		}
		if err := s.add(fmt.Sprintf("page%d.pdf", page+1), media.PDF, &single, thumbnails...); err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (s *subassets) addSlides(presentation *office.Package) error {
	slides, err := presentation.Slides()
	if err != nil {
		return badFile(err)
	}
	for i, slide := range slides {
		name := fmt.Sprintf("slide%d", i+1)
		if err := s.add(name+".txt", "text/plain", bytes.NewBufferString(office.Text(slide))); err != nil {
			return err
		}
		if _, err := s.addImages(presentation, name+"-", slide); err != nil {
			return err
		}
	}
	return nil
}

// addImages adds each image of some paragraphs once, and returns the name that it gave to each part.
func (s *subassets) addImages(document *office.Package, prefix string, paragraphs []office.Paragraph) (map[string]string, error) {
	names := map[string]string{}
	for _, paragraph := range paragraphs {
		for _, part := range paragraph.Images {
			if names[part] != "" {
				continue
			}
			names[part] = fmt.Sprintf("%simage%d%s", prefix, len(names)+1, path.Ext(part))
			if err := s.addImage(document, part, names[part]); err != nil {
				return nil, err
			}
		}
	}
	return names, nil
}

func (s *subassets) addImage(document *office.Package, part, name string) error {
	image, err := document.OpenImage(part)
	if err != nil {
		return badFile(err)
	}
	defer image.Close()
	return s.add(name, media.Type(cmp.Or(mime.TypeByExtension(path.Ext(name)), string(media.Unknown))), image)
}
