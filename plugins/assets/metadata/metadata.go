// Package metadata reads what a file says about itself, under the names that AEM gives it.
package metadata

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/plugins/assets/media"
	"github.com/wftui/wftui/plugins/assets/xmp"
)

// Limits on what is kept of one file's metadata.
const (
	maxProperties = 1000
	maxItems      = 500
	maxTextBytes  = 32 << 10 // of one property
)

// Found is a file's metadata.
type Found struct {
	Props content.Properties
	// Flaws are blocks of metadata that could not be read, in a file that may be sound otherwise.
	Flaws []error
}

// Read returns the metadata of a picture, a PDF, a DOCX or a PPTX.
func Read(ctx context.Context, file media.File) (*Found, error) {
	f := &Found{Props: content.Properties{}}
	switch file.Type {
	case media.PDF:
		return f, f.readPDF(ctx, file)
	case media.DOCX, media.PPTX:
		return f, f.readOffice(file)
	default:
		return f, f.readPicture(file)
	}
}

// offer keeps a value unless the property has one, so the best source must come first.
func (f *Found) offer(name string, value content.Value) {
	if _, taken := f.Props[name]; !taken && len(f.Props) < maxProperties && content.CheckName(name) == nil {
		f.Props[name] = value
	}
}

func (f *Found) offerNumber(name string, n int) { f.offer(name, content.Long(int64(n))) }

// offerText types the properties that are known to be dates or whole numbers.
func (f *Found) offerText(name string, texts ...string) {
	var items []string
	room := maxTextBytes
	for _, text := range texts {
		text = strings.TrimSpace(strings.ReplaceAll(text, "\x00", ""))
		if text = strings.ToValidUTF8(text[:min(len(text), room)], "\ufffd"); text != "" && len(items) < maxItems {
			items, room = append(items, text), max(0, room-len(text))
		}
	}
	switch {
	case len(items) == 0:
	case len(items) > 1 || name == "dc:subject":
		f.offer(name, content.Strings(items...))
	default:
		f.offer(name, typed(name, items[0]))
	}
}

var (
	dateLayouts = []string{
		time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04Z07:00", time.DateOnly, // XMP and Office
		"2006:01:02 15:04:05Z07:00", "2006:01:02 15:04:05", "2006:01:02", // EXIF and IPTC
		"20060102150405Z0700", "20060102150405Z07", "20060102150405", "20060102", // PDF
	}
	wholeNumbers = []string{"xmp:Rating", "photoshop:Urgency", "xmpTPg:NPages", "dam:numPages", "dam:numWords"}
)

func typed(name, text string) content.Value {
	if strings.Contains(name, "Date") || name == "dc:date" || name == "dc:modified" {
		for _, layout := range dateLayouts {
			if date, err := time.Parse(layout, text); err == nil {
				return content.Date(date)
			}
		}
	}
	if number, err := content.Parse(content.TypeLong, text); err == nil && slices.Contains(wholeNumbers, name) {
		return number
	}
	return content.String(text)
}

// keywords splits a document's one line of them.
func keywords(line string) []string {
	return strings.FieldsFunc(line, func(r rune) bool { return r == ',' || r == ';' })
}

func (f *Found) offerXMP(source []byte) {
	packet, err := xmp.Parse(source)
	if err != nil {
		f.Flaws = append(f.Flaws, err)
		return
	}
	properties := packet.Properties()
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		// A file must not set what the repository gives a meaning, such as its type or its tags.
		prefix, _, _ := strings.Cut(name, ":")
		if !slices.Contains([]string{"jcr", "cq", "sling", "dam"}, prefix) && !strings.HasPrefix(name, "xmp:Thumbnails") {
			f.offerText(name, properties[name]...)
		}
	}
}
