package assets

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/plugins/assets/media"
	"github.com/wftui/wftui/plugins/internal/convert"
	"github.com/wftui/wftui/plugins/sdk"
)

// asset is a step's payload, as it was when the step began.
type asset struct {
	job      convert.Job
	path     string
	node     *content.Node
	original content.Binary
	// source is the original as it was uploaded, before any metadata was written into it.
	source     content.Binary
	statedType string
}

// openAsset returns nil for an asset without an original, as packages from AEM often have.
func openAsset(job convert.Job) (*asset, error) {
	payload, err := job.Path()
	if err != nil {
		return nil, err
	}
	a := &asset{job: job}
	a.path, _ = content.Split(payload)
	if a.node, err = job.Node(a.path); err != nil {
		return nil, err
	}
	if a.node.Type != content.AssetType {
		return nil, sdk.Permanent(fmt.Errorf("%s is a %s, and this step needs a %s", a.path, a.node.Type, content.AssetType))
	}
	var found bool
	if a.original, a.statedType, found = a.node.File(); !found {
		job.Comment("The asset has no original")
		return nil, nil
	}
	a.source = a.node.Source()
	return a, nil
}

func (a *asset) at(relative string) string { return content.Join(a.path, relative) }

func (a *asset) isSubasset() bool { return strings.Contains(a.path, "/"+subassetsName+"/") }

// putRendition leaves an equal one in its place, so that processing again voids no approval.
func (a *asset) putRendition(file *content.Node) {
	if len(content.Diff(a.node.Rendition(file.Name), file)) > 0 {
		a.removeRendition(file.Name)
		a.job.AddTree(a.at(content.RenditionsPath+"/"+file.Name), file)
	}
}

func (a *asset) removeRendition(name string) {
	if a.node.Rendition(name) != nil {
		a.job.Remove(a.at(content.RenditionsPath + "/" + name))
	}
}

// storeFile returns a file node with these bytes.
func (a *asset) storeFile(name string, mediaType media.Type, data []byte) (*content.Node, error) {
	binary, err := a.job.Store(bytes.NewReader(data))
	return content.NewFile(name, binary, string(mediaType)), err
}
