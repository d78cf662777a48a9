package xmp

import (
	"bytes"
	"compress/zlib"
	"errors"
	"io"
	"slices"

	"github.com/wftui/wftui/plugins/assets/media"
)

// PNGKeyword names the text that holds a packet.
const PNGKeyword = "XML:com.adobe.xmp"

const (
	pngType    = "iTXt"
	pngKeyword = PNGKeyword + "\x00"
)

func findInPNG(file media.File) (slot *Slot, err error) {
	slot = &Slot{file: file, start: media.AfterPNGHeader, end: media.AfterPNGHeader, wrap: pngChunk}
	for chunk := range media.PNGChunks(file) {
		switch chunk.Type {
		case "IEND":
			return slot, nil
		case pngType:
			if keyword, _ := io.ReadAll(io.LimitReader(chunk.Data, int64(len(pngKeyword)))); string(keyword) == pngKeyword {
				slot.Packet, err = readInternationalText(chunk.Data)
				slot.start, slot.end = chunk.Start, chunk.End
				return slot, err
			}
		}
	}
	return nil, io.ErrUnexpectedEOF
}

// readInternationalText reads two bytes on compression, a language, a translated keyword and the text.
func readInternationalText(chunk io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(chunk, 2*MaxBytes))
	if err != nil {
		return nil, err
	}
	fields := bytes.SplitN(data[min(2, len(data)):], []byte{0}, 3)
	if len(fields) < 3 {
		return nil, errors.New("its XMP chunk is cut short")
	}
	if data[0] == 0 {
		return fields[2], nil
	}
	inflated, err := zlib.NewReader(bytes.NewReader(fields[2]))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(io.LimitReader(inflated, MaxBytes+1))
}

func pngChunk(packet []byte) ([]byte, error) {
	return media.EncodePNGChunk(pngType, slices.Concat([]byte(pngKeyword), make([]byte, 4), packet)), nil
}
