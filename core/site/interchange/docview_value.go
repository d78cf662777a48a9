package interchange

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/wftui/wftui/core/site/content"
)

// An attribute's value is [{Type}](item | "[" item,… "]"), with backslash escapes inside items.
var (
	typeHint       = regexp.MustCompile(`^\{([A-Za-z]+)\}`)
	unicodeEscapes = regexp.MustCompile(`^(\\u[0-9A-Fa-f]{4})+`)
)

// splitTypeHint separates "{Long}3" into "Long" and "3".
func splitTypeHint(attribute string) (typeName, rest string) {
	if strings.HasPrefix(attribute, "{") {
		if hint := typeHint.FindStringSubmatch(attribute); hint != nil {
			return hint[1], attribute[len(hint[0]):]
		}
	}
	return "", attribute
}

func parseValue(typeName, written string) (content.Value, error) {
	t, known := content.ParseType(typeName)
	if !known && typeName != "" && typeName != "undefined" {
		return content.Value{}, fmt.Errorf(`{%.40s} is not a type; text that starts with a brace is written \{`, typeName)
	}
	switch {
	case written == "[]":
		return content.Value{Type: t, List: true}, nil
	case strings.HasPrefix(written, "[") && strings.HasSuffix(written, "]"):
		return content.ParseList(t, unescapeItems(written[1:len(written)-1], true))
	default:
		return content.Parse(t, unescapeItems(written, false)[0])
	}
}

func unescapeItems(written string, isList bool) []string {
	if !isList && !strings.Contains(written, `\`) {
		return []string{written}
	}
	var items []string
	var item strings.Builder
	for i := 0; i < len(written); i++ {
		switch c := written[i]; {
		case c == ',' && isList:
			items = append(items, item.String())
			item.Reset()
		case c != '\\' || i == len(written)-1:
			item.WriteByte(c)
		default:
			if run := unicodeEscapes.FindString(written[i:]); run != "" {
				item.WriteString(decodeUnicodeEscapes(run))
				i += len(run) - 1
			} else if i++; written[i] != '0' {
				item.WriteByte(written[i])
			}
		}
	}
	return append(items, item.String())
}

// decodeUnicodeEscapes takes a whole run of \uHHHH, because Java writes an emoji as two of them.
// JSON has the same escapes.
func decodeUnicodeEscapes(run string) (decoded string) {
	_ = json.Unmarshal([]byte(`"`+run+`"`), &decoded) // unicodeEscapes admits nothing invalid
	return decoded
}

// formatValue is the inverse of parseValue. A binary is only announced; its bytes go in a file.
func formatValue(v content.Value) string {
	var written strings.Builder
	if v.Type != content.TypeString {
		written.WriteString("{" + v.Type.String() + "}")
	}
	switch {
	case v.Type == content.TypeBinary:
	case !v.List:
		escapeItem(&written, v.Text(), false)
	case len(v.Items) == 1 && v.Items[0] == "":
		written.WriteString(`[\0]`)
	default:
		written.WriteByte('[')
		for i, item := range v.Items {
			if i > 0 {
				written.WriteByte(',')
			}
			escapeItem(&written, item, true)
		}
		written.WriteByte(']')
	}
	return written.String()
}

func escapeItem(written *strings.Builder, item string, inList bool) {
	for i, r := range item {
		switch {
		case r == '\\', r == ',' && inList, (r == '[' || r == '{') && i == 0 && !inList:
			written.WriteString(`\` + string(r))
		case unicode.IsControl(r) && r != '\n' && r != '\t', r >= utf8.RuneError && r <= 0xffff: // XML cannot hold most of these
			fmt.Fprintf(written, `\u%04x`, r)
		default:
			written.WriteRune(r)
		}
	}
}
