package metadata

import (
	"bytes"
	"encoding/binary"
	"slices"

	"github.com/bep/imagemeta"
)

// EXIF has the layout of a TIFF file: a header, and directories of 12-byte entries, each directory followed by the
// offset of the next. An entry has a tag, a type, a count, and its value or that value's offset.
const (
	entryBytes      = 12
	mostDirectories = 16
	mostEntries     = 1000
)

// directoryTags point to the directories of the camera's settings, the position, and interoperability.
var directoryTags = []uint16{0x8769, 0x8825, 0xa005}

// bytesPerValue is indexed by an entry's type.
var bytesPerValue = [...]int64{1: 1, 2: 1, 3: 2, 4: 4, 5: 8, 6: 1, 7: 1, 8: 2, 9: 4, 10: 8, 11: 4, 12: 8, 13: 4}

// inEXIF removes entries where they stand, so that every offset stays right, also those in a maker's notes.
func (e *eraser) inEXIF(block []byte) {
	if len(block) < 8 {
		return
	}
	var order binary.ByteOrder = binary.BigEndian
	if block[0] == 'I' {
		order = binary.LittleEndian
	}
	offsets := []uint32{order.Uint32(block[4:])}
	for i := 0; i < min(len(offsets), mostDirectories); i++ { //nolint:intrange // offsets grows in the loop
		offsets = append(offsets, e.inDirectory(block, order, offsets[i])...)
	}
}

// inDirectory returns the offsets of the directories that this one leads to.
func (e *eraser) inDirectory(block []byte, order binary.ByteOrder, offset uint32) (further []uint32) {
	head := within(block, int64(offset), 2)
	if offset < 8 || head == nil || order.Uint16(head) > mostEntries {
		return nil
	}
	size := int(order.Uint16(head)) * entryBytes
	rest := block[offset+2:]
	if len(rest) < size {
		return nil
	}
	var kept []byte
	for entry := range slices.Chunk(rest[:size], entryBytes) {
		switch tag := order.Uint16(entry); {
		case slices.Contains(directoryTags, tag):
			further = append(further, order.Uint32(entry[8:]))
		case slices.ContainsFunc(propertiesOfTag(tag), e.erases):
			clear(outlyingValue(block, order, entry))
			continue
		}
		kept = append(kept, entry...)
	}
	order.PutUint16(head, uint16(len(kept)/entryBytes))
	if next := within(rest, int64(size), 4); next != nil {
		further, kept, size = append(further, order.Uint32(next)), append(kept, next...), size+len(next)
	}
	clear(rest[:size])
	copy(rest, kept)
	return further
}

// outlyingValue returns nil for a value that fits in its entry.
func outlyingValue(block []byte, order binary.ByteOrder, entry []byte) []byte {
	kind := int(order.Uint16(entry[2:]))
	if kind >= len(bytesPerValue) {
		return nil
	}
	if size := bytesPerValue[kind] * int64(order.Uint32(entry[4:])); size > 4 {
		return within(block, int64(order.Uint32(entry[8:])), size)
	}
	return nil
}

// within returns nil for a range that ends outside.
func within(data []byte, at, size int64) []byte {
	if at+size > int64(len(data)) {
		return nil
	}
	return data[at : at+size]
}

// propertiesOfTag returns the properties whose value a tag may hold.
func propertiesOfTag(tag uint16) []string {
	name := tagName(tag)
	properties := []string{exifName(imagemeta.TagInfo{Tag: name, Namespace: "IFD0"}), exifName(imagemeta.TagInfo{Tag: name}), exifCopies[name]}
	for _, same := range exifEquivalents {
		if same.exif == properties[0] {
			properties = append(properties, same.xmp)
		}
	}
	return properties
}

// tagName has the library read a file with just that tag, since it does not export its table of names.
func tagName(tag uint16) (name string) {
	const header, oneShortAndNoNext = "MM\x00*\x00\x00\x00\x08\x00\x01", "\x00\x03\x00\x00\x00\x01\x00\x00\x00\x00\x00\x00\x00\x00"
	file := append(binary.BigEndian.AppendUint16([]byte(header), tag), oneShortAndNoNext...)
	_, _ = imagemeta.Decode(imagemeta.Options{ // a tag that it fails on has no property either
		R: bytes.NewReader(file), ImageFormat: imagemeta.TIFF, Sources: imagemeta.EXIF,
		ShouldHandleTag: func(info imagemeta.TagInfo) bool {
			name = info.Tag
			return false
		},
	})
	return name
}
