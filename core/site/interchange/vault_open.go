package interchange

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/site/content"
)

// The names that have a meaning in a FileVault package.
const (
	rootFolder     = "jcr_root"
	propertiesFile = "META-INF/vault/properties.xml"
	filterFile     = "META-INF/vault/filter.xml"
	nodeFile       = ".content.xml" // defines the node of its folder
	docViewSuffix  = ".xml"         // X.xml defines the node X, if its root element is jcr:root
	sidecarSuffix  = ".dir"         // the folder X.dir holds the properties and children of the file X
	binarySuffix   = ".binary"      // X.binary holds the property X of its folder's node
)

// openVault takes top as the node at path.
func openVault(top *folder, path string, blobs Blobs) (*Upload, error) {
	upload := &Upload{Format: FileVault, Path: path, IsWhole: true, scope: scopeOf(top, path)}
	if properties := top.parent.find(propertiesFile); properties != nil {
		if head, _ := properties.head(); bytes.Contains(head, []byte(ownGroup)) { // the file is optional, so it may be broken too
			upload.Format = OwnPackage
		}
	}
	v := &vault{blobs: blobs}
	if file := top.parent.find(filterFile); file != nil {
		var err error
		if upload.filter, err = readFilter(file, path); err != nil {
			return nil, err
		}
		if upload.filter != nil {
			v.filterSum = file.sum
		}
	}
	upload.first = func(Tree) part { return v.part(path, []vaultEntry{{folder: top}}, nil) }
	return upload, nil
}

// openLoneDocView takes one XML file from a package.
func openLoneDocView(xml *file, o Options) (*Upload, error) {
	path := cmp.Or(o.To, impliedPath(strings.TrimSuffix(strings.TrimSuffix(o.Name, nodeFile), docViewSuffix)))
	if path == "" {
		return nil, needsTarget(o.Name, "is not inside a "+rootFolder+" folder")
	}
	first := func(Tree) part { return new(vault).part(path, []vaultEntry{{file: xml, isDocView: true}}, nil) }
	return &Upload{Format: FileVault, Path: path, scope: path, first: first}, nil
}

// scopeOf passes through the folders that only lead to a package's content.
func scopeOf(f *folder, path string) string {
	for len(f.files) == 0 && len(f.folders) == 1 && (isShared(path) || len(f.folders[0].files) == 0) {
		f = f.folders[0]
		below, err := childPath(path, nodeNameOfFile(strings.TrimSuffix(f.name, sidecarSuffix)))
		if err != nil { // which the import reports
			break
		}
		path = below
	}
	return path
}

// contentRoots returns the outermost folders named jcr_root.
func (f *folder) contentRoots() (roots []*folder) {
	for _, sub := range f.folders {
		if sub.name == rootFolder {
			roots = append(roots, sub)
		} else {
			roots = append(roots, sub.contentRoots()...)
		}
	}
	return roots
}

func (f *folder) holdsDocView() bool {
	return f.file(nodeFile) != nil || slices.ContainsFunc(f.folders, (*folder).holdsDocView) ||
		slices.ContainsFunc(f.files, func(f *file) bool {
			is, _ := isDocViewFile(f) // an unreadable file proves nothing
			return is
		})
}

// impliedPath returns the node that a path on disk stands for, or "" unless it leads through a jcr_root.
func impliedPath(diskPath string) string {
	names := strings.Split(strings.TrimSuffix(diskPath, "/"), "/")
	i := slices.Index(names, rootFolder)
	if i < 0 {
		return ""
	}
	path := "/"
	for _, name := range names[i+1:] {
		path = content.Join(path, nodeNameOfFile(strings.TrimSuffix(name, sidecarSuffix)))
	}
	path, _ = content.CleanPath(path) // a bad path implies nothing
	return path
}
