package interchange

import (
	"bytes"
	"encoding/json"
	"errors"
	"regexp"
	"strings"
)

// jsonFence stands for Hugo's JSON front matter, which has no fence but its own braces.
const jsonFence = "{"

var (
	jsonOpening = regexp.MustCompile(`^(\x{feff}?\s*)\{\s*["}]`) // unlike a shortcode's {{ and Liquid's {%
	jsonClosing = regexp.MustCompile(`^[ \t]*(?:\r\n|\n|\r)`)
	lineEnd     = regexp.MustCompile(`\r\n|\n|\r`)
)

// splitJSON takes the object that follows opening for the front matter.
func splitJSON(file, opening string) (front frontMatter, body string, err error) {
	front = frontMatter{opening: opening, fence: jsonFence, lineEnd: "\n"}
	rest := file[len(opening):]
	if end := lineEnd.FindString(rest); end != "" {
		front.lineEnd = end
	}
	var object json.RawMessage
	if err := json.NewDecoder(strings.NewReader(rest)).Decode(&object); err != nil {
		if located, ok := errors.AsType[*json.SyntaxError](err); ok {
			return front, "", front.mistake(lineAt(rest, int(located.Offset)-1), "is not valid JSON: "+located.Error())
		}
		return front, "", front.mistake(1, "that opens here is never closed by a }")
	}
	front.inner, front.closing = string(object), jsonClosing.FindString(rest[len(object):])
	return front, file[len(front.String()):], front.checkLength()
}

func decodeJSON(inner []byte) (decoded fields, err error) {
	decoder := json.NewDecoder(bytes.NewReader(inner))
	decoder.UseNumber()
	err = decoder.Decode(&decoded)
	return decoded, err
}

func encodeJSON(edited fields) ([]byte, error) {
	var inner bytes.Buffer
	encoder := json.NewEncoder(&inner)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(edited)
	return bytes.TrimSpace(inner.Bytes()), err
}
