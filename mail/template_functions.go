package mail

import (
	"fmt"
	"regexp"
	"strconv"
	texttemplate "text/template"

	"github.com/wftui/wftui/core/text"
)

var errBuildsTooMuch = limitError(fmt.Sprintf("it builds more than %d MiB of text", maxBuiltBytes>>20))

// functions replaces each function that returns new text with one that counts it.
func (t *limitedTemplate) functions() map[string]any {
	joining := func(join func(...any) string) func(...any) (string, error) {
		return func(args ...any) (string, error) {
			return t.build(len(args)*longest(args), func() string { return join(args...) })
		}
	}
	return map[string]any{
		countAction: t.countAction,
		"print":     joining(fmt.Sprint),
		"println":   joining(fmt.Sprintln),
		"html":      joining(texttemplate.HTMLEscaper),
		"js":        joining(texttemplate.JSEscaper),
		"urlquery":  joining(texttemplate.URLQueryEscaper),
		"printf": func(format string, args ...any) (string, error) {
			return t.build(formattedSize(format, args), func() string { return fmt.Sprintf(format, args...) })
		},
		"count": func(n int, noun string) (string, error) {
			return t.build(len(noun), func() string { return text.Count(n, noun) })
		},
	}
}

// build makes a text, unless its estimated size shows beforehand that it is too large.
func (t *limitedTemplate) build(estimate int, produce func() string) (string, error) {
	if estimate > t.bytesLeft {
		return "", errBuildsTooMuch
	}
	built := produce()
	t.bytesLeft -= len(built)
	if t.bytesLeft < 0 {
		return "", errBuildsTooMuch
	}
	return built, nil
}

func longest(args []any) (size int) {
	for _, arg := range args {
		s, isText := arg.(string)
		if !isText {
			s = fmt.Sprint(arg)
		}
		size = max(size, len(s))
	}
	return size
}

var (
	verbPrefix = regexp.MustCompile(`%[-+# \d.*\[\]]*`) // a verb's flags, width, precision and argument numbers
	verbWidth  = regexp.MustCompile(`\d+|\*`)
)

// formattedSize estimates printf's result from above, but for escapes. Any verb may take any argument.
func formattedSize(format string, args []any) int {
	width := 0 // the largest that * can stand for
	for _, arg := range args {
		if n, isInt := arg.(int); isInt {
			width = max(width, n, -n)
		}
	}
	size, argument := len(format), longest(args)
	for _, verb := range verbPrefix.FindAllString(format, -1) {
		size += argument
		for _, written := range verbWidth.FindAllString(verb, -1) {
			n, _ := strconv.Atoi(written) // too many digits give the largest int
			if written == "*" {
				n = width
			}
			size += min(n, maxBuiltBytes) * fieldsPadded(args)
		}
	}
	return size
}

// fieldsPadded is how often printf may apply a width: once for a plain value, and for a list or an item once for each field.
func fieldsPadded(args []any) int {
	for _, arg := range args {
		switch arg.(type) {
		case Report, []Item, Item:
			return 16 * MaxItems
		}
	}
	return 1
}
