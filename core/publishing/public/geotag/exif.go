package geotag

import (
	"encoding/binary"
	"io"
)

// EXIF has the layout of a TIFF file: a header, and a chain of directories with 12-byte entries. One
// entry points to a further directory, which has only GPS values.
const (
	entryBytes      = 12
	gpsDirectoryTag = 0x8825
	lastGPSTag      = 0x001f
	mostEntries     = 1000
	mostDirectories = 64
)

// bytesPerValue is indexed by an entry's type.
var bytesPerValue = [...]int64{1: 1, 2: 1, 3: 2, 4: 4, 5: 8, 6: 1, 7: 1, 8: 2, 9: 4, 10: 8, 11: 4, 12: 8, 13: 4}

type exif struct {
	binary.ByteOrder
	file *io.SectionReader
	base int64 // where the header is; all offsets count from it
}

// findInEXIF empties the GPS directory of the EXIF block whose header is at a place.
func findInEXIF(file *io.SectionReader, at int64) (patches []patch) {
	header := read(file, at, 8)
	if len(header) < 8 {
		return nil
	}
	block := exif{binary.BigEndian, file, at}
	if header[0] == 'I' {
		block.ByteOrder = binary.LittleEndian
	}
	offset := block.Uint32(header[4:])
	for range mostDirectories {
		entries, next := block.directory(offset)
		for _, entry := range entries {
			if block.Uint16(entry) == gpsDirectoryTag && block.Uint32(entry[4:]) == 1 {
				patches = append(patches, block.empty(block.Uint32(entry[8:]))...)
			}
		}
		if offset = next; offset == 0 {
			break
		}
	}
	return patches
}

// directory returns a directory's entries and the offset of the next, or nothing if none is there.
func (e exif) directory(offset uint32) (entries [][]byte, next uint32) {
	at := e.base + int64(offset)
	head := read(e.file, at, 2)
	if offset < 8 || len(head) < 2 || e.Uint16(head) > mostEntries {
		return nil, 0
	}
	count := int(e.Uint16(head))
	body := read(e.file, at+2, count*entryBytes+4)
	for ; len(entries) < count && len(body) >= entryBytes; body = body[entryBytes:] {
		entries = append(entries, body[:entryBytes])
	}
	if len(entries) == count && len(body) == 4 {
		next = e.Uint32(body)
	}
	return entries, next
}

// empty zeroes a GPS directory and the values that it points to. Zeros read as a directory without entries.
func (e exif) empty(offset uint32) (patches []patch) {
	const longestValue = 4 << 10
	entries, _ := e.directory(offset)
	if len(entries) == 0 || e.Uint16(entries[0]) > lastGPSTag {
		return nil // a wrong pointer, as some editors leave behind; what it points to is something else
	}
	for _, entry := range entries {
		kind := int(e.Uint16(entry[2:]))
		if kind >= len(bytesPerValue) {
			continue
		}
		if size := bytesPerValue[kind] * int64(e.Uint32(entry[4:])); size > 4 && size <= longestValue {
			patches = append(patches, patch{e.base + int64(e.Uint32(entry[8:])), make([]byte, size)})
		}
	}
	return append(patches, patch{e.base + int64(offset), make([]byte, 2+len(entries)*entryBytes)})
}
