package interchange

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"mime"
	"net/http"
	"path"
	"strings"

	"github.com/wftui/wftui/core/site/content"
)

// The names that have a meaning in a FileVault package.
const (
	rootFolder    = "jcr_root"
	nodeFile      = ".content.xml" // defines the node of its folder
	docViewSuffix = ".xml"         // X.xml defines the node X, if its root element is jcr:root
	sidecarSuffix = ".dir"         // the folder X.dir holds the properties and children of the file X
	binarySuffix  = ".binary"      // X.binary holds the property X of its folder's node
)

// vaultReader turns the folders and files of a package into drafts.
type vaultReader struct {
	limits   budget
	warnings warnings
	binaries []pendingBinary
	texts    map[string]string
}

// pendingBinary is a property whose bytes are still in the zip.
type pendingBinary struct {
	file       source
	owner      *draft
	property   string
	isFileData bool // its owner needs a media type too
}

// readVault reads top as the node at path.
func readVault(top *folder, path string, blobs Blobs) (*Package, error) {
	r, root := &vaultReader{}, newRootDraft(path)
	if err := r.readFolder(top, root); err != nil {
		return nil, err
	}
	if filter, ok := top.parent.find("META-INF", "vault", "filter.xml"); ok {
		if err := r.applyFilter(filter, root); err != nil {
			return nil, err
		}
	}
	for _, binary := range r.binaries {
		if err := binary.store(blobs); err != nil {
			return nil, err
		}
	}
	return r.finish(root), nil
}

func (r *vaultReader) finish(root *draft) *Package {
	if root.Type == "rep:root" { // describes the repository that the package came from
		root.Type, root.Props = "", nil
	}
	return &Package{Path: root.path, Root: root.node(), Warnings: r.warnings.list(), Texts: r.texts}
}

func (r *vaultReader) readFolder(f *folder, into *draft) error {
	into.isFolder = true
	if file, ok := f.files[nodeFile]; ok { // first, because it records the order of the others
		if err := r.readDocView(file, into); err != nil {
			return err
		}
	}
	for _, name := range f.entries() {
		if file, ok := f.files[name]; ok && name != nodeFile {
			if err := r.readEntry(name, file, f.folders[name+sidecarSuffix], into); err != nil {
				return err
			}
		}
		base, isSidecar := strings.CutSuffix(name, sidecarSuffix)
		_, hasFile := f.files[base]
		if sub := f.folders[name]; sub != nil && (!isSidecar || !hasFile) {
			child, err := into.child(nodeNameOfFile(base), &r.limits)
			if err != nil {
				return source{name: sub.name}.invalid(err)
			}
			if err := r.readFolder(sub, child); err != nil {
				return err
			}
		}
	}
	return nil
}

// readEntry reads one file of parent's folder. A file with a sidecar is data, whatever its name.
func (r *vaultReader) readEntry(name string, file source, sidecar *folder, parent *draft) error {
	if property, ok := strings.CutSuffix(name, binarySuffix); ok && sidecar == nil {
		property = nodeNameOfFile(property)
		if err := content.CheckName(property); err != nil {
			return file.invalid(err)
		}
		parent.defaultTo(content.UnstructuredType)
		r.binaries = append(r.binaries, pendingBinary{file: file, owner: parent, property: property})
		return nil
	}
	isDocView, err := isDocViewFile(name, file)
	if err != nil {
		return err
	}
	if isDocView = isDocView && sidecar == nil; isDocView {
		name = strings.TrimSuffix(name, docViewSuffix)
	}
	child, err := parent.child(nodeNameOfFile(name), &r.limits)
	switch {
	case err != nil:
		return file.invalid(err)
	case isDocView:
		return r.readDocView(file, child)
	default:
		return r.readFile(file, sidecar, child)
	}
}

func (r *vaultReader) readFile(file source, sidecar *folder, into *draft) error {
	if sidecar != nil {
		if err := r.readFolder(sidecar, into); err != nil {
			return err
		}
	}
	if path.Ext(into.Name) == ".zip" && (content.Within(into.path, "/etc/packages") || strings.Contains(into.path, "/install/")) {
		r.warnings.add("%s looks like a package of its own; it is kept as a file, so import it separately", file.name)
	}
	into.defaultTo(content.FileType)
	owner := into
	if into.Type != content.ResourceType && into.Type != "oak:Resource" {
		var err error
		if owner, err = into.child(content.ContentName, &r.limits); err != nil {
			return file.invalid(err)
		}
		owner.defaultTo(content.ResourceType)
	}
	r.binaries = append(r.binaries, pendingBinary{file: file, owner: owner, property: content.DataProp, isFileData: true})
	return r.keepText(file, into.path)
}

func (b pendingBinary) store(blobs Blobs) error {
	file, err := b.file.open()
	if err != nil {
		return b.file.invalid(err)
	}
	defer file.Close()
	bytes := bufio.NewReader(blamingReader{file, b.file})
	if _, stated := b.owner.Props[content.MimeTypeProp]; b.isFileData && !stated {
		head, err := bytes.Peek(512)
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		mediaType, _, _ := strings.Cut(cmp.Or(mime.TypeByExtension(path.Ext(b.file.name)), http.DetectContentType(head)), ";")
		b.owner.set(content.MimeTypeProp, content.String(mediaType))
	}
	stored, err := blobs.Store(bytes)
	b.owner.set(b.property, content.Blob(stored))
	return err
}

// blamingReader names the file in read errors, to tell a damaged zip from a failing blob store.
type blamingReader struct {
	reader io.Reader
	file   source
}

func (r blamingReader) Read(p []byte) (int, error) {
	n, err := r.reader.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = r.file.invalid(err)
	}
	return n, err
}
