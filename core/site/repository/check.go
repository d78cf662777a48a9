package repository

import (
	"slices"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/content"
)

// CheckTree says why a tree of nodes could not be put at a path.
func CheckTree(path string, tree *content.Node) error {
	if tree == nil {
		return fault.Invalid.New("no node was given for %s", path)
	}
	if isSound(tree) && checkReach(path, measure(tree)) == nil {
		return nil
	}
	for at, node := range tree.Walk(path) { // only now, since making every path takes longer than the checks
		if _, err := content.CleanPath(at); err != nil {
			return err
		}
		if err := checkNode(node); err != nil {
			return fault.Invalid.New("%s: %v", at, err)
		}
	}
	return nil
}

func isSound(n *content.Node) bool {
	return checkNode(n) == nil && !slices.ContainsFunc(n.Children, func(child *content.Node) bool { return !isSound(child) })
}

func checkNode(node *content.Node) error {
	if err := content.CheckName(node.Type); err != nil && node.Type != "" {
		return fault.Invalid.New("bad node type: %v", err)
	}
	for name, value := range node.Props {
		if name == content.PrimaryTypeProp {
			return fault.Invalid.New("%s is the node's type, and not one of its properties", name)
		}
		if err := checkProperty(name, value); err != nil {
			return err
		}
	}
	const few = 8 // are compared with each other, which saves a map
	var seen map[string]bool
	if len(node.Children) > few {
		seen = make(map[string]bool, len(node.Children))
	}
	for i, child := range node.Children {
		if err := content.CheckName(child.Name); err != nil {
			return err
		}
		if seen[child.Name] || seen == nil && node.ChildIndex(child.Name) < i {
			return fault.Invalid.New("two children are named %q", child.Name)
		}
		if seen != nil {
			seen[child.Name] = true
		}
	}
	return nil
}
