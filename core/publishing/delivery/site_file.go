package delivery

import (
	"io"
	"strings"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/interchange"
	"github.com/wftui/wftui/storage/blob"
)

// siteFile is a page or an asset in the format that it was imported from.
type siteFile struct {
	io.ReadCloser
	mediaType string
	size      int64
}

func openSiteFile(document *content.Node, blobs *blob.Store) (siteFile, error) {
	if document.IsMarkdown() {
		written, err := interchange.Markdown(document)
		return siteFile{io.NopCloser(strings.NewReader(written)), "text/markdown; charset=utf-8", int64(len(written))}, err
	}
	binary, mediaType, _ := document.File()
	bytes, err := blobs.Open(binary)
	return siteFile{bytes, mediaType, binary.Size}, err
}
