package live

import (
	"time"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/storage"
)

// SetOffTime moves the take-down of what is live at a path, or with the zero time calls it off. The
// published revision stays as it is.
func SetOffTime(tx *storage.Tx, path string, offTime, now time.Time) error {
	makeWay(tx, []manifest.Entry{{Path: path}}, now)
	publication := publications.Get(tx, path)
	if publication == nil || publication.OffTime.IsZero() {
		return fault.NotFound.New("nothing with an offTime is live at %s", path)
	}
	changed := *publication
	changed.OffTime = offTime
	publications.Put(tx, &changed)
	return nil
}
