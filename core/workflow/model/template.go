package model

import (
	"regexp"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/data"
)

// Template is a text of a model that may hold ${…}.
type Template struct {
	Source string

	parts   []part
	line    int
	address bool // it is the URL of an http step
}

// part is a piece of a template. One field is set.
type part struct {
	literal    string
	expression *Expression
	secret     string // the name of one of the workspace's
}

// Fixed reports whether the template holds no ${…}.
func (t *Template) Fixed() bool {
	return !slices.ContainsFunc(t.parts, func(p part) bool { return p.literal == "" })
}

// Fill evaluates the template. One that is wholly ${EXPR} keeps the result's type, and any other gives text.
func (t *Template) Fill(scope *Scope) (data.Value, error) {
	var filled strings.Builder
	for _, p := range t.parts {
		switch {
		case p.secret != "":
			secret, err := scope.secret(p.secret)
			if err != nil {
				return nil, err
			}
			filled.WriteString(secret)
		case p.expression != nil:
			value, err := p.expression.json(scope)
			if err != nil || len(t.parts) == 1 {
				return value, err
			}
			if t.address && !keepsHost(filled.String(), value.String()) {
				return nil, p.expression.errorf("gives %s, which would change the host of the address", show(value.String()))
			}
			filled.WriteString(value.String())
		default:
			filled.WriteString(p.literal)
		}
		if filled.Len() > maxArgsBytes {
			return nil, errArgsTooLarge
		}
	}
	return data.Text(filled.String()), nil
}

func (t *Template) readsContent() bool {
	return t != nil && slices.ContainsFunc(t.parts, func(p part) bool { return p.expression != nil && p.expression.readsContent() })
}

func (t *Template) hasSecret() bool {
	return slices.ContainsFunc(t.parts, func(p part) bool { return p.secret != "" })
}

var secretReference = regexp.MustCompile(`^\s*secrets(?:\.([\w-]+)|\[["']([\w.-]+)["']\])\s*$`)

// template cuts a string at each ${…}. A doubled dollar sign, $${, stands for ${ itself.
func (r *reader) template(n *node, takesSecrets bool) *Template {
	t := &Template{Source: n.text, line: n.line}
	for rest := n.text; rest != ""; {
		literal, after, found := strings.Cut(rest, "${")
		if found && strings.HasSuffix(literal, "$") {
			t.parts, rest = append(t.parts, part{literal: literal + "{"}), after
			continue
		}
		if literal != "" {
			t.parts = append(t.parts, part{literal: literal})
		}
		if !found {
			break
		}
		end := closingBrace(after)
		if end < 0 || strings.TrimSpace(after[:end]) == "" {
			r.fail(n.line, "write it like ${vars.name}, or $${ for the characters themselves", "${ needs an expression and a closing }")
			break
		}
		t.parts, rest = append(t.parts, r.computedPart(after[:end], n.line, takesSecrets)), after[end+1:]
	}
	return t
}

// computedPart keeps secrets out of expressions, whose results and failures people see.
func (r *reader) computedPart(code string, line int, takesSecrets bool) part {
	names := secretReference.FindStringSubmatch(code)
	if names == nil {
		return part{expression: r.expression(code, line)}
	}
	if !takesSecrets {
		r.fail(line, "", "only the arguments of the http step can use a secret")
	}
	secret := names[1] + names[2]
	r.refer(toSecret, secret, line)
	return part{secret: secret}
}

// quickTemplate reads one that is filled as a step begins, in the commit loop.
func (r *reader) quickTemplate(e entry) *Template {
	t := r.template(e.value, false)
	for _, p := range t.parts {
		if p.expression != nil && p.expression.cost.estimate(0) > maxInlineCost {
			r.fail(e.line, "work it out with `set-variables` first, and name that variable here", "%s may be too slow for `%s`", p.expression.name(), e.key)
		}
	}
	return t
}

// closingBrace finds the } that ends an expression, passing over its own braces and strings.
func closingBrace(code string) int {
	var quote byte
	for i, depth := 0, 0; i < len(code); i++ {
		switch c := code[i]; {
		case c == '\\' && quote != 0 && quote != '`':
			i++
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '"' || c == '\'' || c == '`':
			quote = c
		case c == '{':
			depth++
		case c == '}':
			if depth--; depth < 0 {
				return i
			}
		}
	}
	return -1
}
