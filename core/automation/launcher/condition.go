package launcher

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/wftui/wftui/core/site/content"
)

// condition compares a property, relative to a node, with a text or a regular expression.
type condition struct {
	written        string
	node, property string
	negated        bool
	value          string
	pattern        *pattern // nil if the value is only text
}

var conditionForm = regexp.MustCompile(`(?s)^\s*(?:\./)?(?:([^=!/][^=!]*)/)?([^=!/\s][^=!/]*?)\s*([=!])=\s*(.*?)\s*$`)

var quotedValue = regexp.MustCompile(`^(?:"[^"]*"|'[^']*')$`)

func compileCondition(written string) (condition, error) {
	parts := conditionForm.FindStringSubmatch(written)
	if parts == nil {
		return condition{}, fmt.Errorf("the condition %.200q is not of the form relative/property==value or relative/property!=value", written)
	}
	c := condition{written: written, node: parts[1], property: parts[2], negated: parts[3] == "!", value: parts[4]}
	quoted := quotedValue.MatchString(c.value)
	if quoted {
		c.value = c.value[1 : len(c.value)-1]
	}
	if isLiteral(c.value) {
		return c, nil
	}
	var err error
	c.pattern, err = compilePattern(c.value)
	if err != nil && !quoted { // in quotes, it is then only text
		return c, fmt.Errorf("the value in the condition %.200q is not a regular expression: %.300s", written, err.Error())
	}
	return c, nil
}

// actual finds the property on a node or else, as for a page, on its jcr:content. On a jcr:content itself, the
// path may start at the page, as AEM's guides write it.
func (c *condition) actual(n *content.Node) (content.Value, bool) {
	holders := [3]*content.Node{n.Find(c.node), n.Body().Find(c.node)}
	if first, rest, _ := strings.Cut(c.node, "/"); first == content.ContentName && n.Name == content.ContentName {
		holders[2] = n.Find(rest)
	}
	for _, holder := range holders {
		if holder == nil {
			continue
		}
		if c.property == content.PrimaryTypeProp {
			return content.String(holder.Type), true
		}
		if value, set := holder.Props[c.property]; set {
			return value, true
		}
	}
	return content.Value{}, false
}

// holds takes an absent property for an empty one, and a list for equal if any item is.
func (c *condition) holds(n *content.Node, a *allowance) (bool, error) {
	value, _ := c.actual(n)
	for i := range max(1, len(value.Items)) {
		var item string
		if i < len(value.Items) {
			item = value.Items[i]
		}
		equal, err := item == c.value, error(nil)
		if !equal && c.pattern != nil {
			equal, err = c.pattern.matches(item, a)
		}
		if equal || err != nil {
			return !c.negated, err
		}
	}
	return c.negated, nil
}

// describe says what a node has for the property.
func (c *condition) describe(n *content.Node) string {
	name := strings.TrimPrefix(c.node+"/"+c.property, "/")
	switch value, set := c.actual(n); {
	case !set:
		return name + " is not set"
	case value.List:
		return fmt.Sprintf("%s is %.200q", name, value.Items[:min(len(value.Items), 20)])
	default:
		return fmt.Sprintf("%s is %.200q", name, value.Text())
	}
}
