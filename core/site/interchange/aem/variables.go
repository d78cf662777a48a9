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
	c.chooseAgent(c.file.Variables)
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

// setVariables converts a Set Variable step. AEM assigns in order, so a mapping that reads an earlier one needs a
// step of its own. It returns the steps that come before s.
func (c *converter) setVariables(s *step, e *element) (before []*step) {
	rounds, err := c.assignments(e)
	if err != nil {
		s.Process, s.Args = e.calls, arguments(e)
		c.note(s.Title, "keeps its handler's name: %v", err)
		return nil
	}
	for _, assigned := range rounds {
		before = append(before, &step{Process: "set-variables", Args: assigned})
		c.chooseAgent(assigned)
	}
	last := len(rounds) - 1
	s.Process, s.Args = "set-variables", rounds[last]
	return before[:last]
}

func (c *converter) chooseAgent(assigned map[string]any) {
	switch agent, isSet := assigned[agentVariable]; {
	case !isSet:
	case agent == "preview":
		c.agent = previewAgent
	case strings.HasPrefix(fmt.Sprint(agent), "${"):
		c.agent = unknownAgent
	default:
		c.agent = liveAgent
	}
}

func (c *converter) assignments(e *element) (rounds []map[string]any, _ error) {
	var mappings []mapping
	written := strings.TrimSuffix(strings.TrimPrefix(e.get("variableMappings"), "["), "]")
	if json.Unmarshal([]byte("["+written+"]"), &mappings) != nil || len(mappings) == 0 {
		return nil, errors.New("its variableMappings cannot be read")
	}
	assigned := map[string]any{}
	for _, m := range mappings {
		value, err := c.mappedValue(m)
		if err != nil {
			return nil, err
		}
		for earlier := range assigned {
			if strings.Contains(fmt.Sprint(value), variable(earlier)) {
				rounds, assigned = append(rounds, assigned), map[string]any{}
				break
			}
		}
		assigned[m.Name] = value
	}
	return append(rounds, assigned), nil
}

func (c *converter) mappedValue(m mapping) (any, error) {
	switch value := m.Value.String(); strings.ToUpper(m.Type) {
	case "LITERAL":
		return c.typed(m.Name, literal(value)), nil
	case "VARIABLE":
		return "${" + variable(value) + "}", nil
	case "EXPRESSION":
		expression, err := translateRule(value)
		return "${" + expression + "}", err
	default:
		return nil, fmt.Errorf("a mapping of the type %q has no counterpart", m.Type)
	}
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
