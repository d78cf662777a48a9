package interchange

import (
	"context"
	"errors"
	"iter"
	"slices"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/content"
)

// Tree is the content that an upload is imported into, as it is before the import. It is read from
// several goroutines, and takes the paths of documents.
type Tree interface {
	Record(path string) (record Record, exists bool)
	// Below visits the documents under a path.
	Below(path string) iter.Seq2[string, Record]
	Node(path string) *content.Node
	// Imported returns a document as the last Write with a Source left it, or nil.
	Imported(path string) *content.Node
	// IsEdited reports whether a document differs from that, or there is none.
	IsEdited(path string) bool
	// Deleted lists the imported documents that have been removed, in the order of their removal.
	Deleted() []Deleted
}

// Deleted is what is known of a document that has been removed.
type Deleted struct {
	Record
	Place    string               // where it was; "" if that is taken, or its surroundings have gone too
	IsPruned bool                 // an import has removed it
	Imported func() *content.Node // as in Tree
}

// Record is what is known of a document without reading it.
type Record struct {
	Type   string
	Source []byte // of the last Write that had one
}

// Target takes what an import changes, from one goroutine, parents first. After an error, or a
// Report with Missing files, it holds a part of the import and must be given up.
type Target interface {
	Put(Write) error
	// Remove deletes a document with all that is below it.
	Remove(path string) error
	// Reorder puts those of a document's children that are named in this order. It follows their Put.
	Reorder(path string, names []string) error
}

// Write replaces or adds a document, and leaves its other children and its position alone. Missing ancestors become folders.
type Write struct {
	Path           string
	Root           *content.Node // with its jcr:content, or nil to change only Source
	Source         []byte        // nil keeps the document's
	Author         string        // whom the files name as its last editor
	CoAuthors      []string      // who else has changed them since the last import
	File           string        // that it comes from, in a site or a folder of files
	HasNewOriginal bool          // it is an asset whose bytes are replaced
	Renewed        []string      // the nodes inside it that launchers hear of as created, though they existed
}

// Settings say how an upload is imported.
type Settings struct {
	Prune         bool // remove what earlier imports made, and the upload no longer has
	Overwrite     bool // replace edits even where the files have not changed
	ReplaceAssets bool // the same, only for a package's assets, and also what processing has made
	// Moves lists the moves that may have carried the package's documents, in any order. Without them, a package cannot
	// tell that a moved document which it lacks was its own.
	Moves []Move
	// MayWrite refuses a path that the import may not change. It is called from several goroutines.
	MayWrite func(path string) error
	// Progress, if set, is told how many documents are done.
	Progress func(done int)
}

// Roots returns the nodes below which the import writes. Above them, it only creates what is absent.
func (u *Upload) Roots() []string {
	if u.filter != nil {
		return outermost(u.filter.roots())
	}
	return []string{u.scope}
}

// outermost drops the paths that are below another.
func outermost(paths []string) (kept []string) {
	slices.Sort(paths)
	for _, path := range paths {
		if !slices.ContainsFunc(kept, func(root string) bool { return content.Within(path, root) }) {
			kept = append(kept, path)
		}
	}
	return kept
}

// part is one document of an upload, before it is read.
type part struct {
	path    string
	kind    partKind
	name    string  // of its file, from the top of the site or folder
	files   []*file // all that describe it
	context string  // what else decides how they are read
	// mustRead says that its files do not tell all, so that their fingerprint proves nothing.
	mustRead bool
	read     func() (*document, error)
	// below lists the parts that follow from it, given the document if that was read. It may be nil.
	below func(*document) []part
	// isBranch says that below may list many.
	isBranch bool
}

type partKind uint8

const (
	nodePart   partKind = iota // of a package or of JSON
	pagePart                   // a Markdown file
	folderPart                 // of a Markdown site, without a page of its own
	filePart                   // becomes an asset
	badPart                    // whose read only fails
)

// document is a part that has been read.
type document struct {
	// root has no child but jcr:content. A node without a type only holds a place. It is nil if the part has
	// turned out to be no document.
	root       *content.Node
	order      []string                 // of its children, as far as its files give one
	inline     map[string]*content.Node // the other children that its files define
	texts      map[string]string        // see Package
	warnings   warnings
	isComplete bool  // it is known to have no placeholder and no absent binary
	isUntyped  bool  // the type of root is only a default
	unreadable error // why a Markdown file cannot be read as a page with properties
}

// importer is one run of Import. Workers only read it; what they find goes to the ledger as outcomes.
type importer struct {
	*Upload
	Settings
	tree        Tree
	keepsAll    bool         // Report.Workflows gets every document
	whereabouts *whereabouts // nil unless the upload is a package from AEM
}

// Import brings the upload into a tree. It names all bad files in one error.
func (u *Upload) Import(ctx context.Context, tree Tree, target Target, settings Settings) (*Report, error) {
	return (&importer{Upload: u, Settings: settings, tree: tree}).run(ctx, target)
}

func (m *importer) run(ctx context.Context, target Target) (*Report, error) {
	if err := m.checkTarget(); err != nil {
		return nil, err
	}
	if m.Format == FileVault {
		m.whereabouts = newWhereabouts(m)
	}
	l := newLedger(m, target)
	err := inOrder(ctx, func(q *queue[[]outcome]) error { return m.walk(q, m.first(m.tree), false) }, l.enter)
	if err != nil {
		return nil, err
	}
	return l.close()
}

// walk reads branches itself, since a branch may order and define its children, and queues the leaves.
func (m *importer) walk(q *queue[[]outcome], p part, keep bool) error {
	var bytes int64
	for _, f := range p.files {
		bytes += f.size
	}
	if p.kind == filePart {
		bytes = 0 // they are streamed
	}
	if !p.isBranch {
		return q.add(bytes, func() ([]outcome, error) { return m.examineAll(nil, p, keep) })
	}
	result, below, err := m.examine(p, keep)
	if err == nil {
		err = q.add(bytes, func() ([]outcome, error) { return []outcome{result}, nil })
	}
	for i := 0; err == nil && i < len(below); i++ {
		err = m.walk(q, below[i], result.keepsBelow)
	}
	return err
}

func (m *importer) examineAll(outcomes []outcome, p part, keep bool) ([]outcome, error) {
	result, below, err := m.examine(p, keep)
	outcomes = append(outcomes, result)
	for i := 0; err == nil && i < len(below); i++ {
		outcomes, err = m.examineAll(outcomes, below[i], result.keepsBelow)
	}
	return outcomes, err
}

// examine decides what becomes of one part. A bad or missing file is an outcome, so that the rest is examined too.
func (m *importer) examine(p part, keep bool) (result outcome, below []part, err error) {
	e := examination{importer: m, part: p, keep: keep || m.keepsAll, outcome: outcome{path: p.path, at: p.path, name: p.name}}
	switch err := e.decide(); {
	case errors.Is(err, errOmitted):
		for _, f := range p.files {
			e.missing = append(e.missing, f.relative())
		}
	case fault.CodeOf(err) == fault.Invalid:
		e.problem = err
	case err != nil:
		return outcome{}, nil, err
	}
	if p.below != nil {
		below = p.below(e.document)
	}
	return e.outcome, below, nil
}
