package assets

import (
	"context"
	"image"
	"slices"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/plugins/assets/media"
	"github.com/wftui/wftui/plugins/assets/pdf"
	"github.com/wftui/wftui/plugins/assets/picture"
	"github.com/wftui/wftui/plugins/sdk"
)

const defaultQuality = 90

var (
	largeThumbnail = picture.Spec{Name: content.ThumbnailName, Box: image.Pt(319, 319), Type: media.PNG}

	// standardRenditions are those that AEM makes.
	standardRenditions = []picture.Spec{
		{Name: "cq5dam.thumbnail.48.48.png", Box: image.Pt(48, 48), Type: media.PNG},
		{Name: "cq5dam.thumbnail.140.100.png", Box: image.Pt(140, 100), Type: media.PNG},
		largeThumbnail,
		{Name: "cq5dam.web.1280.1280.jpeg", Box: image.Pt(1280, 1280), Type: media.JPEG, Quality: defaultQuality},
	}
)

func makeRenditions(ctx context.Context, a *asset, _ sdk.NoArgs) error {
	mediaType, err := a.detect()
	if err != nil {
		return err
	}
	profile, err := a.profile()
	if err != nil {
		return err
	}
	specs := slices.Concat(standardRenditions, profile.renditions)
	switch {
	case mediaType.IsPicture():
		return a.withFile(mediaType, func(file media.File) error {
			release, err := picture.Reserve(ctx, file)
			if err != nil {
				return err
			}
			defer release()
			source, err := picture.Decode(file, specs)
			if err != nil {
				return badFile(err)
			}
			return a.putRenditions(source, specs)
		})
	case mediaType == media.PDF:
		return a.withPDF(ctx, func(document *pdf.Document) error {
			source, err := drawPage(document, 0, specs)
			if err != nil {
				return err
			}
			return a.putRenditions(source, specs)
		})
	default:
		for _, spec := range specs {
			if a.isOwnRendition(spec.Name) {
				a.removeRendition(spec.Name)
			}
		}
		a.job.Comment("No renditions are made of " + mediaType.String())
		return nil
	}
}

func (a *asset) putRenditions(source *picture.Picture, specs []picture.Spec) error {
	files, err := a.storeRenditions(source, specs)
	for _, file := range files {
		a.putRendition(file)
	}
	return err
}

// isOwnRendition tells one that this plugin made from one that came in a package.
func (a *asset) isOwnRendition(name string) bool {
	rendition := a.node.Rendition(name)
	return rendition != nil && rendition.Body().Props[content.SourceProp].Text() != ""
}

// drawPage draws a page large enough for all of specs.
func drawPage(document *pdf.Document, page int, specs []picture.Spec) (*picture.Picture, error) {
	pixels, err := document.Draw(page, picture.Largest(specs))
	return picture.New(pixels), badFile(err)
}

// storeRenditions returns a file node for each of specs.
func (a *asset) storeRenditions(source *picture.Picture, specs []picture.Spec) (files []*content.Node, err error) {
	renditions, err := source.Render(specs)
	if err != nil {
		return nil, badFile(err)
	}
	for _, rendition := range renditions {
		file, err := a.storeFile(rendition.Name, rendition.Type, rendition.Bytes)
		if err != nil {
			return nil, err
		}
		props := file.Body().Props
		props["tiff:ImageWidth"], props["tiff:ImageLength"] = content.Long(int64(rendition.Size.X)), content.Long(int64(rendition.Size.Y))
		props[content.SourceProp] = content.String(a.source.Hash)
		files = append(files, file)
	}
	return files, nil
}
