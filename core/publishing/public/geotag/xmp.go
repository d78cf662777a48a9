package geotag

import (
	"bytes"
	"io"
	"regexp"
	"strings"
)

// IsPosition reports whether a metadata property, named as in XMP, tells where the camera was.
func IsPosition(property string) bool {
	local := strings.ToLower(property[strings.LastIndexAny(property, ":.")+1:])
	return strings.HasPrefix(local, "gps") || local == "latitude" || local == "longitude"
}

var (
	xmpPrefix    = regexp.MustCompile(`[\s<][A-Za-z][\w.-]*$`)
	xmpAttribute = regexp.MustCompile(`^:\w+\s*=\s*("[^"<]*"|'[^'<]*')`)
	xmpName      = regexp.MustCompile(`^:\w+`)
)

// findInXMP blanks the attribute or the element whose name has its colon at a place.
func findInXMP(file *io.SectionReader, colon int64) []patch {
	const longestPrefix, longestProperty = 32, 2 << 10
	back := min(longestPrefix, colon)
	prefix := xmpPrefix.Find(read(file, colon-back, int(back)))
	if prefix == nil {
		return nil
	}
	start, rest := colon-int64(len(prefix)), read(file, colon, longestProperty)
	if prefix[0] != '<' {
		if attribute := xmpAttribute.Find(rest); attribute != nil {
			return []patch{{start, spaces(len(prefix) + len(attribute))}}
		}
		return nil
	}
	closing := "</" + string(prefix[1:]) + string(xmpName.Find(rest)) + ">"
	if end := bytes.Index(rest, []byte(closing)); end >= 0 {
		return []patch{{start, spaces(len(prefix) + end + len(closing))}}
	}
	return nil
}
