package aem

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/wftui/wftui/core/data"
)

// ruleNode is a node of the tree that AEM's rule editor saves.
type ruleNode struct {
	Name   string      `json:"nodeName"`
	Choice *ruleNode   `json:"choice"`
	Items  []*ruleNode `json:"items"`
	Value  data.Value  `json:"value"`
}

// operators are formats for the left and the right operand.
var operators = map[string]string{
	"AND": "(%s) && (%s)", "OR": "(%s) || (%s)",
	"EQUALS_TO": "%s == %s", "NOT_EQUALS_TO": "%s != %s",
	"GREATER_THAN": "%s > %s", "LESS_THAN": "%s < %s", "GREATER_THAN_EQUAL": "%s >= %s", "LESS_THAN_EQUAL": "%s <= %s",
	"PLUS": "(%s + %s)", "MINUS": "(%s - %s)", "MULTIPLY": "(%s * %s)", "DIVIDE": "(%s / %s)",
	"CONTAINS": `(%s ?? "") contains %s`, "DOES_NOT_CONTAIN": `(%s ?? "") not contains %s`,
	"STARTS_WITH": `(%s ?? "") startsWith %s`, "ENDS_WITH": `(%s ?? "") endsWith %s`,
}

// tests are the operators without a right operand.
var tests = map[string]string{
	"IS_EMPTY": `(%s ?? "") == ""`, "IS_NOT_EMPTY": `(%s ?? "") != ""`,
	"IS_TRUE": `string(%s) == "true"`, "IS_FALSE": `string(%s) != "true"`,
}

// translateRule writes the rule editor's JSON as an expression.
func translateRule(source string) (string, error) {
	var root ruleNode
	if err := json.Unmarshal([]byte(source), &root); err != nil {
		return "", errors.New("it is not the rule editor's JSON")
	}
	return root.expression()
}

// chosen passes the nodes that only hold another.
func (n *ruleNode) chosen() *ruleNode {
	for n != nil && n.Choice != nil {
		n = n.Choice
	}
	return cmp.Or(n, &ruleNode{})
}

func (n *ruleNode) expression() (string, error) {
	n = n.chosen()
	if len(n.Items) > 1 && n.Items[1] != nil && n.Items[1].Name == "OPERATOR" {
		return n.operation()
	}
	value := n.Value.String()
	switch name := strings.ToUpper(n.Name); name {
	case "STRING_LITERAL":
		return strconv.Quote(value), nil
	case "NUMERIC_LITERAL", "NUMBER_LITERAL":
		if isNumber(value) {
			return value, nil
		}
	case "TRUE", "FALSE":
		return strings.ToLower(name), nil
	case "BOOLEAN_LITERAL":
		return strconv.FormatBool(strings.EqualFold(value, "true")), nil
	case "COMPONENT", "VARIABLE", "PRIMITIVE_VARIABLE":
		if keys := jsonKeys(value); keys != nil {
			value = cmp.Or(keys["id"].String(), keys["name"].String())
		}
		if value != "" && !strings.Contains(value, ".") { // a dot leads into an XML or JSON document
			return variable(value), nil
		}
	}
	// Words such as "When" are nodes too.
	if parts := slices.DeleteFunc(slices.Clone(n.Items), (*ruleNode).isWord); len(parts) == 1 {
		return parts[0].expression()
	}
	return "", fmt.Errorf("the rule editor's %.40q has no counterpart", n.Name)
}

func (n *ruleNode) isWord() bool {
	return n == nil || n.Choice == nil && len(n.Items) == 0 && n.Value.IsNull()
}

func (n *ruleNode) operation() (string, error) {
	operator := n.Items[1].chosen().Name
	left, err := n.Items[0].expression()
	switch {
	case err != nil:
		return "", err
	case tests[operator] != "":
		return fmt.Sprintf(tests[operator], left), nil
	case operators[operator] == "" || len(n.Items) != 3:
		return "", fmt.Errorf("the rule editor's %.40q has no counterpart", operator)
	}
	right, err := n.Items[2].expression()
	switch { // a variable may hold a number or a boolean as text
	case !strings.HasPrefix(left, "vars") || operator == "AND" || operator == "OR":
	case isNumber(right):
		left = "float(" + left + " ?? 0)"
	case right == "true" || right == "false":
		left, right = "string("+left+" ?? false)", strconv.Quote(right)
	}
	return fmt.Sprintf(operators[operator], left, right), err
}
