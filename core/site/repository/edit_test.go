package repository_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/uuid"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/site/search"
	"github.com/wftui/wftui/storage"
)

// plainTree is what the repository must behave like: one tree in memory, changed in place. A node has
// no id until check has seen the one that the repository gave it.
type plainTree struct{ root *content.Node }

func (p plainTree) find(path string) *content.Node { return p.root.Find(path[1:]) }

func (p plainTree) makeNode(path string) *content.Node {
	if node := p.find(path); node != nil {
		return node
	}
	node, parent := &content.Node{Name: content.Name(path)}, p.makeNode(content.Parent(path))
	parent.Children = append(parent.Children, node)
	return node
}

func (p plainTree) detach(path string) *content.Node {
	node, parent := p.find(path), p.find(content.Parent(path))
	parent.Children = slices.DeleteFunc(parent.Children, func(child *content.Node) bool { return child == node })
	return node
}

func (p plainTree) merge(path string, incoming *content.Node) {
	node := p.makeNode(path)
	node.Props = incoming.Props
	_, inner := content.Split(path)
	node.Children = slices.DeleteFunc(node.Children, func(child *content.Node) bool {
		return (inner != "" || child.Name == content.ContentName) && incoming.Child(child.Name) == nil
	})
	previous := ""
	for _, child := range incoming.Children {
		p.merge(content.Join(path, child.Name), child)
		if node.ChildIndex(child.Name) < node.ChildIndex(previous) {
			moved := p.detach(content.Join(path, child.Name))
			node.Children = append(node.Children, moved)
		}
		if child.Name != content.ContentName {
			previous = child.Name
		}
	}
}

func (p plainTree) move(from, to, before string) bool {
	parent := p.find(content.Parent(to))
	switch {
	case to == from && before == "", to != from && (p.find(to) != nil || content.Within(to, from)):
		return false
	case before != "" && (parent == nil || parent.Child(before) == nil || before == content.Name(to) || content.Join(content.Parent(to), before) == from):
		return false
	}
	was := p.find(content.Parent(from)).ChildIndex(content.Name(from))
	node, parent := p.detach(from), p.makeNode(content.Parent(to))
	at := len(parent.Children)
	if before != "" {
		at = parent.ChildIndex(before)
	} else if content.Parent(to) == content.Parent(from) {
		at = was
	}
	node.Name, parent.Children = content.Name(to), slices.Insert(parent.Children, at, node)
	return true
}

// apply reports whether the edit is allowed.
func (p plainTree) apply(edit content.Edit) bool {
	switch node := p.find(edit.Path); {
	case edit.Op == content.OpMerge, edit.Op == content.OpAdd && node == nil:
		p.merge(edit.Path, edit.Node)
	case edit.Op == content.OpAdd, node == nil:
		return false
	case edit.Op == content.OpSet:
		node.Props = edit.Props
	case edit.Op == content.OpRemove:
		p.detach(edit.Path)
	default:
		return p.move(edit.Path, edit.To, edit.Before)
	}
	return true
}

func childNames(node *content.Node) (names []string) {
	for _, child := range node.Children {
		names = append(names, child.Name)
	}
	return names
}

// outline leaves out where jcr:content stands among its siblings, which the repository chooses.
func outline(node *content.Node) string {
	names := slices.DeleteFunc(childNames(node), func(name string) bool { return name == content.ContentName })
	return fmt.Sprint(node.Props["n"].Items, names, node.Child(content.ContentName) != nil)
}

func (p plainTree) check(r storage.Reader) error {
	tree := repository.Tree(r, "/")
	for path, wanted := range p.root.Walk("/") {
		got := tree.Find(path[1:])
		if wanted.ID == (content.ID{}) {
			wanted.ID = got.ID
		}
		switch located := repository.Locate(r, uuid.UUID(got.ID).String()); {
		case outline(got) != outline(wanted):
			return fmt.Errorf("%s is %s, want %s", path, outline(got), outline(wanted))
		case !slices.Equal(repository.ChildNames(r, path), childNames(got)):
			return fmt.Errorf("%s lists %v, but holds %v", path, repository.ChildNames(r, path), childNames(got))
		case path != "/" && (got.ID != wanted.ID || !slices.Equal(located, []string{path})):
			return fmt.Errorf("%s had the id %x, and has %x, which leads to %v", path, wanted.ID, got.ID, located)
		}
	}
	return nil
}

type editDice struct{ searchDice }

func (d editDice) props() content.Properties {
	return content.Properties{"n": content.String(fmt.Sprint(d.IntN(100)))}
}

func (d editDice) tree(name string, depth int) *content.Node {
	node := &content.Node{Name: name, Type: d.pick(content.PageType, content.FolderType), Props: d.props()}
	if depth > 0 && d.IntN(2) == 0 {
		node.Children = append(node.Children, d.tree(content.ContentName, depth-1))
	}
	for range d.IntN(2*depth + 1) {
		if name := d.name(); name != content.ContentName && node.Child(name) == nil {
			node.Children = append(node.Children, d.tree(name, depth-1))
		}
	}
	return node
}

// near returns a path that exists, or one just below.
func (d editDice) near(p plainTree) string {
	var paths []string
	for path := range p.root.Walk("/") {
		paths = append(paths, path)
	}
	path := d.pick(paths...)
	if path == "/" || d.IntN(3) == 0 {
		return content.Join(path, d.name())
	}
	return path
}

func (d editDice) edit(p plainTree) content.Edit {
	path, before := d.near(p), d.pick("", "a", "b")
	switch d.IntN(7) {
	case 0:
		return content.Edit{Op: content.OpAdd, Path: d.path(), Node: d.tree("", 2)}
	case 1:
		return content.Edit{Op: content.OpMerge, Path: path, Node: d.tree("", 2)}
	case 2:
		return content.Edit{Op: content.OpSet, Path: path, Props: d.props()}
	case 3:
		return content.Edit{Op: content.OpRemove, Path: path}
	case 4:
		return content.Edit{Op: content.OpMove, Path: path, To: path, Before: before}
	default:
		return content.Edit{Op: content.OpMove, Path: path, To: content.Join(d.near(p), d.name()), Before: d.pick("", before)}
	}
}

func TestEditsMatchAPlainTree(t *testing.T) {
	for seed := range uint64(6) {
		db, dice, plain := openForSearch(t), editDice{searchDice{rand.New(rand.NewPCG(seed, 1))}}, plainTree{&content.Node{}}
		var log []string
		for range 30 {
			// Several edits share a transaction, so that they rest on writes that are not stored yet.
			err := db.Update(t.Context(), func(tx *storage.Tx) error {
				for range 5 {
					edit := dice.edit(plain)
					log = append(log, fmt.Sprint(edit.Op, " ", edit.Path, " ", edit.To, " ", edit.Before))
					refusal := tx.Try(func() error { return repository.Writer{Tx: tx, By: "author"}.Apply(edit) })
					if allowed := plain.apply(edit); allowed != (refusal == nil) {
						return fmt.Errorf("the edit is allowed: %t; its refusal: %w", allowed, refusal)
					}
				}
				return plain.check(tx)
			})
			if err == nil && dice.IntN(2) == 0 {
				err = search.CatchUp(t.Context(), db, 1)
			}
			if err == nil {
				err = db.View(plain.check)
			}
			if err != nil {
				t.Fatalf("seed %d: %v, after\n%s", seed, err, strings.Join(log[max(0, len(log)-5):], "\n"))
			}
		}
	}
}
