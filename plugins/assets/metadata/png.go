package metadata

import (
	"encoding/binary"
	"io"
	"math"
	"strings"
	"time"

	"golang.org/x/text/encoding/charmap"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/plugins/assets/media"
)

// pngKeywords are those of the PNG standard that have a property.
var pngKeywords = map[string]string{
	"Title": "dc:title", "Author": "dc:creator", "Description": "dc:description", "Copyright": "dc:rights",
	"Software": "xmp:CreatorTool", "Creation Time": "xmp:CreateDate", "Comment": "exif:UserComment",
}

// offerChunks reads a PNG's own plain texts, time and resolution.
func (f *Found) offerChunks(file media.File) {
	const inchesPerMetre, perMetre = 39.37, 1
	for chunk := range media.PNGChunks(file) {
		if chunk.Type != "tEXt" && chunk.Type != "tIME" && chunk.Type != "pHYs" {
			continue
		}
		data, _ := io.ReadAll(io.LimitReader(chunk.Data, maxTextBytes)) // the decoder reports a file that cannot be read
		switch {
		case chunk.Type == "tEXt":
			decoded, _ := charmap.ISO8859_1.NewDecoder().String(string(data)) // every byte is a character
			if keyword, text, _ := strings.Cut(decoded, "\x00"); pngKeywords[keyword] != "" {
				f.offerText(pngKeywords[keyword], text)
			}
		case chunk.Type == "tIME" && len(data) == 7:
			year := int(binary.BigEndian.Uint16(data))
			changed := time.Date(year, time.Month(data[2]), int(data[3]), int(data[4]), int(data[5]), int(data[6]), 0, time.UTC)
			f.offerText("xmp:ModifyDate", changed.Format(time.RFC3339))
		case chunk.Type == "pHYs" && len(data) == 9 && data[8] == perMetre:
			for i, name := range []string{"tiff:XResolution", "tiff:YResolution"} {
				f.offer(name, content.Double(math.Round(float64(binary.BigEndian.Uint32(data[4*i:]))/inchesPerMetre)))
			}
		}
	}
}
