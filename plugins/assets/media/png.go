package media

import (
	"encoding/binary"
	"hash/crc32"
	"io"
	"iter"
	"slices"
)

// AfterPNGHeader is where a PNG's second chunk starts.
const AfterPNGHeader = 33

// PNGChunk is one part of a PNG.
type PNGChunk struct {
	Type       string
	Data       io.Reader
	Start, End int64 // in the file, with the length, the type and the checksum
}

// PNGChunks yields the chunks after the header, up to IEND or to where the file is cut short.
func PNGChunks(file File) iter.Seq[PNGChunk] {
	return func(yield func(PNGChunk) bool) {
		var header [8]byte
		for at := int64(AfterPNGHeader); ; {
			if n, _ := file.ReadAt(header[:], at); n < len(header) {
				return
			}
			length := int64(binary.BigEndian.Uint32(header[:]))
			chunk := PNGChunk{string(header[4:]), io.NewSectionReader(file, at+8, length), at, at + 12 + length}
			if !yield(chunk) || chunk.Type == "IEND" {
				return
			}
			at = chunk.End
		}
	}
}

// EncodePNGChunk adds the length and the checksum.
func EncodePNGChunk(kind string, data []byte) []byte {
	chunk := slices.Concat(binary.BigEndian.AppendUint32(nil, uint32(len(data))), []byte(kind), data)
	return binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE(chunk[4:]))
}
