package interchange

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v4"

	"github.com/wftui/wftui/core/text"
)

const (
	yamlFence     = "---"
	tomlFence     = "+++"
	byteOrderMark = "\ufeff"

	yamlAdvice = "look for a tab, a no-break space, a repeated key, or a value that needs quotes"
)

var (
	openingFence  = regexp.MustCompile(`^\x{feff}?\s*(---|\+\+\+)[ \t]*(\r\n|\n|\r)`)
	closingFences = map[string]*regexp.Regexp{
		yamlFence: regexp.MustCompile(`(?:^|[\r\n])((?:---|\.\.\.)[ \t]*(?:\r\n|\n|\r|$))`),
		tomlFence: regexp.MustCompile(`(?:^|[\r\n])(\+\+\+[ \t]*(?:\r\n|\n|\r|$))`),
	}
)

// frontMatter is all that precedes a body. Its three parts, joined, are the bytes of the file.
type frontMatter struct {
	opening, inner, closing string
	fence                   string // "" if there is none
	lineEnd                 string
}

func (f frontMatter) String() string { return f.opening + f.inner + f.closing }

// fields are front matter as its parser decodes it.
type fields = map[string]any

// lineError is a mistake on a line of a Markdown file.
type lineError struct {
	line int
	error
}

func lineAt(file string, offset int) int {
	return 1 + strings.Count(text.UnixLines(file[:offset]), "\n")
}

func splitFrontMatter(file string) (front frontMatter, body string, err error) {
	if opening := jsonOpening.FindStringSubmatch(file); opening != nil {
		return splitJSON(file, opening[1])
	}
	opening := openingFence.FindStringSubmatch(file)
	if opening == nil {
		body = strings.TrimPrefix(file, byteOrderMark)
		return frontMatter{opening: file[:len(file)-len(body)]}, body, nil
	}
	front = frontMatter{opening: opening[0], fence: opening[1], lineEnd: opening[2]}
	rest := file[len(front.opening):]
	closing := closingFences[front.fence].FindStringSubmatchIndex(rest)
	if closing == nil {
		return front, "", front.mistake(0, "that opens here is never closed by a line of "+front.fence)
	}
	front.inner, front.closing = rest[:closing[2]], rest[closing[2]:closing[3]]
	return front, rest[closing[3]:], front.checkLength()
}

func (f frontMatter) checkLength() error {
	if len(f.inner) > maxFrontMatterBytes {
		return f.mistake(0, fmt.Sprintf("is longer than %d KiB", maxFrontMatterBytes>>10))
	}
	return nil
}

// mistake counts lines from the opening fence, which is 0.
func (f frontMatter) mistake(line int, what string) error {
	return lineError{max(1, lineAt(f.opening, len(f.opening))-1+line), errors.New("the front matter " + what)}
}

func (f frontMatter) decode() (fields, error) {
	decoded, inner := fields{}, []byte(text.UnixLines(f.inner))
	if f.fence == jsonFence {
		return decodeJSON(inner)
	}
	if f.fence == tomlFence {
		err := toml.Unmarshal(inner, &decoded)
		if err == nil {
			return decoded, nil
		}
		line := 0
		if located, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ = located.Position()
		}
		return nil, f.mistake(line, "is not valid TOML: "+strings.TrimPrefix(err.Error(), "toml: "))
	}
	mapping, err := f.yamlMapping()
	if err == nil {
		err = mapping.Decode(&decoded)
	}
	if located, ok := errors.AsType[*yaml.LoadError](err); ok {
		what := located.Message + "; " + yamlAdvice
		if strings.Contains(what, "interface {}") { // the parser shows such a key as a Go value
			what = "a map or a list stands where a key belongs; put quotes around a value that starts with {{"
		}
		return nil, f.mistake(located.Mark.Line, "is not valid YAML: "+what)
	}
	return decoded, err
}

func (f frontMatter) yamlMapping() (*yaml.Node, error) {
	var document yaml.Node
	switch err := yaml.Unmarshal([]byte(text.UnixLines(f.inner)), &document); {
	case err != nil:
		return nil, err
	case len(document.Content) == 0 || document.Content[0].ShortTag() == "!!null":
		return &yaml.Node{Kind: yaml.MappingNode}, nil
	case document.Content[0].Kind != yaml.MappingNode:
		return nil, f.mistake(1, "is not lines of `key: value`, with an ordinary space after the colon; if the line above is meant as a rule, write it as ***")
	}
	mapping := document.Content[0]
	mapping.HeadComment, mapping.FootComment = document.HeadComment+mapping.HeadComment, mapping.FootComment+document.FootComment
	return mapping, nil
}
