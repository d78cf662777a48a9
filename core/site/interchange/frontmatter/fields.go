package frontmatter

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/interchange/internal/scalar"
)

// fields are front matter as its parser decodes it.
type fields = map[string]any

// isReserved reports whether a key would be taken for one of the repository's own properties.
func isReserved(key string) bool {
	prefix, _, hasPrefix := strings.Cut(key, ":")
	return content.CheckName(key) != nil || content.IsStamp(key) || hasPrefix && (prefix == "jcr" || prefix == "site")
}

// nodeOfFields makes scalars and lists of them properties, and all else child nodes. What cannot be
// either stays only in the front matter's text.
func nodeOfFields(name string, from fields) *content.Node {
	node := &content.Node{Name: name, Type: content.UnstructuredType, Props: content.Properties{}}
	for _, key := range slices.Sorted(maps.Keys(from)) {
		if isReserved(key) || from[key] == nil {
			continue
		}
		if nested, ok := nestedFields(from[key]); ok {
			node.Children = append(node.Children, nodeOfFields(key, nested))
		} else if value, err := valueOfField(from[key]); err == nil {
			node.Props[key] = value
		}
	}
	return node
}

// nestedFields returns a map's entries, or by position those of a list that holds maps or lists.
func nestedFields(field any) (nested fields, ok bool) {
	nested = fields{}
	switch field := field.(type) {
	case fields:
		return field, true
	case map[any]any:
		for key, value := range field {
			nested[fmt.Sprint(key)] = value
		}
		return nested, true
	case []any:
		for i, item := range field {
			switch nested[strconv.Itoa(i)] = item; item.(type) {
			case fields, map[any]any, []any:
				ok = true
			}
		}
	}
	return nested, ok
}

func valueOfField(field any) (content.Value, error) {
	items, isList := field.([]any)
	if !isList {
		items = []any{field}
	}
	var scalars []scalar.Scalar
	for _, item := range items {
		if item != nil {
			scalars = append(scalars, scalarOfField(item))
		}
	}
	return scalar.Value(scalars, isList, content.TypeString)
}

// jekyllDate is how Jekyll writes a time, which to YAML is only text.
const jekyllDate = "2006-01-02 15:04:05 -0700"

func scalarOfField(field any) scalar.Scalar {
	written := fmt.Sprint(field)
	date := func(t time.Time) scalar.Scalar { return scalar.Date(content.Date(t).Text(), t) }
	switch field := field.(type) {
	case bool:
		return scalar.Boolean(written)
	case int, int64, uint64, json.Number:
		return scalar.Number(written)
	case float64:
		if !math.IsInf(field, 0) && !math.IsNaN(field) {
			return scalar.Double(written)
		}
	case time.Time:
		return date(field)
	case toml.LocalDate:
		return date(field.AsTime(time.UTC))
	case toml.LocalDateTime:
		return date(field.AsTime(time.UTC))
	case string:
		if t, err := time.Parse(jekyllDate, field); err == nil {
			return date(t)
		}
	}
	return scalar.Text(written)
}

// isSame compares decoded values. Unlike reflect.DeepEqual, it takes NaN for itself.
func isSame(a, b any) bool {
	return reflect.DeepEqual(a, b) || fmt.Sprintf("%#v", a) == fmt.Sprintf("%#v", b)
}

// editedField returns what was decoded as was, with the edits that turned the node before into now.
func editedField(was any, before, now *content.Node) any {
	edited, _ := nestedFields(was)
	edited = maps.Clone(edited)
	for _, key := range editedKeys(before, now) {
		if value, ok := now.Props[key]; ok {
			edited[key] = value.Native()
		} else if child := now.Child(key); child != nil {
			edited[key] = editedField(edited[key], before.Child(key), child)
		} else {
			delete(edited, key)
		}
	}
	if _, wasList := was.([]any); !wasList {
		return edited
	}
	list := []any{}
	for _, position := range slices.SortedFunc(maps.Keys(edited), byPosition) {
		list = append(list, edited[position])
	}
	return list
}

func byPosition(a, b string) int {
	if len(a) != len(b) {
		return len(a) - len(b)
	}
	return strings.Compare(a, b)
}

// editedKeys names the properties and children that differ. New ones with a namespace are the
// workspace's own, and stay out of the file.
func editedKeys(before, now *content.Node) (keys []string) {
	for _, difference := range content.Diff(before, now) {
		key, _, _ := strings.Cut(difference.Path, "/")
		if key == "" {
			key = difference.Property
		}
		isNew := difference.Kind == content.Added && before.Child(key) == nil
		if !isReserved(key) && (!isNew || !strings.Contains(key, ":")) {
			keys = append(keys, key)
		}
	}
	return slices.Compact(keys)
}
