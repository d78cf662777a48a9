// Package history keeps every revision of every document. A revision never changes, so whatever needs
// content as it once was stores a Ref and copies nothing.
//
// It knows documents only by their numbers. Package repository gives them paths, and appends a revision
// with each write.
package history

import (
	"encoding/hex"
	"sync/atomic"
	"time"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/storage"
)

//go:generate go tool msgp -io=false -tests=false
//msgp:vartuple Ref Revision Position Origin Forms Cause Body Pin
//msgp:newtime
//msgp:timezone utc

// Ref points at one revision of one document, and stays valid when that is moved or deleted. The zero
// Ref points at nothing.
type Ref struct {
	Document uint64 // which the document keeps for life
	Number   uint64 // rises with each of its revisions, though not always by one
}

// IsZero reports whether the Ref points at nothing.
func (ref Ref) IsZero() bool { return ref.Document == 0 }

// key sorts a document's revisions newest first.
func (ref Ref) key() string { return storage.Ascending(ref.Document) + storage.Descending(ref.Number) }

// Action is what a revision did to its document. Its numbers are stored.
type Action uint8

// The actions. Only the first two change the document's nodes.
const (
	Created      Action = iota
	Edited              // its nodes
	Moved               // renamed or reordered, with all below it
	Removed             // with all below it
	Undeleted           // put back, with all that was removed with it
	PartsChanged        // a child that is not a page was moved, removed or put in another order
)

func (a Action) String() string {
	return [...]string{"created", "edited", "moved", "removed", "undeleted", "parts changed"}[a]
}

// Kind is the kind of work that wrote a revision. Its numbers are stored.
type Kind uint8

// The kinds of cause.
const (
	Edit    Kind = iota // a person's own
	Import              // of a package or a folder of files
	Step                // of a workflow
	Restore             // of an earlier revision
	Undo                // of a bulk run
	Upgrade             // it was found in a store of format 1, which kept no cause
)

func (k Kind) String() string {
	return [...]string{"edit", "import", "step", "restore", "undo", "upgrade"}[k]
}

// Cause says why a revision was written.
type Cause struct {
	Kind     Kind
	Instance uint64 // whose step it was; 0 if that was never stored
	Run      uint64 // the bulk run that it belongs to; an undo is a run of its own
	Item     int    // the number of that run's payload
}

// Origin says who wrote a revision, when and why.
type Origin struct {
	Time      time.Time
	By        string // whose rights were used
	Actor     string // the administrator who acted as By
	Credited  string // its author, as an imported file names them or a step writes for them; it gives no rights
	Cause     Cause
	CoAuthors []string // who else is credited, such as those who have changed an imported file
	Forms     Forms
}

// Forms names the reviewers who have given a revision's values with their decisions on a request. They may still
// approve that request, and are authors in any other.
type Forms struct {
	Request   uint64
	Reviewers []string
}

// Revision is one state of a document, and how it came about. Read returns its nodes.
type Revision struct {
	Ref
	Origin
	Action Action
	Path   string // of the document, at that time
	From   string // where it was before it was Moved; "" if only its place among its siblings changed
	IsPage bool
	Hash   [16]byte
	Body   Body
	Left   *Position // that it had before it was Moved

	root   atomic.Pointer[content.Node] // once it has been decoded
	packed atomic.Pointer[packed]       // once it has been read lazily
}

// Position is where a document is in the tree. Unlike a path, it holds when something above is moved.
type Position struct {
	Parent uint64 // its number
	Order  uint64 // among its children
}

// Did says what the revision did. It tells a new place among the siblings from a move to another path.
func (v *Revision) Did() string {
	if v.Action == Moved && v.From == "" {
		return "reordered"
	}
	return v.Action.String()
}

// Name returns what people call the revision: NameOf its nodes. Revisions with equal content share it.
func (v *Revision) Name() string { return hex.EncodeToString(v.Hash[:]) }

// Body is how a revision's nodes are stored. Only this package reads it.
type Body struct {
	Base   uint64 // the number of the revision that Data is a difference from; 0 if Data is whole
	Length int    // how many differences lead from a whole body to this one
	Size   int    // of the encoded nodes
	Data   []byte // compressed; empty if the nodes are those of Base

	HasBinaries bool
	Sum         uint64 // of the encoded nodes, which unlike the Hash covers their ids and stamps

	// BaseOnly marks a revision that has been thinned out, and stays only while others are differences from it.
	BaseOnly bool
}

// Pin marks a revision that must never be thinned out.
type Pin struct{ Ref }

var (
	// A revision holds on to its decoded nodes, which take several times their encoded size.
	revisions = storage.NewTable("document revision", func(v *Revision) string { return v.key() }).
			Remembered().Weighed(func(v *Revision) int { return v.Body.Size / 2 })

	revisionsByRun = revisions.Index("run", func(v *Revision, keys *storage.Keys) {
		if v.Cause.Run != 0 && !v.Body.BaseOnly {
			keys.Add(storage.Ascending(v.Cause.Run))
		}
	})
	revisionsByDeparture = revisions.Index("departure", func(v *Revision, keys *storage.Keys) {
		if v.From != "" && !v.Body.BaseOnly {
			keys.Add(content.Below(v.From))
		}
	})

	pins = storage.NewTable("document revision pin", func(p *Pin) string { return p.key() })
)
