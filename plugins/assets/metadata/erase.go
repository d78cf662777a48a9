package metadata

import (
	"bytes"
	"io"
	"slices"
	"strings"

	"github.com/wftui/wftui/plugins/assets/media"
	"github.com/wftui/wftui/plugins/assets/xmp"
)

const (
	exifSignature      = "Exif\x00\x00"
	photoshopSignature = "Photoshop 3.0\x00"
	// maxBlockBytes bounds one kind of metadata in memory. A larger block is dropped whole.
	maxBlockBytes = 16 << 20
)

// Erase writes a JPEG or PNG without some properties in its EXIF, its IPTC and a PNG's own texts. Its XMP packet
// stays as it is. A further one is dropped, since a file should have only one, and no other is edited.
func Erase(to io.Writer, file media.File, properties []string) error {
	e := &eraser{to: to, file: file, properties: properties}
	if file.Type == media.PNG {
		e.inPNG()
	} else {
		e.inJPEG()
	}
	e.replace(file.Size, file.Size, nil)
	return e.err
}

// eraser copies a file from start to end.
type eraser struct {
	to         io.Writer
	file       media.File
	properties []string
	copied     int64
	hasXMP     bool  // so far
	err        error // the first
}

func (e *eraser) erases(property string) bool { return slices.Contains(e.properties, property) }

// replace copies the file up to start, and writes other bytes for those up to end.
func (e *eraser) replace(start, end int64, with []byte) {
	if e.err == nil {
		_, e.err = io.Copy(e.to, io.MultiReader(io.NewSectionReader(e.file, e.copied, max(0, start-e.copied)), bytes.NewReader(with)))
	}
	e.copied = end
}

func (e *eraser) read(from io.Reader) []byte {
	data, err := io.ReadAll(io.LimitReader(from, maxBlockBytes+1))
	if e.err == nil {
		e.err = err
	}
	return data
}

func (e *eraser) inJPEG() {
	// Photoshop's resources may run through several segments. They are written again in the place of the last.
	var resources []byte
	var lastResources int64
	for segment, err := range media.JPEGSegments(e.file) {
		if err != nil {
			e.err = e.file.Damaged(err)
			return
		}
		if more, isOurs := e.dataOf(segment, media.APP13, photoshopSignature); isOurs && len(resources) < maxBlockBytes {
			resources, lastResources = append(resources, more...), segment.Start
		}
	}
	for segment := range media.JPEGSegments(e.file) {
		application, _ := e.dataOf(segment, media.APP1, "")
		if block, isEXIF := bytes.CutPrefix(application, []byte(exifSignature)); isEXIF {
			e.inEXIF(block)
			e.replace(segment.End-int64(len(block)), segment.End, block)
		} else if bytes.HasPrefix(application, []byte(xmp.JPEGSignature)) {
			e.dropFurtherXMP(segment.Start, segment.End)
		} else if _, isOurs := e.dataOf(segment, media.APP13, photoshopSignature); isOurs {
			e.replace(segment.Start, segment.End, nil)
			if segment.Start == lastResources {
				e.replace(segment.End, segment.End, resourceSegments(e.inResources(resources)))
			}
		}
	}
}

func (e *eraser) dropFurtherXMP(start, end int64) {
	if e.hasXMP {
		e.replace(start, end, nil)
	}
	e.hasXMP = true
}

// dataOf returns what follows the signature, if a segment is of that kind.
func (e *eraser) dataOf(segment media.JPEGSegment, marker byte, signature string) ([]byte, bool) {
	if segment.Marker != marker {
		return nil, false
	}
	return bytes.CutPrefix(e.read(segment.Data), []byte(signature))
}

func resourceSegments(resources []byte) (segments []byte) {
	for piece := range slices.Chunk(resources, media.MaxSegmentBytes-len(photoshopSignature)) {
		segments = append(segments, media.EncodeJPEGSegment(media.APP13, append([]byte(photoshopSignature), piece...))...)
	}
	return segments
}

func (e *eraser) inPNG() {
	const longestKeyword = 80
	for chunk := range media.PNGChunks(e.file) {
		switch chunk.Type {
		case "eXIf":
			var cleaned []byte
			if block := e.read(chunk.Data); len(block) <= maxBlockBytes {
				e.inEXIF(bytes.TrimPrefix(block, []byte(exifSignature)))
				cleaned = media.EncodePNGChunk(chunk.Type, block)
			}
			e.replace(chunk.Start, chunk.End, cleaned)
		case "tIME":
			if e.erases("xmp:ModifyDate") {
				e.replace(chunk.Start, chunk.End, nil)
			}
		case "tEXt", "zTXt", "iTXt":
			keyword, _, _ := strings.Cut(string(e.read(io.LimitReader(chunk.Data, longestKeyword))), "\x00")
			if e.erases(pngKeywords[keyword]) || isRawMetadata(keyword) {
				e.replace(chunk.Start, chunk.End, nil)
			} else if keyword == xmp.PNGKeyword {
				e.dropFurtherXMP(chunk.Start, chunk.End)
			}
		}
	}
}

// isRawMetadata reports whether a PNG's text is a block of metadata in ImageMagick's own packing, which is dropped whole.
func isRawMetadata(keyword string) bool {
	kind, isRaw := strings.CutPrefix(strings.ToLower(keyword), "raw profile type ")
	return isRaw && slices.Contains([]string{"exif", "app1", "iptc", "8bim", "xmp"}, kind)
}
