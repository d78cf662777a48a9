package content

import (
	"bytes"
	"encoding/json"
	"strconv"
	"strings"
	"time"

	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/fault"
)

// Native returns v as expressions see it: a string, int64, float64, bool, time.Time or a list of those.
func (v Value) Native() any { return v.each(v.nativeItem) }

func (v Value) each(convert func(item string) any) any {
	if !v.List {
		return convert(v.Text())
	}
	list := make([]any, len(v.Items))
	for i, item := range v.Items {
		list[i] = convert(item)
	}
	return list
}

// nativeItem ignores errors: items were checked when the value was made.
func (v Value) nativeItem(item string) any {
	switch v.Type {
	case TypeLong:
		n, _ := strconv.ParseInt(item, 10, 64)
		return n
	case TypeDouble, TypeDecimal:
		f, _ := strconv.ParseFloat(item, 64)
		return f
	case TypeBoolean:
		return item == "true"
	case TypeDate:
		t, _ := time.Parse(time.RFC3339, item)
		return t
	default:
		return item
	}
}

// JSON returns v as plain JSON. A date is RFC 3339 text, and a binary is {"sha256", "size"}.
func (v Value) JSON() data.Value {
	encoded, _ := data.Of(v.each(func(item string) any { // all of these encode
		switch v.Type {
		case TypeBinary:
			return map[string]any{"sha256": item, "size": v.Size}
		case TypeDate:
			return item
		case TypeDecimal:
			if json.Valid([]byte(item)) {
				return json.Number(item)
			}
			return item
		default:
			return v.nativeItem(item)
		}
	}))
	return encoded
}

// FromJSON reads a string, a number, a boolean or a list of one of those.
// Any other type is written {"type": "Date", "value": "2027-03-01"}.
func FromJSON(encoded data.Value) (Value, error) {
	if bytes.HasPrefix(encoded, []byte("{")) {
		return fromTypedJSON(encoded)
	}
	return fromPlainJSON(encoded, TypeDouble)
}

// fromPlainJSON reads numbers with a fraction as the given type, since only a Decimal keeps all of their digits.
func fromPlainJSON(encoded data.Value, fractions Type) (Value, error) {
	items := []data.Value{encoded}
	isList := bytes.HasPrefix(encoded, []byte("["))
	if isList {
		if err := json.Unmarshal(encoded, &items); err != nil {
			return Value{}, fault.Invalid.New("%.80s is not JSON: %v", encoded, err)
		}
	}
	common, texts := TypeString, make([]string, len(items))
	for i, item := range items {
		t, ok := jsonType(item)
		switch {
		case !ok:
			return Value{}, fault.Invalid.New("a property cannot hold %.80s; use text, a number, true, false or a list of those", []byte(encoded))
		case i == 0 || common == TypeLong && t == TypeDouble:
			common = t
		case t != common && (common != TypeDouble || t != TypeLong):
			return Value{}, fault.Invalid.New("the list %.80s mixes types", []byte(encoded))
		}
		texts[i] = item.String()
	}
	if common == TypeDouble {
		common = fractions
	}
	v, err := ParseList(common, texts)
	v.List = isList
	return v, err
}

func jsonType(item data.Value) (Type, bool) {
	switch s := string(item); {
	case item.IsText():
		return TypeString, true
	case s == "true" || s == "false":
		return TypeBoolean, true
	case item.IsNull() || s[0] == '[' || s[0] == '{':
		return 0, false
	case strings.ContainsAny(s, ".eE"):
		return TypeDouble, true
	default:
		return TypeLong, true
	}
}

func fromTypedJSON(encoded data.Value) (Value, error) {
	var typed struct {
		Type  string
		Value data.Value
	}
	err := json.Unmarshal(encoded, &typed)
	t, known := ParseType(typed.Type)
	if err != nil || !known {
		return Value{}, fault.Invalid.New(`a property cannot hold the object %.80s; a typed value is {"type": "Date", "value": "2027-03-01"}`, []byte(encoded))
	}
	fractions := TypeDouble
	if t == TypeDecimal {
		fractions = TypeDecimal
	}
	plain, err := fromPlainJSON(typed.Value, fractions)
	if err != nil {
		return Value{}, err
	}
	v, err := ParseList(t, plain.Items)
	v.List = plain.List
	return v, err
}

// Native returns the properties as expressions see them.
func (p Properties) Native() map[string]any {
	native := make(map[string]any, len(p))
	for name, v := range p {
		native[name] = v.Native()
	}
	return native
}

// JSON returns the properties as plain JSON.
func (p Properties) JSON() data.Map {
	encoded := make(data.Map, len(p))
	for name, v := range p {
		encoded[name] = v.JSON()
	}
	return encoded
}

// SetFromJSON returns the edit that gives the node at path these values. Null removes a property.
func SetFromJSON(path string, values data.Map) (Edit, error) {
	edit := Edit{Op: OpSet, Path: path, Props: make(Properties, len(values))}
	for name, encoded := range values {
		if encoded.IsNull() {
			edit.Unset = append(edit.Unset, name)
			continue
		}
		v, err := FromJSON(encoded)
		if err != nil {
			return Edit{}, fault.Invalid.New("property %s: %v", name, err)
		}
		edit.Props[name] = v
	}
	return edit, nil
}
