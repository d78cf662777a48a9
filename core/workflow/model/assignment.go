package model

import (
	"regexp"
	"strings"

	"github.com/wftui/wftui/core/fault"
)

// principalName is wider than any name of a user or a group. A task for one that does not exist goes to
// the administrators' inbox.
var principalName = regexp.MustCompile(`^\PC+$`)

// Assign evaluates a participant step's AssignedBy.
func (s *Step) Assign(scope *Scope) (string, error) {
	const longestName = 200
	value, err := s.AssignedBy.Fill(scope)
	name := strings.TrimSpace(value.String())
	switch {
	case err != nil:
		return "", err
	case name == "":
		return "", fault.Invalid.New("`%s` names nobody; give it a fallback with ??", oneLine(s.AssignedBy.Source))
	case !value.IsText() || len(name) > longestName || !principalName.MatchString(name):
		return "", fault.Invalid.New("`%s` gives %s, which is not the name of a user or a group", oneLine(s.AssignedBy.Source), show(name))
	}
	return name, nil
}

// ComputesAssignee reports whether an expression or a chooser names who gets the task.
func (s *Step) ComputesAssignee() bool { return s.AssignedBy != nil || s.Kind == Chooser }

// AssignsByContent reports whether the payload's content or path has a say in who gets the task.
func (s *Step) AssignsByContent() bool { return s.AssignedBy.readsContent() }

func (e *Expression) readsContent() bool {
	return e.props.mentions > 0 || strings.Contains(e.Source, "payload")
}
