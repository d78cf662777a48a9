package interchange

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/wftui/wftui/core/site/content"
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

// scalar is a JSON string, number or boolean.
type scalar struct {
	written string
	as      content.Type
	item    string // written, in a form that content.Parse takes for that type
}

func scalarOf(token jsontext.Token) scalar {
	written := token.String()
	switch token.Kind() {
	case jsontext.KindTrue, jsontext.KindFalse:
		return scalar{written, content.TypeBoolean, written}
	case jsontext.KindNumber:
		return scalar{written, numberType(written), written}
	}
	if len(written) >= len("2006-01-02T15:04:05.000Z") && len(written) <= len(dateLayouts[0]) && strings.Count(written, ":") >= 2 {
		for _, layout := range dateLayouts {
			if instant, err := time.Parse(layout, written); err == nil {
				return scalar{written, content.TypeDate, content.Date(instant).Text()}
			}
		}
	}
	return scalar{written, content.TypeString, written}
}

func numberType(written string) content.Type {
	if strings.ContainsAny(written, ".eE") {
		return content.TypeDouble
	}
	if _, err := strconv.ParseInt(written, 10, 64); err != nil {
		return content.TypeDecimal
	}
	return content.TypeLong
}

// numberTypes are ordered so that each can hold the ones before it.
var numberTypes = []content.Type{content.TypeLong, content.TypeDouble, content.TypeDecimal}

// commonType returns the type that holds all the scalars. Text holds any mixture.
func commonType(scalars []scalar) content.Type {
	common := content.TypeString
	for i, s := range scalars {
		if i == 0 || s.as == common {
			common = s.as
			continue
		}
		a, b := slices.Index(numberTypes, common), slices.Index(numberTypes, s.as)
		if a < 0 || b < 0 {
			return content.TypeString
		}
		common = numberTypes[max(a, b)]
	}
	return common
}

// valueOf joins scalars into a value of the stated type, or else of their own.
func valueOf(scalars []scalar, isList bool, stated content.Type) (content.Value, error) {
	t := stated
	if t == content.TypeString {
		t = commonType(scalars)
	}
	items := make([]string, len(scalars))
	for i, s := range scalars {
		if items[i] = s.written; s.as == t {
			items[i] = s.item
		}
	}
	v, err := content.ParseList(t, items)
	v.List = isList
	return v, err
}
