// Package querybuilder parses AEM's QueryBuilder predicates. Where AEM ignores what it does not
// understand, and so selects more than was meant, this parser refuses it.
package querybuilder

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/wftui/wftui/core/site/query/plan"
	"github.com/wftui/wftui/core/site/query/syntax"
	"github.com/wftui/wftui/core/text"
)

var builders = map[string]func(*predicate) plan.Condition{
	"path":              (*predicate).path,
	"excludepaths":      (*predicate).excludePaths,
	"type":              (*predicate).nodeType,
	"nodename":          (*predicate).nodeName,
	"fulltext":          (*predicate).fullText,
	"property":          (*predicate).property,
	"boolproperty":      (*predicate).boolProperty,
	"tagid":             (*predicate).tagID,
	"rangeproperty":     (*predicate).rangeProperty,
	"daterange":         (*predicate).dateRange,
	"relativedaterange": (*predicate).relativeDateRange,
	"dateComparison":    (*predicate).dateComparison,
}

// unsupported are predicates that AEM has.
var unsupported = []string{
	"contentfragment", "hasPermission", "language", "mainasset", "memberOf", "notexpired", "savedquery", "similar", "tag", "tagsearch",
}

// presentation are the p.* parameters that shape AEM's response, and not the selection.
var presentation = []string{"hits", "properties", "nodedepth", "guessTotal", "excerpt", "facets", "facetStrategy", "indexTag"}

type parser struct {
	now        time.Time
	statement  plan.Statement
	err        *syntax.Error
	incomplete *syntax.Error
}

func (p *parser) fail(at parameter, format string, args ...any) {
	if p.err == nil {
		p.err = syntax.Errorf(at.offset, format, args...)
	}
}

func (p *parser) check(at parameter, err error) {
	if err != nil {
		p.fail(at, "%s: %v", at.written, err)
	}
}

// Parse reads lines of key=value, a URL, or a URL's query string. Relative dates count from now.
func Parse(source string, now time.Time) (plan.Statement, *syntax.Error) {
	parameters, err := split(source)
	if err != nil {
		return plan.Statement{}, err
	}
	p := parser{now: now, statement: plan.Statement{Limit: plan.NoLimit}}
	where := plan.Conjuncts(p.group(parameter{}, parameters, 0))
	p.statement.Selects = []plan.Select{{Selectors: []plan.Selector{{}}, Where: where}}
	return p.statement, cmp.Or(p.err, p.incomplete)
}

func (p *parser) group(at parameter, parameters []parameter, depth int) plan.Condition {
	if depth > syntax.MaxNesting {
		p.fail(at, "groups are nested more than %d levels deep", syntax.MaxNesting)
		return plan.Or{}
	}
	var conditions []plan.Condition
	var anyOf, negated bool
	for _, member := range p.predicates(parameters) {
		switch build := builders[member.kind]; {
		case build != nil:
			conditions = append(conditions, build(member))
		case member.kind == "group":
			conditions = append(conditions, p.group(member.first, member.parameters, depth+1))
			continue
		case member.kind == "p" && member.number == 0:
			anyOf, negated = member.flag("or"), member.flag("not")
			if depth == 0 {
				member.paging()
			}
		case member.kind == "orderby" && depth == 0:
			p.statement.Order = append(p.statement.Order, member.order())
		case slices.Contains(unsupported, member.kind):
			p.fail(member.first, "the predicate %s is not supported", member.kind)
		default:
			known := append(slices.Sorted(maps.Keys(builders)), "group", "orderby")
			p.fail(member.first, "unknown predicate %.60q%s", member.kind, text.DidYouMean(member.kind, known))
		}
		member.finish()
	}
	if len(conditions) == 0 {
		p.fail(at, "this query or group has no predicate to select by")
	}
	condition := junction(!anyOf, conditions)
	if negated {
		return plan.Not{Condition: condition}
	}
	return condition
}

func junction(all bool, conditions []plan.Condition) plan.Condition {
	if all {
		return plan.Combine(plan.And(conditions))
	}
	return plan.Combine(plan.Or(conditions))
}

func (p *predicate) paging() {
	p.statement.Limit = p.integer("limit", plan.NoLimit, plan.NoLimit, math.MaxInt32)
	p.statement.Offset = p.integer("offset", 0, 0, math.MaxInt32)
	for _, key := range presentation {
		p.take(key)
	}
}

func (p *predicate) order() plan.Order {
	var order plan.Order
	switch key := p.required(""); {
	case key.value == "path":
		order.Operand.Attribute = plan.Path
	case key.value == "nodename":
		order.Operand.Attribute = plan.Name
	case strings.ContainsAny(key.value, "@:/"):
		order.Operand = propertyAt(key.value)
	default:
		p.fail(key, "cannot order by %.60q; write path, nodename or @property", key.value)
	}
	if p.choice("case", "respect", "ignore") == "ignore" {
		order.Operand = order.Operand.Apply(plan.Lower)
	}
	order.Descending = p.choice("sort", "asc", "desc") == "desc"
	p.flag("index") // a hint about how to sort
	return order
}
