package geotag

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"encoding/hex"
	"hash/crc32"
	"io"
	"slices"
)

// longestChunk bounds the metadata that is looked into. A larger chunk is blanked whole.
const longestChunk = 16 << 20

// findInPNG goes chunk by chunk, since each has a checksum, and some hold their metadata compressed.
func findInPNG(file *io.SectionReader) (patches []patch, err error) {
	for at := int64(len(pngSignature)); ; {
		head := read(file, at, 8)
		if len(head) < 8 {
			return patches, nil
		}
		length, kind := int64(binary.BigEndian.Uint32(head)), string(head[4:])
		if slices.Contains([]string{"eXIf", "exIf", "zXIf", "iTXt", "tEXt", "zTXt"}, kind) {
			length = min(length, file.Size()-at)
			chunk, err := withoutPosition(kind, read(file, at+8, int(min(length, longestChunk))), length)
			if err != nil {
				return nil, err
			}
			if chunk != nil {
				patches = append(patches, patch{at + 4, binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE(chunk))})
			}
		}
		at += 12 + length
	}
}

// withoutPosition returns the type and the data that take a chunk's place, or nil if it has no position.
func withoutPosition(kind string, data []byte, length int64) ([]byte, error) {
	if length > longestChunk || hasPosition(unpacked(kind, data)) {
		// What is packed cannot be blanked in place, so the chunk becomes one that readers skip.
		return append([]byte("voId"), make([]byte, length)...), nil
	}
	patches, err := findBySignatures(inMemory(data))
	if len(patches) == 0 {
		return nil, err
	}
	for _, p := range patches {
		copy(data[min(p.at, int64(len(data))):], p.with)
	}
	return append([]byte(kind), data...), nil
}

// unpacked returns what a text chunk holds in compressed or hexadecimal form, or nil.
func unpacked(kind string, data []byte) (text []byte) {
	keyword, rest, _ := bytes.Cut(data, []byte{0})
	switch {
	case kind == "zTXt" && len(rest) > 1:
		text = inflate(rest[1:])
	case kind == "iTXt" && len(rest) > 2 && rest[0] == 1:
		fields := bytes.SplitN(rest[2:], []byte{0}, 3) // a language, the keyword in it, and the text
		text = inflate(fields[len(fields)-1])
	}
	if !bytes.HasPrefix(keyword, []byte("Raw profile type")) {
		return text
	}
	// ImageMagick writes a profile's name, its length, and its bytes in hexadecimal.
	if text == nil {
		text = rest
	}
	words := bytes.Fields(text)
	profile, _ := hex.AppendDecode(nil, bytes.Join(words[min(2, len(words)):], nil)) // a damaged one is read as far as it goes
	return profile
}

func inflate(compressed []byte) []byte {
	stream, err := zlib.NewReader(bytes.NewReader(compressed))
	if err != nil {
		return nil
	}
	text, _ := io.ReadAll(io.LimitReader(stream, longestChunk)) // a damaged one is read as far as it goes
	return text
}

func hasPosition(metadata []byte) bool {
	patches, _ := findBySignatures(inMemory(metadata)) // memory does not fail
	return len(patches) > 0
}

func inMemory(data []byte) *io.SectionReader {
	return io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))
}
