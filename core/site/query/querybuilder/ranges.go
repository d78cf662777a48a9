package querybuilder

import (
	"fmt"
	"regexp"
	"strconv"
	"time"

	"github.com/wftui/wftui/core/site/query/plan"
	"github.com/wftui/wftui/core/text"
)

// between reads lowerBound and upperBound, which exclude themselves unless their operation says otherwise.
func (p *predicate) between(bound func(string) (plan.Literal, error)) plan.And {
	operand := p.operand("property")
	var limits plan.And
	for _, side := range [][3]string{{"lower", ">", ">="}, {"upper", "<", "<="}} {
		operator := plan.Operator(p.choice(side[0]+"Operation", side[1], side[2]))
		if param, found := p.optional(side[0] + "Bound"); found {
			literal, err := bound(param.value)
			p.check(param, err)
			limits = append(limits, plan.Compare{Operand: operand, Operator: operator, Literal: literal})
		}
	}
	if len(limits) == 0 {
		p.lacks("lowerBound or upperBound")
	}
	return limits
}

func (p *predicate) rangeProperty() plan.Condition {
	p.flag("decimal") // numbers of all types compare alike
	return p.between(func(value string) (plan.Literal, error) {
		literal, ok := plan.NewLiteral(plan.Number, value)
		if !ok {
			return literal, fmt.Errorf("%.60q is not a number", value)
		}
		return literal, nil
	})
}

var epochMilliseconds = regexp.MustCompile(`^\d{11,14}$`) // fewer digits are more likely a year, or seconds

func (p *predicate) dateRange() plan.Condition {
	zone := time.UTC
	if param, found := p.optional("timeZone"); found {
		named, err := time.LoadLocation(param.value)
		if p.check(param, err); err == nil {
			zone = named
		}
	}
	return p.between(func(value string) (plan.Literal, error) {
		if epochMilliseconds.MatchString(value) {
			milliseconds, err := strconv.ParseInt(value, 10, 64)
			return plan.DateLiteral(time.UnixMilli(milliseconds).UTC()), err
		}
		instant, err := text.ParseTime(value, zone)
		return plan.DateLiteral(instant), err
	})
}

var (
	offset = regexp.MustCompile(`^([-+]?\d{1,13})([smhdwMy]?)$`)
	units  = map[string]time.Duration{
		"": time.Millisecond, "s": time.Second, "m": time.Minute, "h": time.Hour,
		"d": text.Day, "w": 7 * text.Day, "M": 30 * text.Day, "y": 365 * text.Day,
	}
)

const maxOffset = 200 * 365 * text.Day

func (p *predicate) relativeDateRange() plan.Condition {
	return p.between(func(value string) (plan.Literal, error) {
		parts := offset.FindStringSubmatch(value)
		if parts == nil {
			return plan.Literal{}, fmt.Errorf("%.60q is not an offset such as -1d; the units are s, m, h, d, w, M and y", value)
		}
		n, err := strconv.ParseInt(parts[1], 10, 64)
		unit := units[parts[2]]
		if time.Duration(n).Abs() > maxOffset/unit {
			return plan.Literal{}, fmt.Errorf("%s is more than 200 years away", value)
		}
		return plan.DateLiteral(p.now.Add(time.Duration(n) * unit)), err
	})
}

var dateOperators = map[string]plan.Operator{
	"equals": plan.Equal, "=": plan.Equal, "!=": plan.NotEqual,
	"greater": plan.Greater, ">": plan.Greater, ">=": plan.GreaterOrEqual, "<": plan.Less, "<=": plan.LessOrEqual,
}

func (p *predicate) dateComparison() plan.Condition {
	operation := p.choice("operation", "equals", "greater", "=", "!=", ">", ">=", "<", "<=")
	return plan.CompareDates{Left: p.operand("property1"), Operator: dateOperators[operation], Right: p.operand("property2")}
}
