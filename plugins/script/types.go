package script

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/wftui/wftui/plugins/sdk"
)

// JSON cannot tell the Double 2 from a Long, nor a Date from text. So a conversation notes such properties
// as the script reads them. What it writes back keeps the stored type, and so does what it copies to another node.

func (c *conversation) noteTypes(props sdk.Properties) {
	for name, value := range props {
		if isPlain(value) {
			continue
		}
		if c.typed == nil {
			c.typed = map[string]map[string]sdk.Value{}
		}
		if c.typed[name] == nil {
			c.typed[name] = map[string]sdk.Value{}
		}
		c.typed[name][appearance(value.JSON())] = value
	}
}

// isPlain reports whether a value's JSON tells its type.
func isPlain(value sdk.Value) bool {
	hasItems := len(value.Items) > 0
	return value.Type == sdk.TypeString || value.Type == sdk.TypeBinary ||
		hasItems && (value.Type == sdk.TypeLong || value.Type == sdk.TypeBoolean)
}

// withStoredType returns a value that is written to a node, or without a path to the payload's properties.
func (c *conversation) withStoredType(path, name string, value sdk.JSON) sdk.JSON {
	if c.typed[name] == nil || value.IsNull() {
		return value
	}
	var props sdk.Properties
	if path == "" {
		props, _ = c.job.Props() // what fails this read fails the write too
	} else if found, _ := c.job.Node(path); found != nil {
		props = found.Props
	}
	written := appearance(value)
	stored, exists := props[name]
	if !exists {
		stored, exists = c.typed[name][written]
	}
	isFraction := stored.Type == sdk.TypeDouble || stored.Type == sdk.TypeDecimal
	switch {
	case !exists || isPlain(stored):
		return value
	case written == appearance(stored.JSON()):
		value = stored.JSON() // with the digits of a Decimal that the script could not hold, as in 19.90
	case !isFraction || !isNumeric(value.Native()):
		return value
	}
	return fmt.Appendf(nil, `{"type":%q,"value":%s}`, stored.Type, []byte(value))
}

// appearance is the same for values that a script cannot tell apart, since it has numbers in floating point.
func appearance(value sdk.JSON) string {
	var decoded any
	if json.Unmarshal(value, &decoded) != nil {
		return string(value)
	}
	return fmt.Sprintf("%#v", decoded)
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
