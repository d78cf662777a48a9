package querybuilder

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/wftui/wftui/core/site/query/plan"
	"github.com/wftui/wftui/core/site/query/syntax"
	"github.com/wftui/wftui/core/text"
)

// predicate is the parameters that share a first name, such as 1_path and 1_path.self. Reading a
// parameter removes it, so that whatever is left in the end is known to be unknown.
type predicate struct {
	*parser
	kind       string // path
	number     int    // 1
	first      parameter
	parameters []parameter // with the keys "" and "self"
	asked      []string
}

var numbered = regexp.MustCompile(`^(\d{1,9})_(.+)$`)

func unnumber(name string) (number int, rest string) {
	parts := numbered.FindStringSubmatch(name)
	if parts == nil {
		return 0, name
	}
	number, _ = strconv.Atoi(parts[1]) // nine digits always fit
	return number, parts[2]
}

// predicates sorts parameters by their first name.
func (p *parser) predicates(parameters []parameter) []*predicate {
	var all []*predicate
	byName := map[string]*predicate{}
	for _, param := range parameters {
		var name string
		name, param.key, _ = strings.Cut(param.key, ".")
		if byName[name] == nil {
			number, kind := unnumber(name)
			byName[name] = &predicate{parser: p, kind: kind, number: number, first: param}
			all = append(all, byName[name])
		}
		byName[name].parameters = append(byName[name].parameters, param)
	}
	slices.SortStableFunc(all, func(a, b *predicate) int { return a.number - b.number })
	return all
}

// take removes a parameter. The key "" is the predicate's own value.
func (p *predicate) take(key string) (param parameter, found bool) {
	p.asked = append(p.asked, key)
	i := slices.IndexFunc(p.parameters, func(param parameter) bool { return param.key == key })
	if i < 0 {
		return p.first, false
	}
	param = p.parameters[i]
	p.parameters = slices.Delete(p.parameters, i, i+1)
	return param, true
}

// optional is take for a parameter that means nothing when it is empty.
func (p *predicate) optional(key string) (param parameter, found bool) {
	param, found = p.take(key)
	if found && param.value == "" {
		p.fail(param, "%s has no value", param.written)
	}
	return param, found
}

// required is optional for a parameter without which AEM would drop the predicate, and select more.
func (p *predicate) required(key string) parameter {
	param, found := p.optional(key)
	if !found {
		p.lacks(strings.TrimSuffix(p.kind+"."+key, "."))
	}
	return param
}

// runOn finds a parameter that follows another after a space. It knows the common keys only, since a
// node's name may hold both a space and an equals sign.
var runOn = regexp.MustCompile(`\s((?:\d+_)?(?:(?:path|type|nodename|property|fulltext|tagid|orderby|excludepaths)(?:\.[\w.]+)?|(?:p|group|\w*daterange)\.[\w.]+))=`)

const howToSeparate = "put each predicate on a line of its own, or & between them"

// name is required for a path or a name, which would match nothing if it swallowed the next parameter.
func (p *predicate) name(key string) parameter {
	param := p.required(key)
	if next := runOn.FindStringSubmatch(param.value); next != nil {
		p.fail(param, "the value of %s runs on into %.60s; %s", param.written, next[1], howToSeparate)
	}
	return param
}

// lacks notes a missing parameter. It is reported only if no misspelt one explains it.
func (p *predicate) lacks(what string) {
	if p.incomplete == nil {
		p.incomplete = syntax.Errorf(p.first.offset, "the predicate %s needs %s", p.kind, what)
	}
}

// values takes the parameters value, 1_value, 2_value and so on.
func (p *predicate) values() []string {
	p.asked = append(p.asked, "value")
	var values []string
	p.parameters = slices.DeleteFunc(p.parameters, func(param parameter) bool {
		_, key := unnumber(param.key)
		if key == "value" {
			values = append(values, param.value)
		}
		return key == "value"
	})
	return values
}

// choice takes a parameter that must be one of the options, and is the first if it is absent.
func (p *predicate) choice(key string, options ...string) string {
	param, found := p.take(key)
	if !found {
		return options[0]
	}
	i := slices.IndexFunc(options, func(option string) bool { return strings.EqualFold(option, param.value) })
	if i < 0 {
		p.fail(param, "%s must be one of %s, not %.60q", param.written, strings.Join(options, ", "), param.value)
	}
	return options[max(i, 0)]
}

func (p *predicate) flag(key string) bool { return p.choice(key, "false", "true") == "true" }

func (p *predicate) integer(key string, absent, least, most int) int {
	param, found := p.take(key)
	if !found {
		return absent
	}
	n, err := strconv.Atoi(param.value)
	if err != nil || n < least || n > most {
		p.fail(param, "%s must be a whole number from %d to %d, not %.60q", param.written, least, most, param.value)
		return absent
	}
	return n
}

// operand takes a parameter that names a property.
func (p *predicate) operand(key string) plan.Operand { return propertyAt(p.name(key).value) }

// propertyAt reads a relative path, which may have XPath's @ in it.
func propertyAt(path string) plan.Operand {
	return plan.PropertyAt(strings.TrimPrefix(strings.ReplaceAll(path, "/@", "/"), "@"))
}

// finish refuses the parameters that nothing has read.
func (p *predicate) finish() {
	for _, param := range p.parameters {
		p.fail(param, "unknown parameter %.60q%s", param.written, text.DidYouMean(param.key, p.asked))
	}
}
