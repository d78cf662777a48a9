package sdk

import (
	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/workflow/step"
)

type (
	// Node is a content node with the nodes below it. Do not change one that a Job returned.
	Node = content.Node
	// Properties are a node's values by name. A missing one reads as "" and as no items.
	Properties = content.Properties
	// Value is a property's value: Text gives one item, Items all of them, Native a Go value.
	Value = content.Value
	// Binary names stored bytes.
	Binary = content.Binary
	// JSON is a variable's value, or an argument of any shape.
	JSON = data.Value
	// Map is a set of named JSON values. As an argument type, it accepts any names.
	Map = data.Map
	// Mail is a message for the outbox.
	Mail = step.Mail
)

// Permanent marks an error that another attempt would not cure. All other errors are retried.
func Permanent(err error) error { return step.Permanent(err) }
