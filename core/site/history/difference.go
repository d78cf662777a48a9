package history

import (
	"encoding/binary"
	"errors"
	"math/bits"
	"slices"
)

// A difference is a list of pieces that make up the new bytes. Each starts with a number: its length
// times two, plus one if it is copied from the old bytes. The offset to copy from follows, or else the
// piece itself.

// blockBytes is the shortest run that is looked for among the old bytes.
const blockBytes = 16

// diff returns what patch needs to turn old into changed.
func diff(old, changed []byte) []byte {
	head := commonPrefix(old, changed)
	tail := commonSuffix(old[head:], changed[head:])
	difference := appendCopy(nil, 0, head)
	blocks := indexBlocks(old, head, len(old)-tail)
	written, end := head, len(changed)-tail
	for at := head; at+blockBytes <= end; {
		from := blocks.candidate(changed[at:])
		length := commonPrefix(old[from:], changed[at:end])
		if length < blockBytes {
			at++
			continue
		}
		earlier := commonSuffix(old[:from], changed[written:at])
		difference = appendLiteral(difference, changed[written:at-earlier])
		difference = appendCopy(difference, from-earlier, earlier+length)
		at += length
		written = at
	}
	difference = appendLiteral(difference, changed[written:end])
	return appendCopy(difference, len(old)-tail, tail)
}

func appendCopy(difference []byte, offset, length int) []byte {
	if length == 0 {
		return difference
	}
	return binary.AppendUvarint(binary.AppendUvarint(difference, uint64(2*length+1)), uint64(offset))
}

func appendLiteral(difference, piece []byte) []byte {
	if len(piece) == 0 {
		return difference
	}
	return append(binary.AppendUvarint(difference, uint64(2*len(piece))), piece...)
}

// blockIndex is a hash table of offsets. Its size is a power of two.
type blockIndex []uint32

func indexBlocks(old []byte, start, end int) blockIndex {
	index := make(blockIndex, 2<<bits.Len(uint((end-start)/blockBytes)))
	for at := end - blockBytes; at >= start; at -= blockBytes { // backwards, so that the first of equal blocks stays
		*index.slot(old[at:]) = uint32(at)
	}
	return index
}

func (index blockIndex) slot(block []byte) *uint32 {
	const mixer = 0x9e3779b97f4a7c15
	hash := (binary.LittleEndian.Uint64(block)*mixer ^ binary.LittleEndian.Uint64(block[8:])) * mixer
	return &index[hash>>(65-bits.Len(uint(len(index))))]
}

// candidate returns where the old bytes may have this block.
func (index blockIndex) candidate(block []byte) int { return int(*index.slot(block)) }

func commonPrefix(a, b []byte) (n int) {
	limit := min(len(a), len(b))
	for n+8 <= limit && binary.LittleEndian.Uint64(a[n:]) == binary.LittleEndian.Uint64(b[n:]) {
		n += 8
	}
	for n < limit && a[n] == b[n] {
		n++
	}
	return n
}

func commonSuffix(a, b []byte) (n int) {
	limit := min(len(a), len(b))
	for n+8 <= limit && binary.LittleEndian.Uint64(a[len(a)-n-8:]) == binary.LittleEndian.Uint64(b[len(b)-n-8:]) {
		n += 8
	}
	for n < limit && a[len(a)-n-1] == b[len(b)-n-1] {
		n++
	}
	return n
}

var errBadDifference = errors.New("its difference does not fit the revision before it")

// patch applies a difference, whose result has that size, and goes into a buffer if it fits.
func patch(into, old, difference []byte, size int) ([]byte, error) {
	if size < 0 || size > 2*MaxBytes {
		return nil, errBadDifference
	}
	changed := slices.Grow(into[:0], size)
	for len(difference) > 0 {
		header, n := binary.Uvarint(difference)
		if n <= 0 || header/2 > uint64(size-len(changed)) {
			return nil, errBadDifference
		}
		difference = difference[n:]
		length, source, used := int(header/2), difference, int(header/2)
		if header%2 == 1 {
			offset, n := binary.Uvarint(difference)
			if n <= 0 || offset > uint64(len(old)) {
				return nil, errBadDifference
			}
			source, used = old[offset:], n
		}
		if length > len(source) {
			return nil, errBadDifference
		}
		changed, difference = append(changed, source[:length]...), difference[used:]
	}
	if len(changed) != size {
		return nil, errBadDifference
	}
	return changed, nil
}
