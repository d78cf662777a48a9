package service

import (
	"strconv"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/repository"
)

// describeAsset returns nil for any other node.
func describeAsset(node *content.Node) *api.Asset {
	if node.Type != content.AssetType {
		return nil
	}
	asset := &api.Asset{Renditions: []api.Rendition{}}
	if metadata := node.Find(content.MetadataPath); metadata != nil {
		asset.Metadata = metadata.Props.JSON()
	}
	if folder := node.Find(content.RenditionsPath); folder != nil {
		for _, file := range folder.Children {
			bytes, mediaType, _ := file.File()
			rendition := api.Rendition{Name: file.Name, MediaType: mediaType, Size: bytes.Size}
			rendition.Width, _ = strconv.Atoi(file.Body().Props["tiff:ImageWidth"].Text())
			rendition.Height, _ = strconv.Atoi(file.Body().Props["tiff:ImageLength"].Text())
			asset.Renditions = append(asset.Renditions, rendition)
		}
	}
	return asset
}

// pictureOf returns the file to draw for an image. An asset's thumbnail is small and upright, but
// one that is older than the original would mislead a reviewer.
func (in *view) pictureOf(ref string) string {
	if path, err := content.CleanPath(ref); err == nil {
		document, _ := content.Split(path)
		isOriginal := path == document || path == content.Join(document, content.OriginalPath)
		if isOriginal && repository.Node(in.r, document).FreshRendition(content.ThumbnailName) != nil {
			return content.Join(document, content.RenditionsPath+"/"+content.ThumbnailName)
		}
	}
	return ref
}
