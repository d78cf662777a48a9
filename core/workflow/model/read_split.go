package model

import (
	"slices"
	"strings"
)

var (
	conditionKeys = []string{"when", "rule", "script"}
	orBranchKeys  = slices.Concat([]string{"steps", "route", "outcome", "default", "title"}, conditionKeys)
	andBranchKeys = []string{"steps", "title"}
)

func (r *reader) readSplit(s *Step, k keys) {
	e := k[string(s.Kind)]
	if !r.is(e, list, "start each branch with `- steps:`") {
		return
	}
	if len(e.value.items) == 0 {
		r.fail(e.line, "add one with `- steps:`", "`%s` has no branches", s.Kind)
	}
	for _, item := range e.value.items {
		s.Branches = append(s.Branches, r.branch(s, item))
	}
	if s.Kind == Or {
		r.refuseRepeats(s.Branches)
	}
}

func (r *reader) branch(split *Step, n *node) *Branch {
	b := &Branch{Split: split, line: n.line}
	known := andBranchKeys
	if split.Kind == Or {
		known = orBranchKeys
	}
	if i := slices.IndexFunc(n.entries, func(e entry) bool { return slices.Contains(kindKeys, e.key) }); i >= 0 {
		r.fail(n.entries[i].line, "put the step in a list under `steps:`", "a branch cannot hold `%s` directly", n.entries[i].key)
		return b
	}
	k := r.object(n, "a branch of `"+string(split.Kind)+"`", "- steps: [{process: activate}]", known)
	b.Title = r.text(k["title"])
	b.Route = r.name(k["route"])
	b.Default = r.flag(k["default"])
	b.Condition = r.condition(split, k)
	b.Outcome = r.outcome(k["outcome"], b)
	selectors := append([]string{"route"}, conditionKeys...)
	if split.Kind == Or && k != nil && !b.Default && len(k.among(selectors...)) == 0 && !n.hasMisspelling(k, known...) {
		r.fail(n.line, "add `when`, `rule`, `script`, `route` or `default: true`", "nothing says when this branch is taken")
	}
	b.Steps = r.steps(k["steps"], b)
	return b
}

func (r *reader) refuseRepeats(branches []*Branch) {
	var fallback *Branch
	routes := map[string]*Branch{}
	for _, b := range branches {
		if b.Default && fallback != nil {
			r.fail(b.line, "keep one `default: true`", "the branch on line %d is already the default", fallback.line)
		} else if b.Default {
			fallback = b
		}
		name := strings.ToLower(b.Route)
		if first := routes[name]; first != nil && b.isRoute() {
			r.fail(b.line, "give each route a name of its own", "the route %q is already on line %d", b.Route, first.line)
		} else if b.isRoute() {
			routes[name] = b
		}
	}
}

// condition reads what guards a jump or a branch of s. It is nil if there is no guard.
func (r *reader) condition(s *Step, k keys) *Condition {
	written := k.among(conditionKeys...)
	if len(written) == 0 {
		return nil
	}
	e := written[0]
	for _, extra := range written[1:] {
		r.fail(extra.line, "keep one of them", "a condition cannot be both `%s` and `%s`", e.key, extra.key)
	}
	c, source := &Condition{}, r.name(e)
	s.Retry = defaultRetry
	switch e.key {
	case "when":
		c.When = r.expression(source, e.line)
		if c.When != nil && !c.When.mayBeBool() {
			r.fail(e.line, `compare it with something, like vars.urgency == "high"`, "the expression %q is neither true nor false", source)
		}
	case "script":
		c.Script = r.script(source, e)
	case "rule":
		c.Rule = source
		r.refer(toRule, source, e.line)
	}
	return c
}

// expression compiles source. A blank one has been reported already.
func (r *reader) expression(source string, line int) *Expression {
	if source == "" {
		return nil
	}
	e, mistake := r.compiler.compile(source)
	if e == nil {
		mistake.Line = line
		r.add(mistake)
		return nil
	}
	r.model.uses.noteExpression(e)
	return e
}

func (r *reader) script(source string, e entry) *Script {
	if source == "" {
		return nil
	}
	r.model.uses.noteScript(source)
	if r.stored {
		return &Script{Source: source}
	}
	if err := CheckScript(source); err != nil {
		r.fail(e.line, "write `function check() { return true; }`, or one expression", "the script does not compile: %v", err)
	}
	return &Script{Source: source}
}
