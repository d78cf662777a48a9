package interchange

import (
	"cmp"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/content"
)

// decideNode settles a document of a package or of JSON.
func (e *examination) decideNode() error {
	incoming := e.document.root
	e.top = topOf(e.path, incoming)
	if !e.filter.reaches(e.path, incoming) {
		return e.decideUnfiltered(incoming)
	}
	if incoming.Type == "" && len(incoming.Children) == 0 {
		return e.decidePlaceholder()
	}
	if e.denied != nil {
		if err := e.MayWrite(e.top); err != nil {
			return err
		}
		if e.look(); e.isBarred {
			return nil
		}
	}
	e.count(incoming)
	if e.isWanted(incoming.Type) {
		e.kept, e.texts = new(filler).fill(nil, incoming, content.FolderType), e.document.texts
		e.keepsBelow = e.keep || strings.HasPrefix(incoming.Type, "cq:Workflow")
	}
	if e.deleted != nil && e.isAsWhenDeleted(incoming) {
		e.leaveDeleted()
		return nil
	}
	var present, base *content.Node
	if e.exists {
		present = e.tree.Node(e.at)
		if err := e.checkType(present, incoming); err != nil {
			return err
		}
	}
	isAsset := incoming.Type == content.AssetType || e.record.Type == content.AssetType
	if e.Format == FileVault && e.last.Format == FileVault && !e.Overwrite && (!isAsset || !e.ReplaceAssets) {
		base = e.last.baseOf(func() *content.Node { return e.tree.Imported(e.at) })
	}
	if isAsset {
		incoming = e.completedAsset(present, base, incoming)
	}
	if e.status == keptAsset {
		return nil
	}
	return e.reconcile(present, base, incoming)
}

// reconcile merges what has changed in the files since base into present. Without a base, the files replace it.
func (e *examination) reconcile(present, base, incoming *content.Node) error {
	if !e.document.isComplete {
		gaps := filler{isJSON: e.Format == SlingJSON}
		incoming = gaps.fill(cmp.Or(base, present), incoming, content.FolderType)
		e.absentBytes = gaps.absentBytes
	}
	theirs := e.filter.install(e.path, cmp.Or(base, present), incoming)
	result := theirs
	switch {
	case base != nil && isSameContent(base, theirs):
		result, e.saysNothingNew = present, true
	case base != nil:
		var m merger
		result = e.filter.install(e.path, present, m.merge(base, present, theirs))
		e.overwrites = m.conflicts && losesSomething(present, result)
	case present != nil:
		e.overwrites = losesSomething(present, result) && e.isEdited()
	}
	if e.record.Type == content.AssetType && base != nil {
		result = withRenditionsOfNewOriginal(present, result, theirs)
	}
	var differingBase *content.Node
	if result != theirs && !isSameContent(result, theirs) {
		differingBase, e.keepsEdits = theirs, e.record.Type != content.AssetType
	}
	switch {
	case present == nil:
		e.status = added
	case isIdentical(present, result):
		e.status, result = unchanged, nil
	default:
		e.status = changed
	}
	e.decideOrder()
	if err := e.save(result, differingBase); err != nil || e.write == nil {
		return err
	}
	if e.Format.isSnapshot() && e.last.Format == FileVault { // to the next package, this is an edit like any other
		e.write.Source = nil
	}
	if result != nil {
		e.write.Author, e.write.Renewed = authorOf(incoming), renewedParts(present, result, base != nil)
		e.write.HasNewOriginal = hasNewOriginal(present, result)
	}
	return nil
}

// decideOrder has the children reordered if the files give them another order than last time.
func (e *examination) decideOrder() {
	order := e.document.order
	if len(order) < 2 || e.filter.keepsExisting(e.path) {
		return
	}
	isNewOrder := hashOfNames(order...) != e.last.Order || e.Overwrite || e.Format.isSnapshot()
	if e.exists && isNewOrder || !e.exists && slices.Index(order, content.ContentName) > 0 {
		e.order = order
	}
}

// decidePlaceholder settles a folder that the files do not describe. What goes below it makes it exist.
func (e *examination) decidePlaceholder() error {
	switch {
	case e.part.isBranch || len(e.document.inline) > 0 || e.path == "/":
		if e.denied == nil {
			e.decideOrder()
		}
	case e.denied != nil:
		return e.denied
	case !e.exists:
		e.isEmptyFolder = true
		e.status, e.write = added, &Write{Path: e.at, Root: &content.Node{Name: e.document.root.Name, Type: content.FolderType}}
		if e.keep {
			e.kept = e.write.Root
		}
	}
	return nil
}

// decideUnfiltered settles a document that the filter does not include. As in AEM, one above a root of the
// filter is created if it is absent, and any other is left out.
func (e *examination) decideUnfiltered(incoming *content.Node) error {
	switch {
	case incoming.Type == "":
	case !e.filter.isAboveRoot(e.path):
		e.isOutside = e.filter.setOf(e.path) == nil
	case e.denied != nil || e.exists || e.path == "/":
	case e.mayHaveLeft():
		e.leaveDeleted()
		e.status = ignored
	default:
		root := new(filler).fill(nil, incoming, content.FolderType)
		if !isDefined(incoming.Child(content.ContentName)) { // a package carries its ancestors stripped of their content
			root.Children = nil
		}
		e.write = &Write{Path: e.at, Root: root}
	}
	return nil
}

// topOf returns the outermost node of a document that does more than hold a place.
func topOf(path string, root *content.Node) string {
	for root.Type == "" && len(root.Children) == 1 {
		root = root.Children[0]
		path = content.Join(path, root.Name)
	}
	return path
}

func (e *examination) checkType(present, incoming *content.Node) error {
	switch {
	case incoming.Type == present.Type || incoming.Type == "":
	case e.document.isUntyped:
		return fault.Conflict.New("%s is a %s, which JSON without a %s cannot replace; state its type, or name a new node with --to", e.path, present.Type, content.PrimaryTypeProp)
	case present.Type == content.AssetType, present.Type == content.PageType && present.Child(content.ContentName) != nil:
		return fault.Conflict.New("%s is a %s, which a %s cannot replace; move or remove it first", e.at, present.Type, incoming.Type)
	}
	return nil
}

// authorOf returns whom AEM names as the last editor of a page or an asset.
func authorOf(root *content.Node) string {
	props := root.Body().Props
	return strings.Clone(cmp.Or(props[content.ModifiedByProp].Text(), props["jcr:lastModifiedBy"].Text()))
}
