package interchange

import (
	"context"
	"io"
	"iter"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/site/content"
)

// MaxScriptBytes bounds a script or a JSON model.
const MaxScriptBytes = 1 << 20

// Package is an upload, or a part of one, as one tree in memory. The tree belongs at Path.
type Package struct {
	Path     string
	Root     *content.Node
	Warnings []string
	// Texts are the scripts and JSON models among the files, by the path of their node.
	Texts map[string]string
}

// Read is Open for a small upload, which it returns as it would be imported into an empty tree.
func Read(source io.ReaderAt, size int64, o Options) (*Package, error) {
	upload, err := Open(source, size, o)
	if err != nil {
		return nil, err
	}
	return upload.readAll()
}

// ReadNode reads the text of one FileVault XML or Sling JSON file, wherever it may belong.
func ReadNode(name, written string) (*content.Node, error) {
	source, o := strings.NewReader(written), Options{Name: name, To: "/node"}
	f := &file{name: name, size: source.Size(), source: func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(written)), nil }}
	upload, err := openLoneDocView(f, o)
	if strings.HasPrefix(strings.TrimLeft(written, "\ufeff \t\r\n"), "{") {
		upload, err = openSlingJSON(source, f, o)
	}
	if err != nil {
		return nil, err
	}
	p, err := upload.readAll()
	if err != nil {
		return nil, err
	}
	return p.Root, nil
}

func (u *Upload) readAll() (*Package, error) {
	m := importer{Upload: u, Settings: Settings{MayWrite: func(string) error { return nil }}, tree: nowhere{}, keepsAll: true}
	report, err := m.run(context.Background(), nowhere{})
	if err != nil {
		return nil, err
	}
	report.Workflows.Warnings = report.Warnings
	return report.Workflows, nil
}

// nowhere is an empty Tree, and a Target that keeps nothing.
type nowhere struct{}

func (nowhere) Record(string) (Record, bool)           { return Record{}, false }
func (nowhere) Below(string) iter.Seq2[string, Record] { return func(func(string, Record) bool) {} }
func (nowhere) Node(string) *content.Node              { return nil }
func (nowhere) Imported(string) *content.Node          { return nil }
func (nowhere) Deleted() []Deleted                     { return nil }
func (nowhere) IsEdited(string) bool                   { return false }
func (nowhere) Put(Write) error                        { return nil }
func (nowhere) Remove(string) error                    { return nil }
func (nowhere) Reorder(string, []string) error         { return nil }

// configurationRoots hold the dialogs and scripts that models use.
var configurationRoots = []string{"/apps", "/libs", "/etc", "/conf", "/var"}

// isWanted reports whether a document of this type goes into Report.Workflows, and so is read in every import.
func (e *examination) isWanted(nodeType string) bool {
	switch {
	case e.keep || e.part.kind != nodePart:
		return e.keep
	case nodeType == content.FileType:
		return isScript(e.path)
	}
	return strings.HasPrefix(nodeType, "cq:Workflow") || strings.Contains(e.path, "/workflow/") ||
		slices.ContainsFunc(configurationRoots, func(root string) bool { return content.Within(e.path, root) })
}

// isScript reports whether converting a model may need the text of the file at a path.
func isScript(nodePath string) bool {
	extension := path.Ext(nodePath)
	return extension == ".ecma" || (extension == ".js" || extension == ".json") && strings.Contains(nodePath, "/workflow/")
}

// packageBuilder joins documents, parents first, into a Package.
type packageBuilder struct {
	*Package
	nodes map[string]*content.Node
}

func newPackageBuilder(path string) *packageBuilder {
	root := &content.Node{Name: rootName(path)}
	return &packageBuilder{&Package{Path: path, Root: root, Texts: map[string]string{}}, map[string]*content.Node{path: root}}
}

// add does nothing for a nil document.
func (b *packageBuilder) add(path string, document *content.Node, texts map[string]string) {
	if document == nil {
		return
	}
	maps.Copy(b.Texts, texts)
	if !content.Within(path, b.Path) { // the upload is inside this document
		path, document = b.Path, document.Find(strings.TrimPrefix(b.Path, content.Below(path)))
	}
	node := b.node(path)
	node.Type, node.Props, node.Children = document.Type, document.Props, slices.Clone(document.Children)
}

// node makes placeholders up to a path.
func (b *packageBuilder) node(path string) *content.Node {
	if b.nodes[path] == nil {
		parent := b.node(content.Parent(path))
		b.nodes[path] = &content.Node{Name: content.Name(path)}
		parent.Children = append(parent.Children, b.nodes[path])
	}
	return b.nodes[path]
}

// reorder sorts the named children of a document, and leaves the others after them.
func (b *packageBuilder) reorder(path string, names []string) {
	node := b.nodes[path]
	if node == nil {
		return
	}
	position := map[string]int{}
	for i, name := range names {
		position[name] = i - len(names)
	}
	slices.SortStableFunc(node.Children, func(a, b *content.Node) int { return position[a.Name] - position[b.Name] })
}
