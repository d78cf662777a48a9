package builtin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/prose"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/plugins/internal/convert"
	"github.com/wftui/wftui/plugins/sdk"
)

// set takes a name with slashes, such as metadata/dc:title, for a property of a node further in.
func set(_ context.Context, job *sdk.Job, props sdk.Map) error {
	var nested []string
	for name := range props {
		if strings.Contains(name, "/") {
			nested = append(nested, name)
		}
	}
	slices.Sort(nested)
	for _, name := range nested {
		if err := setNested(job, name, props[name]); err != nil {
			return err
		}
		delete(props, name)
	}
	if len(props) > 0 || len(nested) == 0 {
		job.SetProps(props)
	}
	return nil
}

func setNested(job *sdk.Job, relative string, value sdk.JSON) error {
	payload, err := job.PayloadNode()
	if err != nil {
		return err
	}
	node, at := payload.Body(), job.Payload()
	names := strings.Split(strings.TrimPrefix(relative, "./"), "/")
	if node != payload {
		at = content.Join(at, content.ContentName)
		if names[0] == content.ContentName { // as AEM's dialogs write it
			names = names[1:]
		}
	}
	for _, name := range names {
		if err := content.CheckName(name); err != nil {
			return sdk.Permanent(fmt.Errorf("%.200q is not the path of a property in the payload: %w", relative, err))
		}
	}
	for _, name := range names[:len(names)-1] {
		node, at = node.Child(name), content.Join(at, name)
		if node == nil && value.IsNull() {
			return nil
		} else if node == nil {
			if node, err = ensureNode(job, at); err != nil {
				return err
			}
		}
	}
	if property := names[len(names)-1]; value.IsNull() {
		job.Set(at, property, nil)
	} else {
		job.Set(at, property, value)
	}
	return nil
}

// ensureNode adds a node that is missing. One outside jcr:content may exist without being part of the payload's node.
func ensureNode(job *sdk.Job, at string) (*sdk.Node, error) {
	node, err := job.Node(at)
	if node == nil && err == nil {
		job.Add(at, content.UnstructuredType)
	}
	return node, err
}

type replaceArgs struct {
	Find string  `arg:"find,required" help:"The text to look for, in this letter case"`
	With *string `arg:"with" help:"What takes its place; \"\" removes it"`
}

func (a replaceArgs) Validate() error {
	if a.With == nil {
		return errors.New(`the argument with is required; write with: "" to remove the text`)
	}
	return nil
}

func replace(_ context.Context, sdkJob *sdk.Job, args replaceArgs) error {
	job := convert.Job{Job: sdkJob}
	payload, err := job.PayloadNode()
	if err != nil {
		return err
	}
	total := 0
	replacer := prose.Replacer{Find: args.Find, With: *args.With}
	for at, node := range payload.Walk(job.Payload()) {
		if content.IsPrivatePath(at) {
			continue
		}
		changed, count, err := replacer.Properties(node)
		if err != nil {
			return sdk.Permanent(err)
		}
		for _, name := range slices.Sorted(maps.Keys(changed)) {
			job.Set(at, name, changed[name])
		}
		total += count
	}
	job.Comment(text.Count(total, "replacement"))
	return nil
}

type moveArgs struct {
	To   string `arg:"to,whole" help:"The new path"`
	Into string `arg:"into" help:"Or the new parent, below which it keeps its name"`
}

func (a moveArgs) Validate() error {
	if (a.To == "") == (a.Into == "") {
		return errors.New("give either to or into")
	}
	_, err := content.CleanPath(cmp.Or(a.To, a.Into))
	return err
}

func move(_ context.Context, job *sdk.Job, args moveArgs) error {
	from, err := job.Path()
	if err != nil {
		return err
	}
	to := path.Clean(args.To)
	if args.Into != "" {
		to = path.Join(args.Into, path.Base(from))
	}
	if to != from { // as in a second round of the model
		job.Move(from, to)
	}
	return nil
}
