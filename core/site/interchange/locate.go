package interchange

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/content"
)

func readArchive(file io.ReaderAt, upload source, o Options) (*Package, error) {
	var skipped warnings
	top, err := listArchive(file, int64(upload.size), o.Name, &skipped)
	if err != nil {
		return nil, err
	}
	read, err := readListed(top, upload, o)
	if err == nil {
		read.Warnings = append(skipped.list(), read.Warnings...)
	}
	return read, err
}

// readListed finds the FileVault content in a zip, and reads it.
func readListed(top *folder, upload source, o Options) (*Package, error) {
	switch roots := top.contentRoots(); {
	case len(roots) == 1:
		return readVault(roots[0], cmp.Or(o.To, "/"), o.Blobs)
	case len(roots) > 1:
		return nil, fault.Invalid.New("%s holds %d packages, such as %s and %s; import them one at a time", o.Name, len(roots), roots[0].name, roots[1].name)
	}
	var implied string
	if strings.HasSuffix(o.Name, "/") {
		implied = impliedPath(o.Name)
	}
	path := cmp.Or(o.To, implied)
	switch {
	case implied == "" && !top.holdsDocView():
		return readPlainArchive(top, upload, o)
	case path == "":
		return nil, needsTarget(o.Name, "has no "+rootFolder+" folder")
	}
	return readVault(top, path, o.Blobs)
}

// readPlainArchive reads a zip that holds no FileVault content.
func readPlainArchive(top *folder, upload source, o Options) (*Package, error) {
	switch _, isOfficeFile := top.files["[Content_Types].xml"]; {
	case !isOfficeFile && !content.Within(o.To, content.AssetRoot) && top.holdsMarkdown():
		return readSite(top, o)
	case o.To == "":
		return nil, needsAssetFolder(o.Name)
	case isOfficeFile && !strings.HasSuffix(o.Name, "/"):
		return readLoneAsset(upload, o)
	default:
		return readAssetFolder(top, o)
	}
}

// contentRoots returns the outermost folders named jcr_root.
func (f *folder) contentRoots() (roots []*folder) {
	for _, name := range f.entries() {
		switch sub := f.folders[name]; {
		case sub == nil:
		case name == rootFolder:
			roots = append(roots, sub)
		default:
			roots = append(roots, sub.contentRoots()...)
		}
	}
	return roots
}

func (f *folder) holdsDocView() bool {
	for name, file := range f.files {
		if is, _ := isDocViewFile(name, file); is || name == nodeFile { // an unreadable file proves nothing
			return true
		}
	}
	for _, sub := range f.folders {
		if sub.holdsDocView() {
			return true
		}
	}
	return false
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

// readLoneDocView reads one XML file taken from a package.
func readLoneDocView(file source, o Options) (*Package, error) {
	path := cmp.Or(o.To, impliedPath(strings.TrimSuffix(strings.TrimSuffix(o.Name, nodeFile), docViewSuffix)))
	if path == "" {
		return nil, needsTarget(o.Name, "is not inside a "+rootFolder+" folder")
	}
	r, root := &vaultReader{}, newRootDraft(path)
	if err := r.readDocView(file, root); err != nil {
		return nil, err
	}
	return r.finish(root), nil
}
