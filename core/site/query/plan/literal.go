package plan

import (
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/text"
)

// Kind is how a value compares.
type Kind uint8

// The kinds of value, in the order in which they sort.
const (
	Absent Kind = iota // also a binary, which compares with nothing
	Number
	Date
	Text
)

// KindOf returns how properties of that type compare.
func KindOf(t content.Type) Kind {
	switch t {
	case content.TypeLong, content.TypeDouble, content.TypeDecimal:
		return Number
	case content.TypeDate:
		return Date
	case content.TypeBinary:
		return Absent
	default:
		return Text
	}
}

// Magnitude reads s as a Number, or as a Date in milliseconds since 1970.
func (k Kind) Magnitude(s string) (magnitude float64, ok bool) {
	switch {
	case k == Number:
		f, err := strconv.ParseFloat(s, 64)
		return f, err == nil && !math.IsNaN(f) && !math.IsInf(f, 0)
	case k == Date && len(s) >= len(time.DateOnly) && s[4] == '-': // spares most text the attempt
		t, err := text.ParseTime(s, time.UTC)
		return float64(t.UnixMilli()), err == nil
	default:
		return 0, false
	}
}

// Literal is a value in a query. It takes the type of the property that it is compared with.
type Literal struct {
	Kind Kind // as it was written
	Text string

	magnitudes [Text]float64
	readable   [Text]bool
}

// NewLiteral returns the literal written as s. It reports false if s is not of that kind.
func NewLiteral(kind Kind, s string) (Literal, bool) {
	l := Literal{Kind: kind, Text: s}
	for _, k := range []Kind{Number, Date} {
		l.magnitudes[k], l.readable[k] = k.Magnitude(s)
	}
	return l, kind == Text || l.readable[kind]
}

// TextLiteral returns the literal written as a string.
func TextLiteral(s string) Literal {
	l, _ := NewLiteral(Text, s)
	return l
}

// DateLiteral returns the literal for an instant.
func DateLiteral(t time.Time) Literal {
	l, _ := NewLiteral(Date, content.Date(t).Text())
	return l
}

// As returns the literal's magnitude as a Number or a Date, if it can be read as one.
func (l Literal) As(kind Kind) (magnitude float64, ok bool) {
	return l.magnitudes[kind], l.readable[kind]
}

func (l Literal) String() string {
	if l.Kind == Text {
		return quote(l.Text)
	}
	return l.Text
}

func quote(s string) string { return "'" + strings.ReplaceAll(s, "'", "''") + "'" }
