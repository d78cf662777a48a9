package sdk

import (
	"bytes"
	"encoding/json"
	"maps"
	"unicode/utf8"
)

// JSON is a variable's value, or an argument of any shape, kept encoded. The empty JSON is null.
type JSON []byte

// Map is a set of named JSON values. As an argument type, it accepts any names.
type Map map[string]JSON

func jsonOf(native any) (JSON, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(native)
	return bytes.TrimSpace(out.Bytes()), err
}

func jsonText(s string) JSON {
	encoded, _ := jsonOf(s) // every string encodes
	return encoded
}

// IsNull reports whether the value is absent or null.
func (j JSON) IsNull() bool { return len(j) == 0 || string(j) == "null" }

// IsText reports whether the value is a string.
func (j JSON) IsText() bool { return len(j) > 0 && j[0] == '"' }

// String returns a text as it is, null as "", and anything else as JSON.
func (j JSON) String() string {
	switch {
	case j.IsNull():
		return ""
	case !j.IsText():
		return string(j)
	case len(j) > 1 && bytes.IndexByte(j, '\\') < 0 && utf8.Valid(j):
		return string(j[1 : len(j)-1])
	}
	var unquoted string
	if json.Unmarshal(j, &unquoted) != nil {
		return string(j)
	}
	return unquoted
}

// Native decodes the value as encoding/json does, except that whole numbers become int64 and so stay exact.
func (j JSON) Native() any {
	var decoded any
	decoder := json.NewDecoder(bytes.NewReader(j))
	decoder.UseNumber()
	_ = decoder.Decode(&decoded) // null and the empty value leave it nil
	return withGoNumbers(decoded)
}

func withGoNumbers(decoded any) any {
	switch value := decoded.(type) {
	case map[string]any:
		for name := range value {
			value[name] = withGoNumbers(value[name])
		}
	case []any:
		for i := range value {
			value[i] = withGoNumbers(value[i])
		}
	case json.Number:
		whole, err := value.Int64()
		if err == nil {
			return whole
		}
		fraction, _ := value.Float64() // out of range gives an infinity
		return fraction
	}
	return decoded
}

// MarshalJSON writes the value as it is.
func (j JSON) MarshalJSON() ([]byte, error) {
	if j.IsNull() {
		return []byte("null"), nil
	}
	return j, nil
}

// UnmarshalJSON keeps a compact copy of the value.
func (j *JSON) UnmarshalJSON(encoded []byte) error {
	var compact bytes.Buffer
	err := json.Compact(&compact, encoded)
	*j = compact.Bytes()
	return err
}

// With returns m overlaid with changes, and leaves m as it is.
func (m Map) With(changes Map) Map {
	if len(changes) == 0 {
		return m
	}
	merged := maps.Clone(changes)
	for name, value := range m {
		if _, changed := changes[name]; !changed {
			merged[name] = value
		}
	}
	return merged
}

// Native decodes every value.
func (m Map) Native() map[string]any { return eachValue(m, JSON.Native) }

// Size is the number of bytes in the names and values.
func (m Map) Size() (size int) {
	for name, value := range m {
		size += len(name) + len(value)
	}
	return size
}

func eachValue[From, To any](values map[string]From, convert func(From) To) map[string]To {
	converted := make(map[string]To, len(values))
	for name, value := range values {
		converted[name] = convert(value)
	}
	return converted
}
