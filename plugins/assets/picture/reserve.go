package picture

import (
	"context"
	"runtime/debug"

	"golang.org/x/sync/semaphore"

	"github.com/wftui/wftui/plugins/assets/media"
)

// pixelsAtOnce is what four ordinary photographs have. A larger picture is worked on alone.
const pixelsAtOnce = 50_000_000

var room = semaphore.NewWeighted(pixelsAtOnce)

// Reserve waits until the process has room for a file's pixels, so that a folder of huge pictures needs
// no more memory than its largest. Call release once the Picture is no longer used.
func Reserve(ctx context.Context, file media.File) (release func(), err error) {
	size, _ := Size(file) // Decode reports a damaged file
	pixels := int64(min(float64(size.X)*float64(size.Y), pixelsAtOnce))
	if err := room.Acquire(ctx, pixels); err != nil {
		return nil, err
	}
	return func() {
		if pixels > pixelsAtOnce/2 {
			debug.FreeOSMemory() // or the next would be decoded beside this one's garbage
		}
		room.Release(pixels)
	}, nil
}
