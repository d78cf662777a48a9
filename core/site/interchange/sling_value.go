package interchange

import (
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/interchange/internal/scalar"
)

// keyPrefixes are how Sling JSON states the types that JSON lacks: "jcr:path:link" is the Path named link.
var keyPrefixes = map[content.Type]string{
	content.TypeName:      "jcr:name:",
	content.TypePath:      "jcr:path:",
	content.TypeReference: "jcr:reference:",
	content.TypeURI:       "jcr:uri:",
}

// binaryPrefix marks a key that gives only the size of a binary.
const binaryPrefix = ":"

// Sling writes dates in the first of these layouts, and takes only these for dates when it reads.
var dateLayouts = []string{"Mon Jan 02 2006 15:04:05 GMT-0700", "2006-01-02T15:04:05.000Z07:00"}

// splitKey returns the property that a key names, and the type that it states or else TypeString.
func splitKey(key string) (string, content.Type) {
	if strings.Count(key, ":") >= 2 {
		for t, prefix := range keyPrefixes {
			if name, ok := strings.CutPrefix(key, prefix); ok {
				return name, t
			}
		}
	}
	return key, content.TypeString
}

func scalarOf(token jsontext.Token) scalar.Scalar {
	written := token.String()
	switch token.Kind() {
	case jsontext.KindTrue, jsontext.KindFalse:
		return scalar.Boolean(written)
	case jsontext.KindNumber:
		return scalar.Number(written)
	}
	if len(written) >= len("2006-01-02T15:04:05.000Z") && len(written) <= len(dateLayouts[0]) && strings.Count(written, ":") >= 2 {
		for _, layout := range dateLayouts {
			if (written[4] == '-') != (layout[4] == '-') { // a parse that fails is slow
				continue
			}
			if instant, err := time.Parse(layout, written); err == nil {
				return scalar.Date(written, instant)
			}
		}
	}
	return scalar.Text(written)
}
