package model

// Condition guards a branch or a jump. Exactly one field is set.
type Condition struct {
	When   *Expression
	Script *Script
	Rule   string // a handler, which the engine has to call
}

// Holds evaluates an expression or a script. A rule always gives ErrNeedsCall.
func (c *Condition) Holds(scope *Scope) (bool, error) {
	switch {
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
