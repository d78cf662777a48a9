// Package scalar turns the strings, numbers and booleans of JSON, YAML and TOML into typed properties.
package scalar

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/wftui/wftui/core/site/content"
)

// Scalar is one item of a value.
type Scalar struct {
	written string
	as      content.Type
	item    string // written, in a form that content.Parse takes for that type
}

// Text returns a string.
func Text(written string) Scalar { return Scalar{written, content.TypeString, written} }

// Boolean returns true or false.
func Boolean(written string) Scalar { return Scalar{written, content.TypeBoolean, written} }

// Date returns an instant, which stays as it was written in a list of mixed types.
func Date(written string, instant time.Time) Scalar {
	return Scalar{written, content.TypeDate, content.Date(instant).Text()}
}

// Number returns a Long, a Double or a Decimal, by how it is written. One that is too large for a Double is text.
func Number(written string) Scalar {
	if strings.ContainsAny(written, ".eE") {
		if _, err := strconv.ParseFloat(written, 64); err != nil {
			return Text(written)
		}
		return Scalar{written, content.TypeDouble, written}
	}
	if _, err := strconv.ParseInt(written, 10, 64); err != nil {
		return Scalar{written, content.TypeDecimal, written}
	}
	return Scalar{written, content.TypeLong, written}
}

// Double returns a finite floating-point number, even if it is written as a whole one.
func Double(written string) Scalar { return Scalar{written, content.TypeDouble, written} }

// numberTypes are ordered so that each can hold the ones before it.
var numberTypes = []content.Type{content.TypeLong, content.TypeDouble, content.TypeDecimal}

// commonType returns the type that holds all the scalars. Text holds any mixture.
func commonType(scalars []Scalar) content.Type {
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

// Value joins scalars into a value of the stated type, or else of their own.
func Value(scalars []Scalar, isList bool, stated content.Type) (content.Value, error) {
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
