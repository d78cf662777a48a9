package gate

import (
	"fmt"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/storage"
)

// ErrOutdatedFile keeps a picture from going live with what an editor has taken out of its metadata. It may pass by
// itself, since the writeback that an edit launches runs beside other workflows.
var ErrOutdatedFile = fault.Conflict.New("still holds metadata that has been changed or removed")

// checkFiles returns an ErrOutdatedFile if one of the entries would publish such a picture.
func (a Application) checkFiles(r storage.Reader, entries []manifest.Entry) error {
	for _, entry := range entries {
		if a.WritesBack == nil || entry.Action != manifest.Publish || entry.Unchanged || !content.Within(entry.Path, content.AssetRoot) {
			continue
		}
		asset := history.Read(r, RefOf(entry))
		if asset != nil && asset.AwaitsWriteback() && a.WritesBack(r, entry.Path) {
			return fmt.Errorf("the file of %s %w; start dam-xmp-writeback on it, or put `process: dam-writeback` after a model's last edit",
				entry.Path, ErrOutdatedFile)
		}
	}
	return nil
}
