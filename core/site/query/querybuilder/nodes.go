package querybuilder

import (
	"regexp"
	"strings"

	"github.com/wftui/wftui/core/site/query/fulltext"
	"github.com/wftui/wftui/core/site/query/plan"
	"github.com/wftui/wftui/core/site/query/syntax"
)

func (p *predicate) path() plan.Condition {
	param := p.name("")
	path, err := syntax.CleanPath(param.value)
	p.check(param, err)
	exact, flat, self := p.flag("exact"), p.flag("flat"), p.flag("self")
	at := func(relation plan.Relation, below string) plan.Condition {
		if !strings.Contains(path, "*") {
			return plan.Located{Relation: relation, Path: path}
		}
		return p.match(param, plan.Path, strings.ReplaceAll(regexp.QuoteMeta(path), `\*`, `[^/]*`)+below)
	}
	var places plan.Or
	if exact || self {
		places = append(places, at(plan.Same, ""))
	}
	if flat && !exact {
		places = append(places, at(plan.Child, "/[^/]+"))
	} else if !exact {
		places = append(places, at(plan.Descendant, "/.+"))
	}
	return plan.Combine(places)
}

func (p *predicate) excludePaths() plan.Condition {
	param := p.name("")
	return plan.Not{Condition: p.match(param, plan.Path, param.value)}
}

func (p *predicate) match(at parameter, attribute plan.Attribute, expression string) plan.Condition {
	match, err := plan.Regexp(plan.Operand{Attribute: attribute}, expression)
	p.check(at, err)
	return match
}

func (p *predicate) nodeType() plan.Condition {
	param := p.required("")
	if strings.ContainsAny(param.value, " \t,=/") {
		p.fail(param, "%.60q is not a node type; %s", param.value, howToSeparate)
	}
	return plan.OfType{Type: param.value}
}

var globToRegexp = strings.NewReplacer(`\*`, ".*", `\?`, ".", `\[!`, "[^", `\[`, "[", `\]`, "]")

func (p *predicate) nodeName() plan.Condition {
	param := p.name("")
	if !strings.ContainsAny(param.value, "*?[") {
		return equals(plan.Operand{Attribute: plan.Name}, param.value)
	}
	return p.match(param, plan.Name, globToRegexp.Replace(regexp.QuoteMeta(param.value)))
}

func (p *predicate) fullText() plan.Condition {
	param := p.required("")
	search, err := fulltext.Parse(param.value)
	p.check(param, err)
	scope := plan.Wildcard
	if relative, found := p.optional("relPath"); found {
		if scope = relative.value; !strings.Contains(scope, "@") {
			scope += "/" + plan.Wildcard
		}
	}
	return plan.Contains{Operand: propertyAt(scope), Search: search}
}
