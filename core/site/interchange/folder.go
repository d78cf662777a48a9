package interchange

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/content"
)

// File is one entry of a folder that is imported.
type File struct {
	// Name leads from the top of the folder, with slashes. A folder's ends in one; only an empty folder needs an entry.
	Name string
	Size int64
	// Measure, if set, is asked in place of Size, and only about a file that is read. It is for a size that takes looking up.
	Measure func() (int64, error)
	// Sum, if it is known, is any text that differs whenever the bytes do, such as their SHA-256 or their id in
	// Git. A file whose Sum is that of the last import is never opened.
	Sum string
	// Open is nil if only Sum is at hand. An import that needs the bytes then lists the file as Missing.
	Open func() (io.ReadCloser, error)
	// IsLink makes the bytes the target of a symbolic link.
	IsLink bool
	// IsExecutable is nil if the mode is not known for certain, which leaves a site's asset as it is.
	IsExecutable *bool
}

// folder is one directory of an upload. Its files and folders are sorted, so that the order of nodes
// does not depend on the program that listed them.
type folder struct {
	name    string
	path    string // as the user would look for it, ending in a slash
	parent  *folder
	folders []*folder
	files   []*file
	links   map[string]string // the targets of symbolic links
}

// relative names the folder from the top of the upload.
func (f *folder) relative() string {
	top := f
	for top.parent != nil {
		top = top.parent
	}
	return f.path[len(top.path):]
}

// file returns nil if there is none of that name. Like folder, it may be called on nil.
func (f *folder) file(name string) *file {
	if f == nil {
		return nil
	}
	if i, found := slices.BinarySearchFunc(f.files, name, func(f *file, name string) int { return strings.Compare(f.name, name) }); found {
		return f.files[i]
	}
	return nil
}

func (f *folder) folder(name string) *folder {
	if f == nil {
		return nil
	}
	if i, found := slices.BinarySearchFunc(f.folders, name, func(f *folder, name string) int { return strings.Compare(f.name, name) }); found {
		return f.folders[i]
	}
	return nil
}

// find returns the file at a relative path, or nil.
func (f *folder) find(relative string) *file {
	for name := range namesIn(path.Dir("/" + relative)) {
		f = f.folder(name)
	}
	return f.file(path.Base(relative))
}

// names returns those of files and folders together, in order.
func (f *folder) names() []string {
	names := make([]string, 0, len(f.files)+len(f.folders))
	for _, file := range f.files {
		names = append(names, file.name)
	}
	for _, sub := range f.folders {
		names = append(names, sub.name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// appendFiles adds all the files below f.
func (f *folder) appendFiles(files []*file) []*file {
	files = append(files, f.files...)
	for _, sub := range f.folders {
		files = sub.appendFiles(files)
	}
	return files
}

// listing builds the tree of a folder from its entries.
type listing struct {
	folders map[string]*folder // by their path from the top
	entries int
}

func listFolder(name string, files iter.Seq[File]) (*folder, error) {
	top := &folder{path: strings.TrimSuffix(name, "/") + "/"}
	l := listing{folders: map[string]*folder{"": top}}
	for entry := range files {
		if err := l.add(entry); err != nil {
			return nil, fault.Invalid.New("%s: the entry %.200q %v", name, entry.Name, err)
		}
		if l.entries > maxEntries {
			return nil, fault.Invalid.New("%s holds more than %d files and folders; split it up", name, maxEntries)
		}
	}
	return top, top.sort()
}

func (l *listing) add(entry File) error {
	written := strings.ReplaceAll(entry.Name, `\`, "/") // as some Windows tools write it
	names := slices.DeleteFunc(strings.Split(written, "/"), func(name string) bool { return name == "" || name == "." })
	switch {
	case len(names) == 0:
		return nil
	case strings.HasPrefix(written, "/") || slices.Contains(names, ".."):
		return errors.New("points outside the zip")
	case len(names) > 2*content.MaxDepth || len(written) > 4*content.MaxPathBytes: // room for escapes and for folders above jcr_root
		return fmt.Errorf("is nested deeper than %d levels or longer than %d bytes", content.MaxDepth, content.MaxPathBytes)
	case slices.ContainsFunc(names, isLitter):
		return nil
	case strings.HasSuffix(written, "/"):
		l.folder(names)
		return nil
	}
	parent := l.folder(names[:len(names)-1])
	added := &file{folder: parent, name: names[len(names)-1], size: entry.Size, measure: entry.Measure, sum: entry.Sum, source: entry.Open, isExecutable: entry.IsExecutable}
	l.entries++
	if !entry.IsLink {
		parent.files = append(parent.files, added)
		return nil
	}
	if parent.links == nil {
		parent.links = map[string]string{}
	}
	parent.links[added.name] = linkTarget(added)
	return nil
}

// folder returns the folder at the end of these names, and makes it if it is new.
func (l *listing) folder(names []string) *folder {
	key := strings.Join(names, "/")
	if known := l.folders[key]; known != nil {
		return known
	}
	parent, name := l.folder(names[:len(names)-1]), names[len(names)-1]
	made := &folder{name: name, path: parent.path + name + "/", parent: parent}
	parent.folders, l.folders[key] = append(parent.folders, made), made
	l.entries++
	return made
}

func (f *folder) sort() error {
	slices.SortFunc(f.files, func(a, b *file) int { return strings.Compare(a.name, b.name) })
	slices.SortFunc(f.folders, func(a, b *folder) int { return strings.Compare(a.name, b.name) })
	for i := 1; i < len(f.files); i++ {
		if f.files[i].name == f.files[i-1].name {
			return f.files[i].invalid(errors.New("it occurs twice"))
		}
	}
	for _, sub := range f.folders {
		if err := sub.sort(); err != nil {
			return err
		}
	}
	return nil
}

var litter = []string{
	".DS_Store", "__MACOSX", "Thumbs.db", "desktop.ini",
	".git", ".gitignore", ".gitattributes", ".gitkeep", ".svn", ".vlt", ".vltignore",
}

// isLitter reports whether an operating system or a version control tool made this file or folder.
func isLitter(name string) bool {
	return strings.HasPrefix(name, "._") ||
		slices.ContainsFunc(litter, func(known string) bool { return len(known) == len(name) && strings.EqualFold(known, name) })
}
