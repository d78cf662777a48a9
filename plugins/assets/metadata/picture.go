package metadata

import (
	"fmt"
	"io"
	"math"
	"strings"
	"unicode"

	"github.com/bep/imagemeta"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/plugins/assets/media"
	"github.com/wftui/wftui/plugins/assets/picture"
	"github.com/wftui/wftui/plugins/assets/xmp"
)

// readPicture prefers EXIF for what the camera recorded, and XMP, then IPTC, for what people wrote.
func (f *Found) readPicture(file media.File) error {
	size, err := picture.Size(file)
	if err != nil {
		return err
	}
	f.offerNumber("tiff:ImageWidth", size.X)
	f.offerNumber("tiff:ImageLength", size.Y)
	exif, iptc, packet := f.readBlocks(file)
	for _, tag := range exif {
		f.offerTag(exifName(tag), tag.Value)
	}
	f.offerXMP(packet)
	for _, tag := range iptc {
		f.offerTag(iptcName(tag.Tag), tag.Value)
	}
	if file.Type == media.PNG {
		f.offerChunks(file)
	}
	for _, same := range exifEquivalents {
		if value, ok := f.Props[same.exif]; ok {
			f.offer(same.xmp, value)
		}
	}
	return nil
}

// readBlocks reads each kind on its own, so that a damaged one does not hide the others.
func (f *Found) readBlocks(file media.File) (exif, iptc []imagemeta.TagInfo, packet []byte) {
	read := func(kind string, source imagemeta.Source) (tags []imagemeta.TagInfo) {
		_, err := imagemeta.Decode(imagemeta.Options{
			R: file.Reader(), ImageFormat: picture.TagFormat(file.Type), Sources: source,
			LimitTagSize: xmp.MaxBytes | math.MaxUint16, // for IPTC, the library looks only at the low bits
			HandleTag:    func(tag imagemeta.TagInfo) error { tags = append(tags, tag); return nil },
			HandleXMP: func(stream io.Reader) (err error) {
				packet, err = io.ReadAll(io.LimitReader(stream, xmp.MaxBytes+1))
				return err
			},
		})
		if err != nil {
			f.Flaws = append(f.Flaws, fmt.Errorf("its %s is damaged: %w", kind, err))
		}
		return tags
	}
	exif, iptc = read("EXIF", imagemeta.EXIF), read("IPTC", imagemeta.IPTC)
	if file.Type != media.PNG && file.Type != media.JPEG { // in those, read the packet that writeback replaces
		read("XMP", imagemeta.XMP)
	} else if slot, err := xmp.Find(file); err != nil {
		f.Flaws = append(f.Flaws, err)
	} else {
		packet = slot.Packet
	}
	completeTags(exif)
	return exif, iptc, packet
}

// completeTags joins the values that EXIF splits: a coordinate and its direction, a time and its zone.
func completeTags(tags []imagemeta.TagInfo) {
	texts := map[string]string{}
	for _, tag := range tags {
		texts[tag.Tag], _ = tag.Value.(string)
	}
	zones := map[string]string{"ModifyDate": "OffsetTime", "DateTimeOriginal": "OffsetTimeOriginal", "CreateDate": "OffsetTimeDigitized"}
	for i, tag := range tags {
		direction := texts[tag.Tag+"Ref"]
		if degrees, ok := tag.Value.(float64); ok && (direction == "S" || direction == "W") {
			tags[i].Value = -degrees
		} else if zone := texts[zones[tag.Tag]]; zone != "" {
			tags[i].Value = texts[tag.Tag] + zone
		}
	}
}

func isBinary(r rune) bool { return unicode.IsControl(r) && !unicode.IsSpace(r) && r != 0 }

// offerTag leaves out binary values.
func (f *Found) offerTag(name string, value any) {
	if name == "" {
		return
	}
	switch v := value.(type) {
	case string:
		if v != "undef" && !strings.HasPrefix(v, "(Binary data") && !strings.ContainsFunc(v, isBinary) {
			f.offerText(name, v)
		}
	case []string:
		f.offerText(name, v...)
	case uint8, uint16, uint32, int, int32:
		if number, err := content.Parse(content.TypeLong, fmt.Sprint(v)); err == nil {
			f.offer(name, number)
		}
	case interface{ Float64() float64 }:
		f.offerTag(name, v.Float64())
	case float64:
		if !math.IsNaN(v) && !math.IsInf(v, 0) {
			f.offer(name, content.Double(v))
		}
	}
}
