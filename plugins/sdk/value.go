package sdk

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"time"
)

// Type is a JCR property type.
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
	// TypeJSON is only ever written. Its one item is JSON, from which wftui chooses the type.
	TypeJSON
)

var typeNames = []string{
	"String", "Long", "Double", "Decimal", "Boolean", "Date", "Name", "Path", "Reference", "WeakReference", "URI", "Binary", "JSON",
}

// String returns the type's JCR name.
func (t Type) String() string {
	if int(t) >= len(typeNames) {
		return fmt.Sprint("type ", int(t))
	}
	return typeNames[t]
}

// Value is a property's value: Text gives one item, Items all of them, Native a Go value.
type Value struct {
	Type  Type
	List  bool
	Items []string // a date is RFC 3339, and a binary its SHA-256
	Size  int64    // of a binary
}

// Properties are a node's values by name. A missing one reads as "" and as no items.
type Properties map[string]Value

// Binary names stored bytes.
type Binary struct {
	Hash string // SHA-256, in hexadecimal
	Size int64
}

// ValueOf makes a Value of anything that Job.SetProp takes, as for a Node that is to be added.
func ValueOf(value any) (Value, error) {
	switch v := value.(type) {
	case Value:
		return v, nil
	case string:
		return single(TypeString, v), nil
	case []string:
		return Value{List: true, Items: slices.Clone(v)}, nil
	case bool:
		return single(TypeBoolean, strconv.FormatBool(v)), nil
	case int, int32, int64:
		return single(TypeLong, fmt.Sprint(v)), nil
	case float64:
		return single(TypeDouble, fmt.Sprint(v)), nil
	case time.Time:
		return single(TypeDate, v.Format(time.RFC3339Nano)), nil
	case Binary:
		return Value{Type: TypeBinary, Items: []string{v.Hash}, Size: v.Size}, nil
	}
	encoded, err := jsonOf(value)
	return single(TypeJSON, string(encoded)), err
}

func single(t Type, item string) Value { return Value{Type: t, Items: []string{item}} }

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

// Native returns a string, int64, float64, bool or time.Time, or a []any of those.
func (v Value) Native() any { return v.shaped(v.nativeItem) }

// JSON returns v as plain JSON. A date is RFC 3339 text, and a binary is {"sha256", "size"}.
func (v Value) JSON() JSON {
	encoded, _ := jsonOf(v.shaped(v.jsonItem)) // all of those encode
	return encoded
}

// shaped converts the one item, or each item of a list.
func (v Value) shaped(convert func(item string) any) any {
	if !v.List {
		return convert(v.Text())
	}
	list := make([]any, 0, len(v.Items))
	for _, item := range v.Items {
		list = append(list, convert(item))
	}
	return list
}

// nativeItem ignores errors, since wftui has checked every item that it sends.
func (v Value) nativeItem(item string) (native any) {
	switch v.Type {
	case TypeLong:
		native, _ = strconv.ParseInt(item, 10, 64)
	case TypeDouble, TypeDecimal:
		native, _ = strconv.ParseFloat(item, 64)
	case TypeDate:
		native, _ = time.Parse(time.RFC3339, item)
	case TypeBoolean, TypeJSON:
		native = JSON(item).Native()
	default:
		native = item
	}
	return native
}

func (v Value) jsonItem(item string) any {
	switch {
	case v.Type == TypeBinary:
		return map[string]any{"sha256": item, "size": v.Size}
	case v.Type == TypeDecimal && json.Valid([]byte(item)):
		return json.Number(item)
	case v.Type == TypeDecimal, v.Type == TypeDate:
		return item
	}
	return v.nativeItem(item)
}

// Native returns each value's Native.
func (p Properties) Native() map[string]any { return eachValue(p, Value.Native) }

// JSON returns the properties as plain JSON.
func (p Properties) JSON() Map { return eachValue(p, Value.JSON) }
