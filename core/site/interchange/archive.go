package interchange

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/content"
)

// folder is one directory of a zip.
type folder struct {
	name    string // as the user would look for it, ending in a slash
	parent  *folder
	folders map[string]*folder
	files   map[string]source
	links   map[string]string // the targets of symbolic links
}

func newFolder(name string, parent *folder) *folder {
	return &folder{name: name, parent: parent, folders: map[string]*folder{}, files: map[string]source{}, links: map[string]string{}}
}

// entries returns the names of files and folders together. They are sorted, so that the order of
// nodes does not depend on the program that made the zip.
func (f *folder) entries() []string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(f.folders)), maps.Keys(f.files))
	slices.Sort(names)
	return slices.Compact(names)
}

// find returns the file at the end of a path of names.
func (f *folder) find(names ...string) (source, bool) {
	if f == nil {
		return source{}, false
	}
	if len(names) > 1 {
		return f.folders[names[0]].find(names[1:]...)
	}
	file, ok := f.files[names[0]]
	return file, ok
}

// listArchive checks a zip's directory against the limits, and returns it as a tree.
func listArchive(file io.ReaderAt, size int64, name string, skipped *warnings) (*folder, error) {
	archive, err := zip.NewReader(file, size)
	if err != nil {
		return nil, fault.Invalid.New("%s is damaged or cut short: %v", name, err)
	}
	top := newFolder(strings.TrimSuffix(name, "/")+"/", nil)
	// Declared sizes can be trusted: archive/zip fails an entry that yields more.
	room := max(freeExpansionBytes, maxExpansion*uint64(size))
	entries, tooLarge := 0, fault.Invalid.New("%s unpacks to more than %d times its size", name, maxExpansion)
	for _, entry := range archive.File {
		if entry.UncompressedSize64 > room {
			return nil, tooLarge
		}
		room -= entry.UncompressedSize64
		added, err := top.add(entry)
		if err != nil {
			return nil, fault.Invalid.New("%s: the entry %.200q %v", name, entry.Name, err)
		}
		if entries += added; entries > maxEntries {
			return nil, fault.Invalid.New("%s holds more than %d files and folders; split it up", name, maxEntries)
		}
	}
	if top.followLinks(skipped) > room {
		return nil, tooLarge
	}
	return top, nil
}

// add places an entry below f, and returns how many files and folders that made.
func (f *folder) add(entry *zip.File) (added int, err error) {
	path := strings.ReplaceAll(entry.Name, `\`, "/") // as some Windows tools write it
	names := slices.DeleteFunc(strings.Split(path, "/"), func(name string) bool { return name == "" || name == "." })
	switch {
	case len(names) == 0 || slices.ContainsFunc(names, isLitter):
		return 0, nil
	case strings.HasPrefix(path, "/") || slices.Contains(names, ".."):
		return 0, errors.New("points outside the zip")
	case len(names) > 2*content.MaxDepth || len(path) > 4*content.MaxPathBytes: // room for escapes and for folders above jcr_root
		return 0, fmt.Errorf("is nested deeper than %d levels or longer than %d bytes", content.MaxDepth, content.MaxPathBytes)
	case entry.Flags&encryptedFlag != 0:
		return 0, errors.New("is encrypted; zip it without a password")
	}
	for i, name := range names {
		if i == len(names)-1 && !strings.HasSuffix(path, "/") {
			_, isFile := f.files[name]
			if _, isLink := f.links[name]; isFile || isLink {
				return 0, errors.New("occurs twice")
			}
			if file := (source{name: f.name + name, size: entry.UncompressedSize64, open: entry.Open}); entry.Mode()&fs.ModeSymlink != 0 {
				f.links[name] = linkTarget(file)
			} else {
				f.files[name] = file
			}
			return added + 1, nil
		}
		if f.folders[name] == nil {
			f.folders[name] = newFolder(f.name+name+"/", f)
			added++
		}
		f = f.folders[name]
	}
	return added, nil
}

const encryptedFlag = 0x1

var litter = []string{
	".DS_Store", "__MACOSX", "Thumbs.db", "desktop.ini",
	".git", ".gitignore", ".gitattributes", ".gitkeep", ".svn", ".vlt", ".vltignore",
}

// isLitter reports whether an operating system or a version control tool made this file or folder.
func isLitter(name string) bool {
	return strings.HasPrefix(name, "._") || slices.ContainsFunc(litter, func(known string) bool { return strings.EqualFold(known, name) })
}
