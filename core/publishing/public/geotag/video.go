package geotag

import (
	"bytes"
	"encoding/binary"
	"io"
	"regexp"
)

// MP4 and QuickTime files are boxes, each with its size before its type. Android and most cameras
// write a position into the box ©xyz, FFmpeg into loci, and Apple into an item of metadata.

var iso6709 = regexp.MustCompile(`^[+-]\d{2,6}(\.\d+)?[+-]\d{3,7}(\.\d+)?([+-][\d.]+)?/?`)

const longestBox = 512

// box returns the content of the small box whose type is at a place, or nil.
func box(file *io.SectionReader, typeAt int64) []byte {
	head := read(file, typeAt-4, 4)
	if len(head) < 4 {
		return nil
	}
	if size := binary.BigEndian.Uint32(head); size > 12 && size <= longestBox {
		return read(file, typeAt+4, int(size-8))
	}
	return nil
}

// findInLocationBox turns a box that holds only a position into padding.
func findInLocationBox(file *io.SectionReader, typeAt int64) []patch {
	body := box(file, typeAt)
	if len(body) < 4 || !iso6709.Match(body[4:]) && !bytes.Contains(bytes.ToLower(body), []byte("earth")) {
		return nil
	}
	return []patch{{typeAt, append([]byte("free"), make([]byte, len(body))...)}}
}

// findInMetadataItem blanks a text item whose value is a position.
func findInMetadataItem(file *io.SectionReader, typeAt int64) []patch {
	const typeAndLocale = 8
	if body := box(file, typeAt); len(body) > typeAndLocale && iso6709.Match(body[typeAndLocale:]) {
		return []patch{{typeAt + 4 + typeAndLocale, spaces(len(body) - typeAndLocale)}}
	}
	return nil
}
