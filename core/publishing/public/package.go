package public

import (
	"context"
	"io"
	"slices"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/interchange"
)

// WritePackage writes a FileVault package that installs the public form of some documents. See
// interchange.ExportChanges.
func (f Form) WritePackage(ctx context.Context, w io.Writer, name string, changes []interchange.PackageChange) error {
	public := slices.DeleteFunc(slices.Clone(changes), func(change interchange.PackageChange) bool { return content.IsPrivatePath(change.Path) })
	for i, change := range public {
		if change.Load != nil {
			public[i].Load = func() (*content.Node, error) {
				root, err := change.Load()
				return content.Build(filtered{root, f.KeepPositions}), err
			}
		}
	}
	return interchange.ExportChanges(ctx, w, name, public, publicBlobs{Blobs: f.Blobs, form: f})
}

// publicBlobs opens binaries in their public form.
type publicBlobs struct {
	interchange.Blobs
	form Form
}

func (b publicBlobs) Open(binary content.Binary) (io.ReadCloser, error) {
	return b.form.open(binary, b.form.KeepPositions)
}
