package frontmatter

import (
	"errors"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/wftui/wftui/core/text"
)

type yamlLanguage struct{}

// decode lets the last of a repeated key win, as Jekyll does.
func (yamlLanguage) decode(inner string) (fields, error) {
	decoded := fields{}
	mapping, err := yamlMapping(inner)
	if err == nil {
		err = mapping.Load(&decoded, yaml.WithV3Defaults(), yaml.WithUniqueKeys(false))
	}
	if located, ok := errors.AsType[*yaml.LoadError](err); ok {
		what := located.Message + "; look for a tab, a no-break space, or a value that needs quotes"
		if strings.Contains(what, "interface {}") { // the parser shows such a key as a Go value
			what = "a map or a list stands where a key belongs; put quotes around a value that starts with {{"
		}
		return nil, &Mistake{located.Mark.Line, "is not valid YAML: " + what}
	}
	return decoded, err
}

func yamlMapping(inner string) (*yaml.Node, error) {
	var document yaml.Node
	switch err := yaml.Unmarshal([]byte(inner), &document); {
	case err != nil:
		return nil, err
	case len(document.Content) == 0 || document.Content[0].ShortTag() == "!!null":
		return &yaml.Node{Kind: yaml.MappingNode}, nil
	case document.Content[0].Kind != yaml.MappingNode:
		return nil, &Mistake{1, "is not lines of `key: value`, with an ordinary space after the colon; if the line above is meant as a rule, write it as ***"}
	}
	return document.Content[0], nil
}

// edit first edits the parsed tree, which settles aliases and merges, and then replaces the lines of the
// entries that differ. Front matter that has no lines to its entries, such as {a: 1}, is written anew.
func (l yamlLanguage) edit(inner string, was, now fields, lineEnd string) (string, error) {
	mapping, err := yamlMapping(text.UnixLines(inner))
	if err != nil {
		return "", err
	}
	edited, err := editedYAML(mapping, was, now)
	if err != nil {
		return "", err
	}
	mapping, edited = withAnchors(mapping, map[*yaml.Node]bool{}), withAnchors(edited, map[*yaml.Node]bool{})
	anew, err := dumpYAML(edited)
	if err != nil {
		return "", err
	}
	want, err := l.decode(anew)
	if err != nil {
		return "", err
	}
	lines := yamlLines{lines: splitLines(inner), lineEnd: lineEnd}
	spliced := lines.collection(mapping, edited, 0, len(lines.lines))
	if got, err := l.decode(text.UnixLines(spliced)); err == nil && isSame(got, want) {
		return spliced, nil
	}
	return strings.ReplaceAll(anew, "\n", lineEnd), nil
}

func dumpYAML(n *yaml.Node) (string, error) {
	dumped, err := yaml.Dump(n, yaml.WithIndent(2), yaml.WithLineWidth(-1))
	return string(dumped), err
}

// splitLines keeps each line's end.
func splitLines(s string) (lines []string) {
	start := 0
	for _, end := range anyLineEnd.FindAllStringIndex(s, -1) {
		lines, start = append(lines, s[start:end[1]]), end[1]
	}
	return lines
}
