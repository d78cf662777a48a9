package model

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/wftui/wftui/core/text"
)

// The methods here read one value each. They report a value of the wrong sort, and give the zero
// value for it as for an absent key, so that reading goes on to the next mistake.

// keys are the entries of a map.
type keys map[string]entry

func (e entry) present() bool { return e.value != nil }

// among returns the entries that have one of these keys, in the order written.
func (k keys) among(names ...string) []entry {
	var found []entry
	for _, name := range names {
		if k[name].present() {
			found = append(found, k[name])
		}
	}
	slices.SortStableFunc(found, func(a, b entry) int { return a.line - b.line })
	return found
}

// is checks that an entry is present and has the wanted shape.
func (r *reader) is(e entry, want shape, example string) bool {
	switch {
	case !e.present() || e.value.shape == broken:
	case e.value.shape == want:
		return true
	case e.value.shape == nothing:
		r.fail(e.line, example, "`%s` has no value", e.key)
	default:
		r.fail(e.line, example, "`%s` takes %s, not %s", e.key, want, e.value.shape)
	}
	return false
}

// object reads a map that may have the known keys. It returns nil if n is no map.
func (r *reader) object(n *node, what, example string, known []string) keys {
	if n.shape != mapping {
		if n.shape != broken {
			r.fail(n.line, "write it like `"+example+"`", "%s must be a map, not %s", what, n.shape)
		}
		return nil
	}
	k := keys{}
	for _, e := range n.entries {
		if slices.Contains(known, e.key) {
			k[e.key] = e
		} else {
			r.fail(e.line, r.oneOf(e.key, known), "unknown key %q in %s", e.key, what)
		}
	}
	return k
}

// require reports an absent key.
func (r *reader) require(n *node, k keys, what, key, example string) entry {
	if !k[key].present() && !n.hasMisspelling(k, key) {
		r.fail(n.line, "add `"+key+": "+example+"`", "%s has no `%s`", what, key)
	}
	return k[key]
}

// hasMisspelling reports whether an unknown key of n, which has been reported, looks like a wanted one.
func (n *node) hasMisspelling(known keys, wanted ...string) bool {
	return slices.ContainsFunc(n.entries, func(e entry) bool {
		if known[e.key].present() {
			return false
		}
		_, similar := text.Closest(e.key, wanted)
		return similar
	})
}

// text reads text that may be left blank.
func (r *reader) text(e entry) string {
	if e.present() && e.value.shape == nothing || !r.is(e, scalar, "put quotes around text that holds : or starts with [ or {") {
		return ""
	}
	return strings.TrimSpace(e.value.text)
}

// name reads text that may not be blank.
func (r *reader) name(e entry) string {
	if !r.is(e, scalar, "give it one value") {
		return ""
	}
	name := strings.TrimSpace(e.value.text)
	if name == "" {
		r.fail(e.line, "give it one value", "`%s` has no value", e.key)
	}
	return name
}

// names reads a list of distinct names, or a single one.
func (r *reader) names(e entry) []string {
	if !e.present() {
		return nil
	}
	var names []string
	seen := map[string]bool{}
	for _, item := range e.value.asList() {
		if item.shape == mapping || item.shape == list {
			r.fail(item.line, "write it like `"+e.key+": [first, second]`", "`%s` takes a list of names", e.key)
			continue
		}
		switch name := r.name(entry{e.key, item.line, item}); {
		case seen[name]:
			r.fail(item.line, "remove one", "%q is in `%s` twice", name, e.key)
		case name != "":
			seen[name] = true
			names = append(names, name)
		}
	}
	return names
}

// principal reads the name of a user or group, and notes it so that Examine can look it up.
func (r *reader) principal(e entry) string {
	name := r.name(e)
	switch {
	case name == "" || name == Initiator:
	case strings.HasPrefix(name, "$"):
		r.fail(e.line, r.closestOr(name, []string{Initiator}, "name a user, a group or "+Initiator+", or work one out with ${…}"),
			"%q is not a user or group", name)
	default:
		r.refer(toPrincipal, name, e.line)
	}
	return name
}

func (r *reader) flag(e entry) bool {
	if !r.is(e, scalar, "write true or false") {
		return false
	}
	yes, ok := parseBoolean(e.value.text)
	if !ok {
		r.fail(e.line, "write true or false", "`%s` cannot be %q", e.key, e.value.text)
	}
	return yes
}

// count reads a whole number from 1 to most.
func (r *reader) count(e entry, fallback, most int) int { return r.between(e, fallback, 1, most) }

// between reads a whole number from least to most.
func (r *reader) between(e entry, fallback, least, most int) int {
	advice := "write a whole number from " + strconv.Itoa(least) + " to " + strconv.Itoa(most)
	if !r.is(e, scalar, advice) {
		return fallback
	}
	n, err := strconv.Atoi(e.value.text)
	if err != nil || n < least || n > most {
		r.fail(e.line, advice, "`%s` cannot be %q", e.key, e.value.text)
		return fallback
	}
	return n
}

const durationAdvice = "write it like 30s, 15m, 2h, 3d or 1w"

func (r *reader) duration(e entry) (d time.Duration, ok bool) {
	if !r.is(e, scalar, durationAdvice) {
		return 0, false
	}
	d, err := text.ParseDuration(e.value.text)
	if errors.Is(err, text.ErrCapitalM) {
		r.fail(e.line, "", "`%s`: %v", e.key, err)
	} else if err != nil {
		r.fail(e.line, durationAdvice, "`%s` takes a duration, not %q", e.key, e.value.text)
	}
	return d, err == nil
}

// interval reads a duration that is longer than zero.
func (r *reader) interval(e entry) time.Duration {
	d, ok := r.duration(e)
	if ok && d == 0 {
		r.fail(e.line, durationAdvice, "`%s` must be longer than zero", e.key)
	}
	return d
}
