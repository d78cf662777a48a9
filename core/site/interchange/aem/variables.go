package aem

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"regexp"
	"strconv"
	"strings"

	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/site/content"
)

func (c *converter) declare(variables *content.Node) {
	c.types, c.file.Variables = map[string]string{}, map[string]any{}
	for _, variable := range children(variables) {
		name := cmp.Or(property(variable, "name"), variable.Name)
		c.types[name] = property(variable, "type")
		if value := property(variable, "defaultValue"); value != "" {
			c.file.Variables[name] = c.typed(name, value)
		}
	}
}

// typed reads text as the type that its variable is declared with.
func (c *converter) typed(name, written string) any {
	switch path.Ext("." + c.types[name]) {
	case ".Boolean":
		return strings.EqualFold(written, "true")
	case ".Long", ".Integer", ".Double":
		if isNumber(written) {
			return data.Value(written).Native()
		}
	}
	return written
}

// mapping is one assignment of a Set Variable step.
type mapping struct {
	Name  string     `json:"variableName"`
	Type  string     `json:"mappingType"`
	Value data.Value `json:"mappingValue"`
}

func (c *converter) setVariables(s *step, e *element) {
	assigned, err := c.assignments(e)
	if err != nil {
		s.Process, s.Args = e.calls, arguments(e)
		c.note(s.Title, "keeps its handler's name: %v", err)
		return
	}
	s.Process, s.Args = "set-variables", assigned
	if agent, isSet := assigned["agentId"]; isSet {
		c.previewing = agent == "preview"
	}
}

func (c *converter) assignments(e *element) (map[string]any, error) {
	var mappings []mapping
	written := strings.TrimSuffix(strings.TrimPrefix(e.get("variableMappings"), "["), "]")
	if json.Unmarshal([]byte("["+written+"]"), &mappings) != nil || len(mappings) == 0 {
		return nil, errors.New("its variableMappings cannot be read")
	}
	assigned := map[string]any{}
	for _, m := range mappings {
		switch value := m.Value.String(); strings.ToUpper(m.Type) {
		case "LITERAL":
			assigned[m.Name] = c.typed(m.Name, literal(value))
		case "VARIABLE":
			assigned[m.Name] = "${" + variable(value) + "}"
		case "EXPRESSION":
			expression, err := translateRule(value)
			if err != nil {
				return nil, err
			}
			assigned[m.Name] = "${" + expression + "}"
		default:
			return nil, fmt.Errorf("a mapping of the type %q has no counterpart", m.Type)
		}
	}
	return assigned, nil
}

var (
	isIdentifier = regexp.MustCompile(`^[A-Za-z_]\w*$`).MatchString
	isNumber     = regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d+)?$`).MatchString
)

// variable writes the expression that reads a variable.
func variable(name string) string {
	if isIdentifier(name) {
		return "vars." + name
	}
	return "vars[" + strconv.Quote(name) + "]"
}
