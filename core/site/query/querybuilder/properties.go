package querybuilder

import (
	"regexp"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/site/query/plan"
)

const maxPropertyDepth = 16

func equals(operand plan.Operand, value string) plan.Condition {
	return plan.Compare{Operand: operand, Operator: plan.Equal, Literal: plan.TextLiteral(value)}
}

func (p *predicate) property() plan.Condition {
	operands := []plan.Operand{p.operand("")}
	for i := range p.integer("depth", 0, 0, maxPropertyDepth) {
		deeper := operands[i]
		deeper.Via = append(slices.Clip(deeper.Via), plan.Wildcard)
		operands = append(operands, deeper)
	}
	operation := p.choice("operation", "equals", "unequals", "equalsIgnoreCase", "like", "exists", "not")
	values := p.values()
	switch {
	case len(values) > 0:
	case operation == "exists" || operation == "not":
		values = []string{"true"}
	default:
		p.lacks("property.value, or property.operation=exists")
	}
	var conditions []plan.Condition
	for _, value := range values {
		var atAnyDepth plan.Or
		for _, operand := range operands {
			atAnyDepth = append(atAnyDepth, p.test(operand, operation, value))
		}
		conditions = append(conditions, plan.Combine(atAnyDepth))
	}
	return junction(p.flag("and"), conditions)
}

func (p *predicate) test(operand plan.Operand, operation, value string) plan.Condition {
	switch operation {
	case "unequals":
		return plan.Compare{Operand: operand, Operator: plan.NotEqual, Literal: plan.TextLiteral(value)}
	case "equalsIgnoreCase":
		return equals(operand.Apply(plan.Lower), strings.ToLower(value))
	case "like":
		match, err := plan.Like(operand, value, '\\')
		p.check(p.first, err)
		return match
	case "exists":
		if strings.EqualFold(value, "true") {
			return plan.Exists{Operand: operand}
		}
		if !strings.EqualFold(value, "false") {
			p.fail(p.first, "the operation exists takes the value true or false, not %.60q", value)
		}
		return plan.Missing{Operand: operand}
	case "not":
		return plan.Missing{Operand: operand}
	default:
		return equals(operand, value)
	}
}

// boolProperty takes an absent property for false.
func (p *predicate) boolProperty() plan.Condition {
	operand := p.operand("")
	if !slices.ContainsFunc(p.parameters, func(param parameter) bool { return param.key == "value" }) {
		p.lacks("boolproperty.value")
	}
	if p.flag("value") {
		return equals(operand, "true")
	}
	return plan.Or{equals(operand, "false"), plan.Missing{Operand: operand}}
}

// tagID finds a tag and the tags below it.
func (p *predicate) tagID() plan.Condition {
	operand := plan.PropertyAt("cq:tags")
	if param, found := p.optional("property"); found {
		operand = propertyAt(param.value)
	}
	tags := p.values()
	if param, found := p.optional(""); found {
		tags = append(tags, param.value)
	}
	if len(tags) == 0 || slices.Contains(tags, "") {
		p.lacks("a tag's id")
	}
	var conditions []plan.Condition
	for _, tag := range tags {
		below := tag
		if !strings.HasSuffix(tag, ":") {
			below += "/"
		}
		match, err := plan.Regexp(operand, regexp.QuoteMeta(below)+".+")
		p.check(p.first, err)
		conditions = append(conditions, plan.Or{equals(operand, tag), match})
	}
	return junction(p.flag("and"), conditions)
}
