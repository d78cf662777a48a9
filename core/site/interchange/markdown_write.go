package interchange

import (
	"fmt"
	"maps"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/wftui/wftui/core/site/content"
)

// Markdown returns the file of a page that came from one. Its front matter is written anew only if
// properties were edited, so an unedited page gives the bytes that were imported.
func Markdown(page *content.Node) (string, error) {
	now := *page.Body()
	front, _, err := splitFrontMatter(now.Props[content.FrontMatterProp].Text())
	if err != nil {
		return "", fmt.Errorf("%s: %w", content.FrontMatterProp, err)
	}
	was, err := front.decode()
	if err != nil {
		return "", fmt.Errorf("%s: %w", content.FrontMatterProp, err)
	}
	if title, ok := now.Props[content.TitleProp]; ok { // which is then the title that reviewers saw
		now.Props = maps.Clone(now.Props)
		now.Props["title"] = title
	}
	before := nodeOfFields(content.ContentName, was)
	if len(editedKeys(before, &now)) > 0 {
		edited, _ := editedField(was, before, &now).(fields)
		if front, err = front.with(was, edited); err != nil {
			return "", err
		}
	}
	body := now.Props[content.MarkdownProp].Text()
	if body != "" && front.closing != "" && strings.TrimRight(front.closing, "\r\n") == front.closing {
		front.closing += front.lineEnd // the file ended at the fence
	}
	return front.String() + body, nil
}

// with returns front matter of the same format and line ends that holds edited in place of was.
func (f frontMatter) with(was, edited fields) (frontMatter, error) {
	if f.fence == "" {
		f = frontMatter{opening: f.opening + yamlFence + "\n", closing: yamlFence + "\n", fence: yamlFence, lineEnd: "\n"}
	}
	var inner []byte
	var err error
	switch f.fence {
	case tomlFence:
		inner, err = toml.Marshal(edited)
	case jsonFence:
		inner, err = encodeJSON(edited)
	default:
		inner, err = f.editYAML(was, edited)
	}
	f.inner = strings.ReplaceAll(string(inner), "\n", f.lineEnd)
	return f, err
}
