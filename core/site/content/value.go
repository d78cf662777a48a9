package content

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/text"
)

//go:generate go tool msgp -io=false -tests=false
//msgp:vartuple Value
//msgp:ignore Binary

// Type is a JCR property type. Its numbers are stored.
type Type uint8

// The property types.
const (
	TypeString Type = iota
	TypeLong
	TypeDouble
	TypeDecimal
	TypeBoolean
	TypeDate
	TypeName
	TypePath
	TypeReference
	TypeWeakReference
	TypeURI
	TypeBinary
)

var typeNames = []string{
	"String", "Long", "Double", "Decimal", "Boolean", "Date", "Name", "Path", "Reference", "WeakReference", "URI", "Binary",
}

func (t Type) String() string { return typeNames[t] }

// ParseType finds a type by its JCR name, in any letter case.
func ParseType(name string) (Type, bool) {
	i := slices.IndexFunc(typeNames, func(known string) bool { return strings.EqualFold(known, name) })
	return Type(max(i, 0)), i >= 0
}

// Value is a property's value: one item or a list, each in its type's canonical text.
// Make one with a constructor or with Parse.
type Value struct {
	Type  Type
	List  bool
	Items []string
	Size  int64 // of a binary, whose one item is its hash
}

// Binary names bytes in the blob store.
type Binary struct {
	Hash string // SHA-256, in hexadecimal
	Size int64
}

const dateLayout = "2006-01-02T15:04:05.000Z07:00"

func single(t Type, item string) Value { return Value{Type: t, Items: []string{item}} }

// String returns a text value.
func String(s string) Value { return single(TypeString, s) }

// Strings returns a list of texts.
func Strings(items ...string) Value { return Value{List: true, Items: items} }

// Long returns a whole number.
func Long(n int64) Value { return single(TypeLong, strconv.FormatInt(n, 10)) }

// Double returns a floating-point number, which must be finite.
func Double(f float64) Value { return single(TypeDouble, strconv.FormatFloat(f, 'g', -1, 64)) }

// Boolean returns true or false.
func Boolean(b bool) Value { return single(TypeBoolean, strconv.FormatBool(b)) }

// Date returns an instant, to the millisecond and with its offset.
func Date(t time.Time) Value { return single(TypeDate, t.Format(dateLayout)) }

// Blob returns a value that refers to stored bytes.
func Blob(b Binary) Value { return Value{Type: TypeBinary, Items: []string{b.Hash}, Size: b.Size} }

// Parse reads one item of type t.
func Parse(t Type, item string) (Value, error) {
	v, err := ParseList(t, []string{item})
	v.List = false
	return v, err
}

// ParseList reads a list of items of type t.
func ParseList(t Type, items []string) (Value, error) {
	v := Value{Type: t, List: true, Items: make([]string, len(items))}
	for i, item := range items {
		var ok bool
		if v.Items[i], ok = canonical(t, item); !ok {
			return Value{}, fault.Invalid.New("%.80q is not a %s", item, t)
		}
	}
	return v, nil
}

var decimal = regexp.MustCompile(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,3})?$`)

func canonical(t Type, item string) (string, bool) {
	switch t {
	case TypeLong:
		n, err := strconv.ParseInt(item, 10, 64)
		return Long(n).Text(), err == nil
	case TypeDouble:
		f, err := strconv.ParseFloat(item, 64)
		return Double(f).Text(), err == nil && !math.IsInf(f, 0) && !math.IsNaN(f)
	case TypeDecimal:
		return item, decimal.MatchString(item)
	case TypeBoolean:
		b, err := strconv.ParseBool(strings.ToLower(item))
		return Boolean(b).Text(), err == nil
	case TypeDate:
		instant, err := text.ParseTime(item, time.UTC)
		return Date(instant).Text(), err == nil
	case TypeBinary:
		return "", false // bytes come through the blob store, never as text
	default:
		return item, utf8.ValidString(item)
	}
}

// Text returns the first item, or "" if there is none.
func (v Value) Text() string {
	if len(v.Items) == 0 {
		return ""
	}
	return v.Items[0]
}

// Binary returns the bytes that v refers to, if it is a binary.
func (v Value) Binary() (Binary, bool) {
	return Binary{Hash: v.Text(), Size: v.Size}, v.Type == TypeBinary
}

// Equal reports whether both values have the same type and items.
func (v Value) Equal(other Value) bool {
	return v.Type == other.Type && v.List == other.List && slices.Equal(v.Items, other.Items)
}
