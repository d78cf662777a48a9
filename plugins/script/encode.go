package script

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/wftui/wftui/plugins/sdk"
)

type rawJSON = jsontext.Value

// lenient lets a broken character, such as half of an emoji that JavaScript cut, become U+FFFD.
var lenient = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))

func encodeLine(message any) ([]byte, error) {
	line, err := json.Marshal(message, lenient)
	return append(line, '\n'), err
}

// encodeProps is Properties.JSON with a short cut for plain text, which nearly all properties are.
func encodeProps(props sdk.Properties) rawJSON {
	encoded := append(make([]byte, 0, 64*len(props)+2), '{')
	for name, value := range props {
		if len(encoded) > 1 {
			encoded = append(encoded, ',')
		}
		encoded, _ = jsontext.AppendQuote(encoded, name) // stored text is UTF-8
		encoded = append(encoded, ':')
		if value.Type == sdk.TypeString && !value.List {
			encoded, _ = jsontext.AppendQuote(encoded, value.Text())
		} else {
			encoded = append(encoded, value.JSON()...)
		}
	}
	return append(encoded, '}')
}

func encodeNode(found *sdk.Node) *node {
	if found == nil {
		return nil
	}
	encoded := &node{Name: found.Name, Type: found.Type, Props: encodeProps(found.Props)}
	for _, child := range found.Children {
		encoded.Children = append(encoded.Children, encodeNode(child))
	}
	return encoded
}
