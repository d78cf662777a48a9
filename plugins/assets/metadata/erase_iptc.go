package metadata

import (
	"bytes"
	"encoding/binary"
	"slices"
)

// The Photoshop resources that hold metadata. The digest is of the IPTC, and readers distrust XMP if it does not match.
const iptcResource, exifResource, xmpResource, digestResource = 0x0404, 0x0422, 0x0424, 0x0425

// inResources returns Photoshop's resources without the properties, and without what is damaged. Each has a
// signature, an id, a counted name and its data's size, and then the data. The name and the data are padded to even lengths.
func (e *eraser) inResources(resources []byte) (kept []byte) {
	const nameAt = 6
	for len(resources) > nameAt {
		sizeAt := nameAt + (int64(resources[nameAt])+2)&^1
		size := within(resources, sizeAt, 4)
		if size == nil {
			break
		}
		data := within(resources, sizeAt+4, int64(binary.BigEndian.Uint32(size)))
		if data == nil {
			break
		}
		head, end := resources[:sizeAt], int(sizeAt)+4+(len(data)+1)&^1
		resources = resources[min(end, len(resources)):]
		switch binary.BigEndian.Uint16(head[4:]) {
		case digestResource, xmpResource:
			continue
		case iptcResource:
			data = e.inIPTC(data)
		case exifResource:
			e.inEXIF(data)
		}
		kept = binary.BigEndian.AppendUint32(append(kept, head...), uint32(len(data)))
		kept = append(append(kept, data...), make([]byte, len(data)%2)...)
	}
	return kept
}

// inIPTC filters data sets. Each has a marker, its record, its number and its size, which for a long one is the size of its size.
func (e *eraser) inIPTC(iptc []byte) (kept []byte) {
	const marker, applicationRecord, isLong, headBytes = 0x1c, 2, 0x8000, 5
	for len(iptc) >= headBytes && iptc[0] == marker {
		size := int64(binary.BigEndian.Uint16(iptc[3:]))
		if long := within(iptc, headBytes, 4); size == isLong|4 && long != nil {
			size = 4 + int64(binary.BigEndian.Uint32(long))
		}
		whole := within(iptc, 0, headBytes+size)
		if whole == nil {
			break
		}
		isErased := slices.ContainsFunc(dataSets, func(set dataSet) bool {
			return bytes.Equal(whole[1:3], []byte{applicationRecord, set.number}) && e.erases(set.property)
		})
		if !isErased {
			kept = append(kept, whole...)
		}
		iptc = iptc[len(whole):]
	}
	return kept
}
