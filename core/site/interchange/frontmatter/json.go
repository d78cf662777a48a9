package frontmatter

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"
)

var (
	// jsonOpening finds Hugo's JSON front matter, which has no fence but its own braces.
	jsonOpening = regexp.MustCompile(`^(\x{feff}?\s*)\{\s*["}]`) // unlike a shortcode's {{ and Liquid's {%
	jsonClosing = regexp.MustCompile(`^[ \t]*(?:\r\n|\n|\r)`)
	anyLineEnd  = regexp.MustCompile(`\r\n|\n|\r`)
)

const jsonSpace = " \t\r\n"

// splitJSON takes the object that follows opening for the front matter. Where a broken one ends is
// unknown, so all of the file is then its block.
func splitJSON(file, opening string) (block Block, body string) {
	rest := file[len(opening):]
	block = Block{opening: opening, inner: rest, language: "json", lineEnd: "\n"}
	if end := anyLineEnd.FindString(rest); end != "" {
		block.lineEnd = end
	}
	var object json.RawMessage
	if err := json.NewDecoder(strings.NewReader(rest)).Decode(&object); err != nil {
		return block, ""
	}
	block.inner, block.closing = string(object), jsonClosing.FindString(rest[len(object):])
	return block, file[len(block.String()):]
}

type jsonLanguage struct{}

func (jsonLanguage) decode(inner string) (decoded fields, _ error) {
	decoder := json.NewDecoder(strings.NewReader(inner))
	decoder.UseNumber()
	err := decoder.Decode(&decoded)
	if located, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, &Mistake{1 + linesIn(inner[:located.Offset-1]), "is not valid JSON: " + located.Error()}
	} else if err != nil || decoded == nil {
		return nil, &Mistake{1, "that opens here is not an object that is closed by a }"}
	}
	return decoded, nil
}

func (jsonLanguage) edit(inner string, was, now fields, _ string) (string, error) {
	object := strings.Trim(inner, jsonSpace)
	edited, err := editedJSON(object, was, now)
	return strings.Replace(inner, object, edited, 1), err
}

// jsonMember is an entry of an object or an item of an array. Its parts are its bytes, without commas.
type jsonMember struct {
	key                 string
	space, label, value string // the label is the key as written, with its colon
}

// editedJSON returns the text of now, keeping as much as it can of written, which is that of was.
func editedJSON(written string, was, now any) (_ string, err error) {
	if isSame(was, now) {
		return written, nil
	}
	entries, isObject := now.(fields)
	wasEntries, wasObject := was.(fields)
	items, isArray := now.([]any)
	wasItems, wasArray := was.([]any)
	if (!isObject || !wasObject) && (!isArray || !wasArray) {
		return encodeJSON(now)
	}
	members, ending, err := jsonMembers(written)
	if err == nil && isObject {
		members, err = editedJSONEntries(members, wasEntries, entries)
	} else if err == nil {
		members, err = editedJSONItems(members, wasItems, items)
	}
	texts := make([]string, len(members))
	for i, member := range members {
		texts[i] = member.space + member.label + member.value
	}
	return written[:1] + strings.Join(texts, ",") + ending, err
}

// jsonMembers splits an object or an array. The ending is what follows its last member.
func jsonMembers(written string) (members []jsonMember, ending string, err error) {
	decoder := json.NewDecoder(strings.NewReader(written))
	if _, err := decoder.Token(); err != nil {
		return nil, "", err
	}
	start := 1
	for decoder.More() {
		var member jsonMember
		if written[0] == '{' {
			key, err := decoder.Token()
			if err != nil {
				return nil, "", err
			}
			member.key, _ = key.(string)
		}
		var value json.RawMessage
		if err := decoder.Decode(&value); err != nil {
			return nil, "", err
		}
		end := int(decoder.InputOffset())
		before := written[start : end-len(value)]
		member.label, member.value = strings.TrimLeft(before, jsonSpace+","), string(value)
		member.space = strings.Replace(before[:len(before)-len(member.label)], ",", "", 1)
		members, start = append(members, member), end
	}
	return members, written[start:], nil
}

func editedJSONEntries(members []jsonMember, was, now fields) (edited []jsonMember, err error) {
	for i, member := range members {
		value, stays := now[member.key]
		if !stays {
			continue
		}
		isLastOfItsKey := !slices.ContainsFunc(members[i+1:], func(other jsonMember) bool { return other.key == member.key })
		if isLastOfItsKey {
			if member.value, err = editedJSON(member.value, was[member.key], value); err != nil {
				return nil, err
			}
		}
		edited = append(edited, member)
	}
	for _, key := range slices.Sorted(maps.Keys(now)) {
		if _, existed := was[key]; existed {
			continue
		}
		label, _ := encodeJSON(key) // any string encodes
		added := jsonMember{space: spaceOfNew(members), label: label + ": "}
		if added.value, err = encodeJSON(now[key]); err != nil {
			return nil, err
		}
		at := len(edited)
		if at > 0 && anyLineEnd.MatchString(added.space) {
			at-- // after the last entry, it would put a comma on that one's line
		}
		edited = slices.Insert(edited, at, added)
	}
	return withFirstSpace(edited, members), nil
}

// editedJSONItems knows an item by its place or, once the array's length has changed, by its value.
func editedJSONItems(members []jsonMember, was, now []any) (edited []jsonMember, err error) {
	for at, item := range now {
		if len(was) != len(now) {
			at = slices.IndexFunc(was, func(other any) bool { return isSame(other, item) })
		}
		member := jsonMember{space: spaceOfNew(members)}
		if at < 0 {
			member.value, err = encodeJSON(item)
		} else {
			member.value, err = editedJSON(members[at].value, was[at], item)
		}
		if err != nil {
			return nil, err
		}
		edited = append(edited, member)
	}
	return withFirstSpace(edited, members), nil
}

// spaceOfNew indents a member as the last one is.
func spaceOfNew(members []jsonMember) string {
	if len(members) == 0 {
		return " "
	}
	space := members[len(members)-1].space
	if ends := anyLineEnd.FindAllStringIndex(space, -1); ends != nil {
		return space[ends[len(ends)-1][0]:]
	}
	return cmp.Or(space, " ")
}

// withFirstSpace keeps the space after the opening bracket, whichever member now follows it.
func withFirstSpace(edited, members []jsonMember) []jsonMember {
	if len(edited) > 0 && len(members) > 0 {
		edited[0].space = members[0].space
	}
	return edited
}

func encodeJSON(value any) (string, error) {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return strings.TrimSpace(encoded.String()), err
}
