package sdk

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"time"

	"github.com/wftui/wftui/core/text"
)

// field is one field of an argument struct.
type field struct {
	Arg
	index        []int
	whole        bool
	defaultValue JSON
}

func fieldsOf(structure reflect.Type) (fields []field, err error) {
	for _, declared := range reflect.VisibleFields(structure) {
		tag := strings.Split(declared.Tag.Get("arg"), ",")
		if !declared.IsExported() || declared.Anonymous || tag[0] == "-" {
			continue
		}
		f := field{index: declared.Index, Arg: Arg{
			Name: tag[0], Type: typeName(declared.Type), Help: declared.Tag.Get("help"), Default: declared.Tag.Get("default"),
		}}
		if f.Name == "" {
			f.Name = strings.ToLower(declared.Name)
		}
		for _, option := range tag[1:] {
			switch option {
			case "required":
				f.Required = true
			case "whole":
				f.whole = true
			default:
				return nil, fmt.Errorf("field %s has the option %q; use required or whole", declared.Name, option)
			}
		}
		if f.Default != "" {
			f.defaultValue = jsonText(f.Default)
			if err := f.fill(reflect.New(structure).Elem(), nil); err != nil {
				return nil, fmt.Errorf("the default of %w", err)
			}
		}
		fields = append(fields, f)
	}
	return fields, nil
}

func typeName(t reflect.Type) string {
	switch zero := reflect.Zero(t); {
	case t == reflect.TypeFor[time.Duration]():
		return "duration"
	case t == reflect.TypeFor[time.Time]():
		return "date"
	case t == reflect.TypeFor[JSON](), t.Kind() == reflect.Interface:
		return "any"
	case t.Kind() == reflect.Pointer:
		return typeName(t.Elem())
	case t.Kind() == reflect.String:
		return "text"
	case t.Kind() == reflect.Bool:
		return "boolean"
	case zero.CanInt(), zero.CanUint():
		return "whole number"
	case zero.CanFloat():
		return "number"
	case t.Kind() == reflect.Slice:
		return "list of " + typeName(t.Elem())
	default:
		return "map"
	}
}

// fill sets the field in structure to value, or else to its default.
func (f field) fill(structure reflect.Value, value JSON) error {
	if value.IsNull() || string(value) == `""` && f.Required {
		switch {
		case f.Default != "":
			value = f.defaultValue
		case f.Required:
			return fmt.Errorf("the argument %s is required", f.Name)
		default:
			return nil
		}
	}
	if err := assign(structure.FieldByIndex(f.index), value); err != nil {
		return fmt.Errorf("the argument %s (%s): %w", f.Name, f.Type, err)
	}
	return nil
}

// assign is json.Unmarshal, but takes text for any type and any single value for text: AEM's one
// string holds only text, and YAML turns an unquoted 2027 into a number.
func assign(target reflect.Value, value JSON) error {
	switch target.Type() {
	case reflect.TypeFor[JSON](), reflect.TypeFor[any]():
		return json.Unmarshal(value, target.Addr().Interface())
	case reflect.TypeFor[time.Duration]():
		duration, err := text.ParseDuration(value.String())
		target.SetInt(int64(duration))
		return err
	case reflect.TypeFor[time.Time]():
		moment, err := text.ParseTime(value.String(), time.UTC)
		target.Set(reflect.ValueOf(moment))
		return err
	}
	single := value.IsNull() || value[0] != '[' && value[0] != '{'
	switch kind := target.Kind(); {
	case kind == reflect.String && single:
		target.SetString(value.String())
	case kind == reflect.Pointer:
		target.Set(reflect.New(target.Type().Elem()))
		return assign(target.Elem(), value)
	case kind == reflect.Slice:
		return assignList(target, value, single)
	case json.Unmarshal([]byte(value.String()), target.Addr().Interface()) != nil:
		return fmt.Errorf("%.80s does not fit", []byte(value))
	}
	return nil
}

func assignList(target reflect.Value, value JSON, single bool) error {
	var items []JSON
	if single {
		for item := range strings.SplitSeq(value.String(), ",") {
			if item = strings.TrimSpace(item); item != "" {
				items = append(items, jsonText(item))
			}
		}
	} else if json.Unmarshal(value, &items) != nil {
		return fmt.Errorf("%.80s does not fit", []byte(value))
	}
	target.Set(reflect.MakeSlice(target.Type(), len(items), len(items)))
	for i, item := range items {
		if err := assign(target.Index(i), item); err != nil {
			return err
		}
	}
	return nil
}

// parsePairs reads "a=1,b=2". A piece without "=" continues the value before it, so that
// "tags=x,y,depth=2" has two pairs.
func parsePairs(written string) (Map, error) {
	pieces, last := map[string][]string{}, ""
	for piece := range strings.FieldsFuncSeq(written, func(r rune) bool { return r == ',' || r == '\n' || r == '\r' }) {
		name, value, isPair := strings.Cut(piece, "=")
		switch name = strings.TrimSpace(name); {
		case isPair && pieces[name] != nil:
			return nil, fmt.Errorf("the argument %s is given twice", name)
		case isPair:
			pieces[name], last = []string{value}, name
		case name == "":
		case last == "":
			return nil, fmt.Errorf("%.80q is not name=value", piece)
		default:
			pieces[last] = append(pieces[last], piece)
		}
	}
	values := make(Map, len(pieces))
	for name, value := range pieces {
		values[name] = jsonText(strings.TrimSpace(strings.Join(value, ",")))
	}
	return values, nil
}
