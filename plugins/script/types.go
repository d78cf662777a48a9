package script

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/wftui/wftui/plugins/sdk"
)

// JSON cannot tell the Double 2 from a Long, nor a Date from text. So a conversation notes the names of such
// properties as the script reads them, and what it writes back under one of those keeps the stored type.

func (c *conversation) noteTypes(props sdk.Properties) {
	for name, value := range props {
		if slices.Contains([]sdk.Type{sdk.TypeString, sdk.TypeLong, sdk.TypeBoolean, sdk.TypeBinary}, value.Type) {
			continue
		}
		if c.typed == nil {
			c.typed = map[string]bool{}
		}
		c.typed[name] = true
	}
}

// withStoredType returns a value that is written to a node, or without a path to the payload's properties.
func (c *conversation) withStoredType(path, name string, value sdk.JSON) sdk.JSON {
	if !c.typed[name] || value.IsNull() {
		return value
	}
	var props sdk.Properties
	if path == "" {
		props, _ = c.job.Props() // what fails this read fails the write too
	} else if found, _ := c.job.Node(path); found != nil {
		props = found.Props
	}
	stored, exists := props[name]
	isFraction := stored.Type == sdk.TypeDouble || stored.Type == sdk.TypeDecimal
	if exists && (isFraction && isNumeric(value.Native()) || reflect.DeepEqual(value.Native(), stored.JSON().Native())) {
		return fmt.Appendf(nil, `{"type":%q,"value":%s}`, stored.Type, []byte(value))
	}
	return value
}

// isNumeric reports whether a value is a number, or a list of nothing else.
func isNumeric(value any) bool {
	switch v := value.(type) {
	case int, int64, float64:
		return true
	case []any:
		return !slices.ContainsFunc(v, func(item any) bool { return !isNumeric(item) })
	default:
		return false
	}
}
