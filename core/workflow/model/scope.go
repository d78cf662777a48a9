package model

import (
	"strings"
	"time"

	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/content"
)

// Scope is what expressions and scripts see.
type Scope struct {
	Variables data.Map
	Payload   string
	Initiator string
	Now       time.Time
	// Node reads content, giving nil for a node that is absent or may not be read. It is only called
	// for code that looks at content.
	Node func(path string) *content.Node
	// Secret reads one of the workspace's. It is set only for a handler's arguments.
	Secret func(name string) (string, error)
	// Budget is set inside the commit loop. Code that it does not cover gives ErrNeedsCall.
	Budget *Budget
}

// node is nil for what is not a content path, such as a payload that is a URL.
func (s *Scope) node(path string) *content.Node {
	if s.Node == nil || !strings.HasPrefix(path, "/") {
		return nil
	}
	return s.Node(path)
}

// props returns the payload's properties, if it has any.
func (s *Scope) props() content.Properties {
	if payload := s.node(s.Payload); payload != nil {
		return payload.Body().Props
	}
	return nil
}

func (s *Scope) secret(name string) (string, error) {
	if s.Secret == nil {
		return "", fault.Invalid.New("the secret %s cannot be read here", name)
	}
	return s.Secret(name)
}
