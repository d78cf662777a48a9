package xmp

import (
	"bytes"
	"fmt"
	"io"

	"github.com/wftui/wftui/plugins/assets/media"
)

// JPEGSignature begins the segment that holds a packet.
const JPEGSignature = "http://ns.adobe.com/xap/1.0/"

// findInJPEG places a new packet after the JFIF and EXIF segments, which must come first.
func findInJPEG(file media.File) (*Slot, error) {
	slot := &Slot{file: file, start: 2, end: 2, wrap: jpegSegment}
	for segment, err := range media.JPEGSegments(file) {
		if err != nil {
			return nil, err
		}
		if segment.Marker == media.APP1 {
			body, err := io.ReadAll(segment.Data)
			if err != nil {
				return nil, err
			}
			// Some programs pad the signature with a space.
			if signature, packet, _ := bytes.Cut(body, []byte{0}); string(bytes.TrimSpace(signature)) == JPEGSignature {
				if segment.End > file.Size {
					return nil, io.ErrUnexpectedEOF
				}
				slot.Packet, slot.start, slot.end = packet, segment.Start, segment.End
				return slot, nil
			}
		}
		if (segment.Marker == media.APP0 || segment.Marker == media.APP1) && slot.end == segment.Start {
			slot.start, slot.end = segment.End, segment.End
		}
	}
	return slot, nil
}

func jpegSegment(packet []byte) ([]byte, error) {
	data := append([]byte(JPEGSignature+"\x00"), packet...)
	if len(data) > media.MaxSegmentBytes {
		return nil, fmt.Errorf("the metadata takes %d KiB as XMP, and a JPEG has room for less than 64", (len(data)+1023)>>10)
	}
	return media.EncodeJPEGSegment(media.APP1, data), nil
}
