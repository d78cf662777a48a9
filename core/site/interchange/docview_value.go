package interchange

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/wftui/wftui/core/site/content"
)

// An attribute's value is [{Type}](item | "[" item,… "]"), with backslash escapes inside items.
var (
	typeHint       = regexp.MustCompile(`^\{([A-Za-z]+)\}`)
	unicodeEscapes = regexp.MustCompile(`^(\\u[0-9A-Fa-f]{4})+`)
)

// plainItem takes the values that are stored as they are written, which nearly all are: a text without
// escapes, a date as AEM writes it, and true or false.
func plainItem(attribute string) (item string, itsType content.Type, isPlain bool) {
	if date, isDate := strings.CutPrefix(attribute, "{Date}"); isDate {
		return date, content.TypeDate, isCanonicalDate(date)
	}
	if flag, isFlag := strings.CutPrefix(attribute, "{Boolean}"); isFlag {
		return flag, content.TypeBoolean, flag == "true" || flag == "false"
	}
	return attribute, content.TypeString, attribute == "" || attribute[0] != '{' && attribute[0] != '[' && strings.IndexByte(attribute, '\\') < 0
}

func isCanonicalDate(written string) bool {
	const clock = "2006-01-02T15:04:05.000"
	if len(written) <= len(clock) || written[len("2006-01-02T15:04:05")] != '.' {
		return false
	}
	zone := written[len(clock):]
	if zone != "Z" && (len(zone) != len("+01:00") || zone[0] != '+' && zone[0] != '-' || zone[1:] == "00:00") {
		return false
	}
	_, err := time.ParseInLocation(time.RFC3339, written, time.UTC)
	return err == nil
}

// parseValue returns a value even with an oddity, which says what was made of it.
func parseValue(attribute string) (_ content.Value, oddity error) {
	itsType, written := content.TypeString, attribute
	if hint := typeHint.FindStringSubmatch(attribute); hint != nil {
		var known bool
		itsType, known = content.ParseType(hint[1])
		switch written = attribute[len(hint[0]):]; {
		case itsType == content.TypeBinary || hint[1] == "BinaryRef":
			return absentBinary, nil
		case !known && hint[1] != "undefined":
			return content.String(attribute), fmt.Errorf("{%.40s} is not a type, so it is kept as text", hint[1])
		}
	}
	text := content.Value{List: strings.HasPrefix(written, "[") && strings.HasSuffix(written, "]")}
	if !text.List {
		text.Items = unescapeItems(written, false)
	} else if written != "[]" {
		text.Items = unescapeItems(written[1:len(written)-1], true)
	}
	if itsType == content.TypeBoolean {
		return booleans(text)
	}
	typed, err := content.ParseList(itsType, text.Items)
	if err != nil {
		return text, fmt.Errorf("%w, so it is kept as text", err)
	}
	typed.List = text.List
	return typed, nil
}

// booleans takes all but "true" for false, as JCR does.
func booleans(text content.Value) (_ content.Value, oddity error) {
	text.Type = content.TypeBoolean
	for i, item := range text.Items {
		text.Items[i] = strconv.FormatBool(strings.EqualFold(item, "true"))
		if !strings.EqualFold(item, text.Items[i]) {
			oddity = fmt.Errorf("%.80q is not a Boolean, so it is false, as in AEM", item)
		}
	}
	return text, oddity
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

// appendValue is the inverse of parseValue, and escapes for an XML attribute too. A binary is only
// announced; its bytes go in a file.
func appendValue(b []byte, v content.Value) []byte {
	if v.Type != content.TypeString {
		b = append(append(append(b, '{'), v.Type.String()...), '}')
	}
	switch {
	case v.Type == content.TypeBinary:
		return b
	case !v.List:
		if item := v.Text(); strings.HasPrefix(item, "[") || strings.HasPrefix(item, "{") {
			b = append(b, '\\')
		}
		return appendItem(b, v.Text(), false)
	case len(v.Items) == 1 && v.Items[0] == "":
		return append(b, `[\0]`...)
	}
	b = append(b, '[')
	for i, item := range v.Items {
		if i > 0 {
			b = append(b, ',')
		}
		b = appendItem(b, item, true)
	}
	return append(b, ']')
}

var asciiEscapes = [utf8.RuneSelf]string{'&': "&amp;", '<': "&lt;", '"': "&quot;", '\n': "&#xa;", '\t': "&#x9;", '\\': `\\`, ',': `\,`}

func appendItem(b []byte, item string, inList bool) []byte {
	copied := 0
	for i, r := range item {
		escape := ""
		switch {
		case r == ',' && !inList:
			continue
		case r < utf8.RuneSelf && asciiEscapes[r] != "":
			escape = asciiEscapes[r]
		case r < ' ', r >= 0x7f && r < 0xa0, r >= utf8.RuneError && r <= 0xffff: // XML cannot hold most of these
			escape = fmt.Sprintf(`\u%04x`, r)
		default:
			continue
		}
		_, size := utf8.DecodeRuneInString(item[i:])
		b, copied = append(append(b, item[copied:i]...), escape...), i+size
	}
	return append(b, item[copied:]...)
}
