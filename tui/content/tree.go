package content

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/tui/ui"
	"github.com/wftui/wftui/tui/widget"
)

var nodeTypes = []string{"cq:Page", "sling:Folder", "nt:unstructured"}

func (s *screen) edits() []ui.Action {
	return []ui.Action{
		s.OnRow(ui.Action{Keys: "e", Name: "edit", Help: "Set or remove a property; a page's are on its jcr:content", Footer: true}, nil, s.pickProperty),
		{Keys: "n", Name: "add", Help: "Add a page, folder or node to this folder", Footer: true, Run: s.askNewNode},
		s.OnTargets(ui.Action{Keys: "m", Name: "move", Help: "Move or rename; instances follow their payload"}, nil, s.askDestination),
		s.OnTargets(ui.Action{Keys: "d", Name: "delete", Help: "Delete, with all descendants"}, nil, s.confirmRemoval),
	}
}

func (s *screen) askNewNode() {
	folder := s.folder
	widget.Ask(s.session, widget.Form{Title: "Add to " + folder, Verb: "add", Fields: []widget.Field{
		{Name: "name", Required: true, Check: checkName, Hint: "the last part of its path"},
		{Name: "type", Type: api.ChoiceField, Required: true, Options: nodeTypes, Value: nodeTypes[0]},
		{Name: "title", Hint: "optional"},
	}}, func(values widget.Values) ui.Job[api.Node] {
		request := api.AddRequest{Path: path.Join(folder, strings.TrimSpace(values["name"])), Type: values["type"], NoWait: true}
		if values["title"] != "" {
			request.Properties = data.Map{"jcr:title": data.Text(values["title"])}
		}
		return ui.Call(api.AddNode, request)
	}, func(node api.Node) {
		s.session.Conclude("Added "+node.Path, node.Warnings)
		s.enter(folder, node.Path)
	})
}

func checkName(name string) error {
	if strings.Contains(name, "/") || name == "." || name == ".." {
		return errors.New("give a name, not a path")
	}
	return nil
}

func (s *screen) askDestination(entries []api.Entry) {
	paths := outermost(entries)
	field := widget.Field{Name: "to", Label: "New path", Required: true, Value: paths[0]}
	if len(paths) > 1 {
		field.Label, field.Value = "Into", s.folder
	}
	var warnings []string
	var moved []string // so that submitting again after a refusal takes only the rest
	widget.Ask(s.session, widget.Form{Title: "Move " + subject(entries), Verb: "move", Fields: []widget.Field{field}}, func(values widget.Values) ui.Job[api.Node] {
		return func(ctx context.Context, client api.Client) (node api.Node, err error) {
			for _, from := range paths[len(moved):] {
				to := strings.TrimSpace(values["to"])
				if len(paths) > 1 {
					to = strings.TrimSuffix(to, "/") + "/" + path.Base(from)
				}
				if node, err = api.MoveNode.Call(ctx, client, api.MoveRequest{Path: from, To: to, NoWait: true}); err != nil {
					return node, partly("moved", len(moved), len(paths), err)
				}
				moved, warnings = append(moved, from), append(warnings, node.Warnings...)
			}
			return node, nil
		}
	}, func(node api.Node) {
		s.session.Conclude("Moved "+subject(entries), warnings)
		s.Unmark()
		s.enter(path.Dir(node.Path), node.Path)
		if len(paths) == 1 {
			s.offerRelink(paths[0], node.Path)
		}
	})
}

func (s *screen) confirmRemoval(entries []api.Entry) {
	paths := outermost(entries)
	ui.Do(s.session, remove(paths, true), func(plan api.Removal) {
		consequences := []string{"That is " + text.Count(plan.Nodes, "node") + " in all. D lists what has been deleted, to bring it back."}
		if plan.Aborted > 0 {
			consequences = append(consequences, "It aborts "+text.Count(plan.Aborted, "instance")+".")
		}
		if plan.Published > 0 {
			consequences = append(consequences, "Still live until withdrawn: "+text.Count(plan.Published, "document")+".")
		}
		widget.Confirm(s.session, widget.Question{Verb: "delete", Target: subject(entries), Detail: strings.Join(consequences, " ")}, func() {
			ui.Do(s.session, remove(paths, false), func(removal api.Removal) {
				s.Remove(pathsOf(entries)...)
				s.session.Conclude("Deleted "+subject(entries), removal.Warnings)
			})
		})
	})
}

// remove deletes nodes in turn, and adds up what went with them.
func remove(paths []string, dryRun bool) ui.Job[api.Removal] {
	return func(ctx context.Context, client api.Client) (sum api.Removal, err error) {
		for done, node := range paths {
			removal, err := api.RemoveNode.Call(ctx, client, api.RemoveRequest{Path: node, DryRun: dryRun, NoWait: true})
			if err != nil && dryRun {
				return sum, err
			} else if err != nil {
				return sum, partly("deleted", done, len(paths), err)
			}
			sum.Nodes, sum.Aborted, sum.Published = sum.Nodes+removal.Nodes, sum.Aborted+removal.Aborted, sum.Published+removal.Published
			sum.Warnings = append(sum.Warnings, removal.Warnings...)
		}
		return sum, nil
	}
}

// outermost leaves out the nodes that go along with a marked ancestor.
func outermost(entries []api.Entry) []string {
	all := pathsOf(entries)
	return slices.DeleteFunc(slices.Clone(all), func(node string) bool {
		return slices.ContainsFunc(all, func(other string) bool { return strings.HasPrefix(node, other+"/") })
	})
}

// partly says how far an action on several nodes came before it was refused.
func partly(verb string, done, all int, err error) error {
	if done == 0 {
		return err
	}
	return fmt.Errorf("%s %d of %d: %w", verb, done, all, err)
}
