package content

// Op is what an Edit does.
type Op string

// The kinds of edit.
const (
	// OpSet writes Props and removes Unset, on a node that exists.
	OpSet Op = "set"
	// OpAdd creates Node and its descendants at a free path, with any missing ancestors.
	OpAdd Op = "add"
	// OpMerge is OpAdd where nodes may exist already: each document in Node replaces the one at its
	// path and keeps its ids, and other documents stay. A node without a Type only holds a place: it
	// leaves an existing node as it is, and otherwise becomes an empty one.
	OpMerge Op = "merge"
	// OpRemove deletes a node and its descendants.
	OpRemove Op = "remove"
	// OpMove gives a node the path To, placing it before the sibling Before, or at Order, or else last.
	OpMove Op = "move"
	// OpActivate publishes a payload through the gate.
	OpActivate Op = "activate"
	// OpActivateWithAssets also publishes the assets and fragments that the payload uses.
	OpActivateWithAssets Op = "activate-with-assets"
	// OpDeactivate withdraws a payload's published revision.
	OpDeactivate Op = "deactivate"
	// OpVersion keeps a payload's present revision under Label.
	OpVersion Op = "version"
	// OpTranslate has the language copy at Path translate the present text of the original at To. Props
	// has their languages, and Label names the model that is to translate it, if any.
	OpTranslate Op = "translate"
)

// Edit is one change to the tree, as data: steps return edits, and the engine commits them.
type Edit struct {
	Op     Op
	Path   string
	Props  Properties
	Unset  []string
	Node   *Node // its Name is taken from Path
	To     string
	Before string
	Label  string
	Order  uint64 // that a document once had among its siblings, as its history says
}

// Activates reports whether the edit publishes.
func (e Edit) Activates() bool { return e.Op == OpActivate || e.Op == OpActivateWithAssets }

// IsPublic reports whether the edit changes what is public, and not the content.
func (e Edit) IsPublic() bool { return e.Activates() || e.Op == OpDeactivate }
