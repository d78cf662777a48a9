// Package convert translates between the SDK's types, which are public and stay as they are, and
// the engine's, which are stored and may change.
package convert

import (
	"errors"
	"fmt"
	"regexp"

	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/workflow/step"
	"github.com/wftui/wftui/plugins/internal/batch"
	"github.com/wftui/wftui/plugins/sdk"
)

// CheckedValue reads a value that a plugin wrote, and gives each item its canonical form.
// Without a type name it is text.
func CheckedValue(typeName string, list bool, items []string, size int64) (content.Value, error) {
	if len(items) != 1 && (!list || typeName == sdk.TypeJSON.String() || typeName == sdk.TypeBinary.String()) {
		return content.Value{}, errors.New("it must have exactly one item")
	}
	if typeName == sdk.TypeJSON.String() {
		return content.FromJSON(data.Value(items[0]))
	}
	t, known := content.ParseType(typeName)
	if !known && typeName != "" {
		return content.Value{}, fmt.Errorf("%.40q is not a type", typeName)
	}
	if t == content.TypeBinary && len(items) == 1 {
		binary, err := CheckedBinary(items[0], size)
		return content.Blob(binary), err
	}
	value, err := content.ParseList(t, items)
	value.List = list
	return value, err
}

var sha256Text = regexp.MustCompile(`^[0-9a-f]{64}$`)

// CheckedBinary reads a binary's name, which must not lead anywhere else in the file system.
func CheckedBinary(hash string, size int64) (content.Binary, error) {
	if !sha256Text.MatchString(hash) {
		return content.Binary{}, fmt.Errorf("%.80q does not name a binary", hash)
	}
	return content.Binary{Hash: hash, Size: size}, nil
}

// InfoFromSDK converts a part's description.
func InfoFromSDK(info sdk.Info) step.Info {
	return step.Info{
		Kind: step.Kind(info.Kind), Name: info.Name, Label: info.Label, Concurrency: info.Concurrency, Timeout: info.Timeout, Outside: info.Outside,
		Args: batch.Each(info.Args, func(arg sdk.Arg) step.Arg { return step.Arg(arg) }),
	}
}

// ResultFromSDK converts and checks what a part did.
func ResultFromSDK(result sdk.Result) (step.Result, error) {
	edits, err := EditsFromSDK(result.Edits)
	if err != nil {
		return step.Result{}, err
	}
	return step.Result{
		Edits: edits, Variables: retype[data.Value](result.Variables), Route: result.Route, Terminate: result.Terminate,
		Comment: result.Comment, Done: result.Done, Assignee: result.Assignee, Holds: result.Holds,
		Mails: batch.Each(result.Mails, func(mail sdk.Mail) step.Mail { return step.Mail(mail) }),
		Starts: batch.Each(result.Starts, func(start sdk.Start) step.Start {
			return step.Start{Model: start.Model, Payload: start.Payload, Variables: retype[data.Value](start.Variables)}
		}),
	}, nil
}

// EditsFromSDK converts and checks edits. Its errors are permanent.
func EditsFromSDK(edits []sdk.Edit) ([]content.Edit, error) {
	var c checker
	converted := batch.Each(edits, func(edit sdk.Edit) content.Edit {
		path, err := step.CleanPath(edit.Path)
		c.note(err)
		return content.Edit{
			Op: content.Op(edit.Op), Path: path, Props: c.properties(edit.Props), Unset: edit.Unset,
			Node: c.node(edit.Node), To: edit.To, Before: edit.Before, Label: edit.Label,
		}
	})
	return converted, step.Permanent(c.problem)
}

// NodeFromSDK converts and checks a tree.
func NodeFromSDK(node *sdk.Node) (*content.Node, error) {
	var c checker
	converted := c.node(node)
	return converted, c.problem
}

// checker keeps the first problem of a conversion.
type checker struct{ problem error }

func (c *checker) note(problem error) {
	if c.problem == nil {
		c.problem = problem
	}
}

func (c *checker) node(node *sdk.Node) *content.Node {
	if node == nil {
		return nil
	}
	return &content.Node{
		ID: content.ID(node.ID), Name: node.Name, Type: node.Type, Props: c.properties(node.Props), Children: batch.Each(node.Children, c.node),
	}
}

func (c *checker) properties(props sdk.Properties) content.Properties {
	if len(props) == 0 {
		return nil
	}
	converted := make(content.Properties, len(props))
	for name, value := range props {
		checked, err := CheckedValue(value.Type.String(), value.List, value.Items, value.Size)
		if err != nil {
			c.note(fault.Invalid.New("property %s: %v", name, err))
		}
		converted[name] = checked
	}
	return converted
}

// retype copies a map of JSON values. An empty one gives nil.
func retype[To, From ~[]byte](values map[string]From) map[string]To {
	if len(values) == 0 {
		return nil
	}
	converted := make(map[string]To, len(values))
	for name, value := range values {
		converted[name] = To(value)
	}
	return converted
}
