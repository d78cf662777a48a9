package picture

import (
	"bufio"
	"context"
	"encoding/binary"
	"image"
	"image/color"
	"io"
	"runtime/debug"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"github.com/wftui/wftui/plugins/assets/media"
)

const (
	// roomBytes holds four ordinary photographs. A picture that needs more is worked on alone.
	roomBytes = 192 << 20
	// garbageBytes is how much finished pictures may leave before it is given back. Go would wait for as
	// much again as is in use.
	garbageBytes = 96 << 20
)

var (
	room    = semaphore.NewWeighted(roomBytes)
	garbage atomic.Int64
)

// Reserve waits until the process has room for a file's decoded bytes, so that a folder of huge pictures needs
// no more memory than its largest. Call release once the Picture is no longer used.
func Reserve(ctx context.Context, file media.File) (release func(), err error) {
	bytes := int64(min(peakBytes(file), roomBytes))
	if err := room.Acquire(ctx, bytes); err != nil {
		return nil, err
	}
	if bytes == roomBytes && garbage.Swap(0) > 0 {
		debug.FreeOSMemory()
	}
	return func() {
		if garbage.Add(bytes) > garbageBytes {
			garbage.Store(0)
			debug.FreeOSMemory()
		}
		room.Release(bytes)
	}, nil
}

// peakBytes estimates what decoding and shrinking a file takes, from its header.
func peakBytes(file media.File) float64 {
	config, _ := configOf(file) // Decode reports a damaged file
	return float64(config.Width) * float64(config.Height) * bytesPerPixel(file, config)
}

func bytesPerPixel(file media.File, config image.Config) float64 {
	const (
		coefficient = 4   // a progressive JPEG keeps one for each sample until its last scan
		halves      = 1.4 // of the pixels, while they are shrunk
		rgba        = 4   // the copy of a colour model that cannot be shrunk as it is
	)
	_, hasPalette := config.ColorModel.(color.Palette)
	switch {
	case file.Type == media.JPEG && isProgressive(file):
		return samplesOf(config) * (coefficient + halves)
	case file.Type == media.JPEG && config.ColorModel == color.CMYKModel:
		return samplesOf(config) * (1 + halves) // its planes are interleaved afterwards
	case file.Type == media.JPEG:
		return samplesOf(config) * halves / 2 // most are decoded at half their size, or have little colour
	case hasPalette:
		return 1 + rgba*halves
	case config.ColorModel == color.GrayModel:
		return halves
	case config.ColorModel == color.RGBAModel || config.ColorModel == color.NRGBAModel:
		return rgba * halves
	default: // 16 bits, or unknown
		return 8 + rgba*halves
	}
}

func samplesOf(config image.Config) float64 {
	switch config.ColorModel {
	case color.GrayModel:
		return 1
	case color.CMYKModel:
		return 4
	default:
		return 3
	}
}

// isProgressive looks for a JPEG's frame header.
func isProgressive(file media.File) bool {
	const baseline, extended, progressive = 0xc0, 0xc1, 0xc2
	stream := bufio.NewReader(file.Reader())
	_, err := stream.Discard(2)
	for header := make([]byte, 4); err == nil; {
		if _, err := io.ReadFull(stream, header); err != nil || header[0] != 0xff {
			break
		}
		if marker := header[1]; marker == baseline || marker == extended || marker == progressive {
			return marker == progressive
		}
		_, err = stream.Discard(int(binary.BigEndian.Uint16(header[2:])) - 2)
	}
	return true // the larger estimate
}
