package media

import (
	"encoding/binary"
	"errors"
	"io"
	"iter"
	"slices"
)

// Markers of the JPEG segments that hold metadata.
const (
	APP0  = 0xe0 // JFIF
	APP1  = 0xe1 // EXIF and XMP
	APP13 = 0xed // Photoshop's resources, with IPTC
)

const markerStart, startOfScan = 0xff, 0xda

// JPEGSegment is one part of a JPEG.
type JPEGSegment struct {
	Marker     byte
	Data       io.Reader
	Start, End int64 // in the file, with the marker and the length
}

// JPEGSegments yields the segments before the pixels, or ends with an error.
func JPEGSegments(file File) iter.Seq2[JPEGSegment, error] {
	return func(yield func(JPEGSegment, error) bool) {
		for at := int64(2); ; {
			var header [4]byte // a marker, and a length that counts itself
			_, err := file.ReadAt(header[:], at)
			marker, length := header[1], int64(binary.BigEndian.Uint16(header[2:]))
			switch {
			case err != nil:
			case header[0] == markerStart && marker == markerStart: // padding
				at++
				continue
			case header[0] != markerStart || length < 2:
				err = errors.New("a segment is out of place")
			case marker == startOfScan:
				return
			}
			segment := JPEGSegment{marker, io.NewSectionReader(file, at+4, length-2), at, at + 2 + length}
			if !yield(segment, err) || err != nil {
				return
			}
			at = segment.End
		}
	}
}

// MaxSegmentBytes is the most data that a JPEG segment holds.
const MaxSegmentBytes = 1<<16 - 3

// EncodeJPEGSegment takes at most MaxSegmentBytes.
func EncodeJPEGSegment(marker byte, data []byte) []byte {
	return slices.Concat(binary.BigEndian.AppendUint16([]byte{markerStart, marker}, uint16(2+len(data))), data)
}
