package git

import (
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/object"
)

// difference is a file that two trees do not have alike. The side that lacks it is zero.
type difference struct {
	name          string
	before, after object.ChangeEntry
}

// compare visits the files that differ between two trees. Unlike go-git's DiffTree it takes any name, and
// costs little more than reading the folders that differ.
func (b *Branch) compare(before, after ID, visit func(difference)) error {
	c := comparison{branch: b, visit: visit}
	return c.folders("", before, after, 0)
}

type comparison struct {
	branch  *Branch
	visit   func(difference)
	entries int
}

func (c *comparison) folders(prefix string, beforeID, afterID ID, depth int) error {
	if beforeID == afterID {
		return nil
	}
	before, err := c.branch.tree(beforeID)
	if err != nil {
		return err
	}
	after, err := c.branch.tree(afterID)
	if err != nil {
		return err
	}
	c.entries += max(len(before.Entries), len(after.Entries))
	if c.entries > maxEntries || depth > maxDepth {
		return errTooLarge
	}
	left := make(map[string]object.TreeEntry, len(before.Entries))
	for _, entry := range before.Entries {
		left[entry.Name] = entry
	}
	pair := func(name string, was, is object.TreeEntry) error {
		d := difference{name: prefix + name, before: fileOf(prefix, before, was), after: fileOf(prefix, after, is)}
		if d.before.TreeEntry != d.after.TreeEntry {
			c.visit(d)
		}
		return c.folders(d.name+"/", folderOf(was), folderOf(is), depth+1)
	}
	for _, entry := range after.Entries {
		if was := left[entry.Name]; was != entry && err == nil {
			err = pair(entry.Name, was, entry)
		}
		delete(left, entry.Name)
	}
	for _, entry := range before.Entries {
		if _, isGone := left[entry.Name]; isGone && err == nil {
			err = pair(entry.Name, entry, object.TreeEntry{})
		}
	}
	return err
}

func fileOf(prefix string, tree *object.Tree, entry object.TreeEntry) object.ChangeEntry {
	if entry.Name == "" || entry.Mode == filemode.Dir {
		return object.ChangeEntry{}
	}
	return object.ChangeEntry{Name: prefix + entry.Name, Tree: tree, TreeEntry: entry}
}

func folderOf(entry object.TreeEntry) ID {
	if entry.Mode != filemode.Dir {
		return ID{}
	}
	return entry.Hash
}
