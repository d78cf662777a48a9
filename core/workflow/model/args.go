package model

import (
	"strings"

	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/fault"
)

// maxArgsBytes limits arguments with their ${…} evaluated.
const maxArgsBytes = 16 << 20

var errArgsTooLarge = fault.Invalid.New("the arguments come to more than %d MiB", maxArgsBytes>>20)

// Args are a handler's arguments: nothing, AEM's one string, or a map whose strings may hold ${…}.
type Args struct {
	Written data.Value

	interpolations []interpolation
}

// interpolation is a string in Args.Written that holds ${…}.
type interpolation struct {
	start, end int
	parts      []part
	address    bool // it is the URL of an http step
}

// part is a piece of a string: literal text, or else an expression.
type part struct {
	literal    string
	expression *Expression
}

// Resolve returns the arguments with each ${…} evaluated.
func (a Args) Resolve(scope *Scope) (data.Value, error) {
	if len(a.interpolations) == 0 {
		return a.Written, nil
	}
	resolved, copied := make(data.Value, 0, len(a.Written)), 0
	for _, h := range a.interpolations {
		value, err := h.fill(scope)
		if err != nil {
			return nil, err
		}
		resolved = append(append(resolved, a.Written[copied:h.start]...), value...)
		copied = h.end
		if len(resolved) > maxArgsBytes {
			return nil, errArgsTooLarge
		}
	}
	return append(resolved, a.Written[copied:]...), nil
}

func (h interpolation) fill(scope *Scope) (data.Value, error) {
	var filled strings.Builder
	for _, p := range h.parts {
		if p.expression == nil {
			filled.WriteString(p.literal)
			continue
		}
		value, err := p.expression.json(scope)
		if err != nil || len(h.parts) == 1 {
			return value, err
		}
		if h.address && !keepsHost(filled.String(), value.String()) {
			return nil, p.expression.errorf("gives %s, which would change the host of the address", show(value.String()))
		}
		filled.WriteString(value.String())
		if filled.Len() > maxArgsBytes {
			return nil, errArgsTooLarge
		}
	}
	return data.Text(filled.String()), nil
}

func (r *reader) args(handler string, e entry) (a Args) {
	switch {
	case !e.present() || e.value.shape == nothing:
	case e.value.shape == scalar:
		a.Written = data.Text(e.value.text)
	case r.is(e, mapping, "write one string, or a map like `args: {name: value}`"):
		a.Written = e.value.appendJSON(nil, func(out []byte, n *node) []byte {
			start := len(out)
			out = append(out, data.Text(n.text)...)
			if strings.Contains(n.text, "${") {
				h := interpolation{start, len(out), r.parts(n), isAddress(handler, e.value, n)}
				a.interpolations = append(a.interpolations, h)
				if h.address {
					r.warnOfOpenHost(h.parts, n.line)
				}
			}
			return out
		})
	}
	return a
}

// parts cuts a string at each ${…}. A doubled dollar sign, $${, stands for ${ itself.
func (r *reader) parts(n *node) []part {
	var parts []part
	for rest := n.text; rest != ""; {
		literal, after, found := strings.Cut(rest, "${")
		if found && strings.HasSuffix(literal, "$") {
			parts, rest = append(parts, part{literal: literal + "{"}), after
			continue
		}
		if literal != "" {
			parts = append(parts, part{literal: literal})
		}
		if !found {
			break
		}
		end := closingBrace(after)
		if end < 0 || strings.TrimSpace(after[:end]) == "" {
			r.fail(n.line, "write it like ${vars.name}, or $${ for the characters themselves", "${ needs an expression and a closing }")
			break
		}
		parts, rest = append(parts, part{expression: r.expression(after[:end], n.line)}), after[end+1:]
	}
	return parts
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

// Fixed reports whether the arguments hold no ${…}, so that Resolve would return them as written.
func (a Args) Fixed() bool { return len(a.interpolations) == 0 }

// argFlag reads an argument that changes what the engine does around the step, and so cannot be computed.
func (r *reader) argFlag(args entry, name string) bool {
	if !args.present() {
		return false
	}
	if args.value.shape == scalar && strings.Contains(strings.ToLower(args.value.text), name+"=") {
		r.fail(args.line, "write it like `args: {"+name+": true}`", "`%s` cannot be given in one string", name)
	}
	for _, arg := range args.value.entries {
		if strings.EqualFold(arg.key, name) {
			return r.flag(arg)
		}
	}
	return false
}
