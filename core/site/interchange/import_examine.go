package interchange

import (
	"bytes"

	"github.com/wftui/wftui/core/site/content"
)

// status is what an import does to a document.
type status uint8

const (
	ignored status = iota // the part only holds a place, or is filtered out
	added
	changed
	unchanged
	keptAsset   // it is processed, and as it was in the last import
	leftDeleted // in the workspace, and the files say nothing new
)

// outcome is all that follows from one part.
type outcome struct {
	path, name string
	at         string // where the document is in the workspace, which differs from path after a move
	status     status
	top        string // the outermost node that it defines, if that is inside the document
	nodeType   string // "" unless it counts as a page or an asset
	nodes      int

	write         *Write
	order         []string
	overwrites    bool                    // edits that were made in the workspace
	keepsEdits    bool                    // though the files say otherwise
	goneFile      string                  // that stood at its path, of a site
	isNoPart      bool                    // the upload has nothing at its path after all
	revive        func() (outcome, error) // creates a document that stays away unless something is added below it
	isReplaced    bool                    // it stays away, and another document has its place
	isEmptyFolder bool
	isBarred      bool // the import cannot write where the document is or belongs

	kept        *content.Node // for Report.Workflows
	keepsBelow  bool          // what is below it is kept too
	texts       map[string]string
	warnings    warnings
	isOutside   bool // of the filter's roots
	absentBytes int  // binaries that the files only mention, and the document lacks too
	missing     []string
	problem     error
}

// examination works out the outcome of one part.
type examination struct {
	*importer
	outcome
	part     part
	keep     bool
	document *document // once it is read

	denied  error // the tree is not even looked at where the user may not write
	exists  bool
	record  Record
	last    origin
	deleted *Deleted // in the workspace, since the last import

	saysNothingNew bool // the files describe what they did in the last import
}

func (e *examination) decide() (err error) {
	if e.part.kind == badPart {
		_, err = e.part.read()
		return err
	}
	if e.denied = e.MayWrite(e.path); e.denied == nil {
		e.look()
	}
	if e.part.kind != nodePart && e.denied != nil && (e.part.kind != folderPart || e.Format == MarkdownSite) {
		return e.denied
	}
	if stays, err := e.staysAway(); stays || err != nil {
		return err
	}
	if same, err := e.isAsLastTime(); same || err != nil {
		return err
	}
	if e.part.kind == filePart {
		return e.decideFile()
	}
	if e.document, err = e.part.read(); err != nil {
		return err
	}
	e.warnings = e.document.warnings
	switch e.part.kind {
	case pagePart:
		return e.decidePage()
	case folderPart:
		return e.decideFolder()
	default:
		return e.decideNode()
	}
}

func (e *examination) look() {
	e.record, e.exists = e.tree.Record(e.path)
	e.last = originOf(e.record)
	if e.whereabouts != nil && !e.last.isOf(e.path) {
		e.lookElsewhere()
	}
}

// isAsLastTime passes over a part whose files are those of the last import, without parsing them.
func (e *examination) isAsLastTime() (bool, error) {
	isAsset := e.record.Type == content.AssetType
	switch {
	case e.last.Format != e.Format || e.last.Path != hashOfNames(e.path) || e.part.mustRead || e.isWanted(e.record.Type):
		return false, nil
	case (e.Overwrite || e.Format.isSnapshot()) && e.isEdited(), isAsset && e.ReplaceAssets:
		return false, nil
	}
	files, err := e.part.fingerprint()
	if err != nil || files != e.last.Files {
		return false, err
	}
	e.status, e.nodes, e.nodeType = unchanged, int(e.last.Nodes), e.record.Type
	e.keepsEdits = e.differsFromFiles()
	if e.last.IsFolder {
		e.nodeType = ""
	}
	if isAsset && e.part.kind == nodePart && isProcessed(e.tree.Node(e.at)) {
		e.status = keptAsset
	}
	return true, nil
}

// differsFromFiles reports whether Overwrite would change a page or a site's file whose files are as last time.
func (e *examination) differsFromFiles() bool {
	switch {
	case e.part.kind == filePart: // processing edits every asset, so only its bytes count
		return e.isEdited() && !holds(e.tree.Node(e.path), e.part.files[0].sum)
	case e.part.kind == folderPart, e.record.Type == content.AssetType:
		return false
	default:
		return e.isEdited()
	}
}

// isEdited reports whether the document is not as the files of an import have described it.
func (e *examination) isEdited() bool { return len(e.last.base) > 0 || e.tree.IsEdited(e.at) }

// count notes the size of what the files describe.
func (e *examination) count(root *content.Node) {
	e.nodeType, e.nodes = root.Type, countDefined(root)
}

func countDefined(node *content.Node) (count int) {
	if node.Type != "" {
		count++
	}
	for _, child := range node.Children {
		count += countDefined(child)
	}
	return count
}

// save writes root, which is nil if the document stays as it is, with its new origin. base is nil
// unless the files say something else than the document will.
func (e *examination) save(root, base *content.Node) (err error) {
	next := origin{originHeader: originHeader{Format: e.Format, IsFolder: e.part.kind == folderPart, Path: hashOfNames(e.path), Nodes: uint32(e.nodes)}}
	if e.document != nil {
		next.Order = hashOfNames(e.document.order...)
	}
	if !e.part.mustRead && (e.document == nil || len(e.document.inline) == 0) {
		if next.Files, err = e.part.fingerprint(); err != nil {
			return err
		}
	}
	if base != nil {
		if next.base, err = base.MarshalMsg(nil); err != nil {
			return err
		}
	}
	isAsRecorded := func() bool {
		return next.originHeader == e.last.originHeader && (e.saysNothingNew || bytes.Equal(next.base, e.last.base) && !e.tree.IsEdited(e.at))
	}
	if root != nil || !isAsRecorded() {
		e.write = &Write{Path: e.at, Root: root, Source: next.encode()}
	}
	return nil
}
