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
	*Template
}

// Resolve returns the arguments with each ${…} evaluated.
func (a Args) Resolve(scope *Scope) (data.Value, error) {
	if len(a.interpolations) == 0 {
		return a.Written, nil
	}
	resolved, copied := make(data.Value, 0, len(a.Written)), 0
	for _, h := range a.interpolations {
		value, err := h.Fill(scope)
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
				template := r.template(n, handler == httpStep)
				template.address = isAddress(handler, e.value, n)
				a.interpolations = append(a.interpolations, interpolation{start, len(out), template})
			}
			return out
		})
		r.checkHosts(a)
	}
	return a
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
