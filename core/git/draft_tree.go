package git

import (
	"regexp"
	"sort"
	"strings"
	"sync"
	"unicode"

	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/object"
)

// node is a file or a folder of a draft. A folder's children are read when they are first needed.
type node struct {
	mode     filemode.FileMode
	id       ID
	children map[string]*node
	isEdited bool // so that id is outdated
}

// ownFolder matches the names that some file system takes for .git.
var ownFolder = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(^|[/\\])(\.git|git~1)[. ]*($|[/\\:])`)
})

// IsAllowed reports whether a file may have a name. Hosts refuse a push with one that would be checked out into .git.
func IsAllowed(name string) bool {
	visible := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Cf, r) { // which macOS ignores
			return -1
		}
		return r
	}, name)
	for part := range strings.SplitSeq(name, "/") {
		if part == "" || part == "." || part == ".." {
			return false
		}
	}
	return !ownFolder().MatchString(visible) && !strings.Contains(name, "\x00")
}

func (d *Draft) load(folder *node) error {
	if folder.children != nil {
		return nil
	}
	tree, err := d.branch.tree(folder.id)
	if err != nil {
		return err
	}
	folder.children = make(map[string]*node, len(tree.Entries))
	for _, entry := range tree.Entries {
		folder.children[entry.Name] = &node{mode: entry.Mode, id: entry.Hash}
	}
	return nil
}

// find returns nil if there is nothing of that name.
func (d *Draft) find(name string) (*node, error) {
	at := d.root
	for part := range strings.FieldsFuncSeq(name, func(r rune) bool { return r == '/' }) {
		if at == nil || at.mode != filemode.Dir {
			return nil, nil
		}
		if err := d.load(at); err != nil {
			return nil, err
		}
		at = at.children[part]
	}
	return at, nil
}

// Below returns the names of the files in a folder, at any depth.
func (d *Draft) Below(name string) (files []string, _ error) {
	folder, err := d.find(name)
	if err != nil || folder == nil || folder.mode != filemode.Dir {
		return nil, err
	}
	if err := d.save(folder); err != nil {
		return nil, err
	}
	err = d.branch.compare(ID{}, folder.id, func(file difference) { files = append(files, strings.TrimPrefix(name+"/"+file.name, "/")) })
	return files, err
}

// set puts a file below a folder, or with nil removes it, and with it the folders that are left empty.
func (d *Draft) set(folder *node, name string, file *node) error {
	if err := d.load(folder); err != nil {
		return err
	}
	folder.isEdited = true
	first, rest, isDeeper := strings.Cut(name, "/")
	child := file
	if isDeeper {
		child = folder.children[first]
		if child == nil || child.mode != filemode.Dir {
			child = &node{mode: filemode.Dir}
		}
		if err := d.set(child, rest, file); err != nil {
			return err
		}
	}
	if child == nil || isDeeper && len(child.children) == 0 {
		delete(folder.children, first)
	} else {
		folder.children[first] = child
	}
	return nil
}

// save writes the trees that have been edited.
func (d *Draft) save(folder *node) (err error) {
	if !folder.isEdited {
		return nil
	}
	tree := &object.Tree{Entries: make([]object.TreeEntry, 0, len(folder.children))}
	for name, child := range folder.children {
		if err := d.save(child); err != nil {
			return err
		}
		tree.Entries = append(tree.Entries, object.TreeEntry{Name: name, Mode: child.mode, Hash: child.id})
	}
	sort.Sort(object.TreeEntrySorter(tree.Entries))
	folder.id, err = d.write(tree)
	folder.isEdited = false
	return err
}
