// Package geotag takes a camera's position out of a picture, a video or a PDF.
//
// It blanks the position where it stands, so the file keeps its size, its pixels and all its other
// metadata. EXIF and XMP are the same in every container, so they are found by their own signatures.
// That also reaches the previews and the pictures that a file carries inside it.
package geotag

import (
	"bytes"
	"cmp"
	"io"
	"slices"
)

// HeadBytes is how much of a file MayHave looks at.
const HeadBytes = 12

const pngSignature = "\x89PNG\r\n\x1a\n"

// MayHave reports whether a file that starts with these bytes is of a format that Remove handles.
// Archives are not: their checksums would no longer match.
func MayHave(head []byte) bool {
	for _, signature := range []string{"\xff\xd8\xff", pngSignature, "II*\x00", "MM\x00*", "GIF8", "RIFF", "8BPS", "%PDF", "\x00\x00\x00\x0cJXL "} {
		if bytes.HasPrefix(head, []byte(signature)) {
			return true
		}
	}
	return len(head) >= 8 && slices.Contains([]string{"ftyp", "moov", "wide", "mdat"}, string(head[4:8])) // HEIC, AVIF, MP4, QuickTime
}

func find(file *io.SectionReader) ([]patch, error) {
	if string(read(file, 0, len(pngSignature))) == pngSignature {
		return findInPNG(file)
	}
	return findBySignatures(file)
}

// Has reports whether Remove would change a file.
func Has(file *io.SectionReader) (bool, error) {
	patches, err := find(file)
	return len(patches) > 0, err
}

// Remove returns a file's bytes without positions. There are as many as before.
func Remove(file *io.SectionReader) (io.Reader, error) {
	patches, err := find(file)
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(patches, func(a, b patch) int { return cmp.Compare(a.at, b.at) })
	var pieces []io.Reader
	var done int64
	for _, p := range patches {
		end := min(p.at+int64(len(p.with)), file.Size())
		if end <= done {
			continue
		}
		start := max(p.at, done)
		pieces = append(pieces, io.NewSectionReader(file, done, start-done), bytes.NewReader(p.with[start-p.at:end-p.at]))
		done = end
	}
	return io.MultiReader(append(pieces, io.NewSectionReader(file, done, file.Size()-done))...), nil
}

// patch overwrites some bytes of a file.
type patch struct {
	at   int64
	with []byte
}

// signatures has what each kind of metadata starts with or holds, and how to find the position there.
var signatures = []struct {
	bytes string
	find  func(file *io.SectionReader, at int64) []patch
}{
	{"II*\x00", findInEXIF},
	{"MM\x00*", findInEXIF},
	{":GPS", findInXMP},
	{":Gps", findInXMP},
	{":Latitude", findInXMP},
	{":Longitude", findInXMP},
	{"\xa9xyz", findInLocationBox},
	{"loci\x00\x00\x00\x00", findInLocationBox},
	{"data\x00\x00\x00\x01", findInMetadataItem},
}

func findBySignatures(file *io.SectionReader) (patches []patch, err error) {
	const block, overlap = 256 << 10, 16 // the overlap holds any signature
	buffer := make([]byte, min(block+overlap, file.Size()))
	for start := int64(0); start < file.Size(); start += block {
		n, err := file.ReadAt(buffer, start)
		if err != nil && err != io.EOF {
			return nil, err
		}
		for _, signature := range signatures {
			for i := 0; ; i++ {
				next := bytes.Index(buffer[i:n], []byte(signature.bytes))
				if next < 0 || i+next >= block {
					break
				}
				i += next
				patches = append(patches, signature.find(file, start+int64(i))...)
			}
		}
	}
	return patches, nil
}

// read returns up to n bytes, and none from outside the file. A failing disk also fails the scan or
// the copy, which report it.
func read(file *io.SectionReader, at int64, n int) []byte {
	if at < 0 || at >= file.Size() {
		return nil
	}
	buffer := make([]byte, min(int64(n), file.Size()-at))
	n, _ = file.ReadAt(buffer, at)
	return buffer[:n]
}

func spaces(n int) []byte { return bytes.Repeat([]byte{' '}, n) }
