package model

import (
	"encoding/json"
	"strings"
)

// Condition guards a branch or a jump. Exactly one field is set.
type Condition struct {
	When   *Expression
	Script *Script
	Rule   string // a handler, which the engine has to call
}

// Holds evaluates an expression or a script. A rule always gives ErrNeedsCall.
func (c *Condition) Holds(scope *Scope) (bool, error) {
	switch {
	case scope.Budget != nil && ReleaseOf(scope.Payload) != "" && c.ReadsContent(): // it is asked of each member
		return false, ErrNeedsCall
	case c.When != nil:
		return c.When.Bool(scope)
	case c.Script != nil:
		return c.Script.holds(scope)
	default:
		return false, ErrNeedsCall
	}
}

// String shows the condition on one line.
func (c *Condition) String() string {
	switch {
	case c.When != nil:
		return oneLine(c.When.Source)
	case c.Script != nil:
		return "script " + oneLine(c.Script.Source)
	default:
		return "rule " + c.Rule
	}
}

// compileRequirement lets the flow tell whether a `require` still holds without going back to it. It gives
// nil for any other step, and where only the step itself can tell; that also reports mistakes.
func (s *Step) compileRequirement() *Condition {
	if s.Handler != "require" {
		return nil
	}
	args := struct{ When string }{When: s.Args.Written.String()}
	if !s.Args.Written.IsText() && json.Unmarshal(s.Args.Written, &args) != nil || strings.Contains(args.When, "${") {
		return nil
	}
	when, err := CompileExpression(args.When)
	if err != nil {
		return nil
	}
	return &Condition{When: when}
}
