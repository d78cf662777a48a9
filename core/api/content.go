package api

import (
	"github.com/wftui/wftui/core/data"
)

// Operations on content. Wherever a path is taken, a node id works too. What the caller may not
// read is reported as absent.
var (
	GetNode       = declare[NodeRequest, Node]("content.get", Users, Reads)
	ListChildren  = declare[ListChildrenRequest, Page[Entry]]("content.ls", Users, Reads)
	SetProperties = declare[SetRequest, Node]("content.set", Users, Writes|Waits)
	AddNode       = declare[AddRequest, Node]("content.add", Users, Writes|Waits|Uploads)
	RemoveNode    = declare[RemoveRequest, Removal]("content.rm", Users, Writes|Waits)
	MoveNode      = declare[MoveRequest, Node]("content.mv", Users, Writes|Waits)
	ReadFile      = declare[NodeRequest, None]("content.cat", Users, Reads|Downloads)
	DiffContent   = declare[DiffRequest, Diff]("content.diff", Users, Reads)
	ListVersions  = declare[NodeRequest, []Version]("content.versions", Users, Reads)
	PreviewNode   = declare[NodeRequest, Preview]("content.preview", Users, Reads)
	ExportContent = declare[ExportRequest, None]("content.export", Users, Reads|Downloads)
	Import        = declare[ImportRequest, ImportResult]("import", Users, Writes|Waits|Uploads)
)

// NodeRequest names a node: as it is now, as it was published, or as it was in a kept revision.
type NodeRequest struct {
	Path      string `json:"path"`
	Published bool   `json:"published,omitempty"`
	Revision  string `json:"revision,omitempty"`
}

// Node is one node of the content tree.
type Node struct {
	Path       string            `json:"path"`
	ID         string            `json:"id"`
	Type       string            `json:"type"`
	Properties data.Map          `json:"properties"`
	Types      map[string]string `json:"types,omitempty"` // JCR types of the properties that are not String
	Children   []string          `json:"children"`
	// MoreChildren says that Children has only the first MaxPageSize, and jcr:content. ListChildren has all.
	MoreChildren bool `json:"more_children,omitempty"`
	// The revisions of the page or asset that the node is, or is in.
	Revision          string `json:"revision,omitempty"`
	PublishedRevision string `json:"published_revision,omitempty"`
	// Warnings name the instances that an edit launched and that are stale or have failed.
	Warnings []string `json:"warnings,omitempty"`
}

// ListChildrenRequest lists a node's children in order.
type ListChildrenRequest struct {
	Path string `json:"path"`
	Paging
}

// Entry is a child in a listing.
type Entry struct {
	Name      string `json:"name"`
	Path      string `json:"path"`
	Type      string `json:"type"`
	Title     string `json:"title,omitempty"`
	Published bool   `json:"published"`
}

// SetRequest changes properties. Null removes one.
type SetRequest struct {
	Path       string   `json:"path"`
	Properties data.Map `json:"properties"`
	NoWait     bool     `json:"no_wait,omitempty"`
}

// AddRequest creates a node, and any missing ancestors. Type defaults to nt:unstructured. A cq:Page
// or dam:Asset gets a jcr:content, which takes the properties. With File, the uploaded bytes make
// it a file, or an asset if that is its type or it is under /content/dam.
type AddRequest struct {
	Path       string   `json:"path"`
	Type       string   `json:"type,omitempty"`
	Properties data.Map `json:"properties,omitempty"`
	File       bool     `json:"file,omitempty"`
	NoWait     bool     `json:"no_wait,omitempty"`
}

// RemoveRequest deletes a node and its descendants.
type RemoveRequest struct {
	Path   string `json:"path"`
	DryRun bool   `json:"dry_run,omitempty"`
	NoWait bool   `json:"no_wait,omitempty"`
}

// Removal says what a deletion took with it.
type Removal struct {
	Path      string `json:"path"`
	Nodes     int    `json:"nodes"`
	Aborted   int    `json:"aborted"`   // instances that were waiting on it
	Published int    `json:"published"` // pages and assets that stay published until deactivated
	// Warnings are as in Node.
	Warnings []string `json:"warnings,omitempty"`
}

// MoveRequest gives a node a new path. With Before it is placed ahead of that sibling, and To may
// then equal Path.
type MoveRequest struct {
	Path   string `json:"path"`
	To     string `json:"to"`
	Before string `json:"before,omitempty"`
	NoWait bool   `json:"no_wait,omitempty"`
	// ForRelease says that Relink follows, so launchers neither publish nor withdraw the live pages that move.
	ForRelease bool `json:"for_release,omitempty"`
}

// DiffRequest compares two revisions of a payload. From defaults to the published one, and To to
// the present one.
type DiffRequest struct {
	Path string `json:"path"`
	From string `json:"from,omitempty"`
	To   string `json:"to,omitempty"`
}

// Diff is the difference between two revisions. From is "" if nothing is published.
type Diff struct {
	Path        string       `json:"path"`
	From        string       `json:"from"`
	To          string       `json:"to"`
	Differences []Difference `json:"differences"`
	Words       []Span       `json:"words,omitempty"` // the readable text, if that differs
	// OldAddress is where From is published, if the page has been moved since.
	OldAddress string `json:"old_address,omitempty"`
}

// Difference is one change. Kind is added, removed, changed or reordered.
type Difference struct {
	Path     string `json:"path"`               // relative to the payload
	Property string `json:"property,omitempty"` // "" when it is about the node itself
	Kind     string `json:"kind"`
	Before   string `json:"before,omitempty"`
	After    string `json:"after,omitempty"`
}

// Preview is a payload as a reviewer reads it.
type Preview struct {
	Path              string   `json:"path"`
	Type              string   `json:"type"`
	Title             string   `json:"title"`
	Revision          string   `json:"revision"`
	PublishedRevision string   `json:"published_revision,omitempty"`
	Properties        data.Map `json:"properties"` // of its jcr:content
	Blocks            []Block  `json:"blocks"`
	Asset             *Asset   `json:"asset,omitempty"`
	// What differs from the published revision, word by word and in full. Empty if there is none.
	Words       []Span       `json:"words,omitempty"`
	Differences []Difference `json:"differences,omitempty"`
	Assets      []BoundAsset `json:"assets,omitempty"` // in a task whose workflow publishes referenced assets
	// SinceOldAddress compares a page that has been moved, and not published since, with what is live.
	SinceOldAddress *Diff `json:"since_old_address,omitempty"`
}

// BoundAsset is an asset that a payload refers to. A decision on the payload covers it at Revision.
type BoundAsset struct {
	Path     string     `json:"path"`
	Revision string     `json:"revision,omitempty"`
	State    AssetState `json:"state"`
}

// AssetState says what publishing the payload would do to an asset.
type AssetState string

// The states of a referenced asset.
const (
	AssetNew       AssetState = "not yet published"
	AssetChanged   AssetState = "changed since it was published"
	AssetPublished AssetState = "published"
	AssetWithheld  AssetState = "left out: missing, or closed to the author"
)

// Block is a piece of readable content. Kind is heading, paragraph, item, quote, image or link.
type Block struct {
	Kind    string `json:"kind"`
	Text    string `json:"text"`
	Level   int    `json:"level,omitempty"`
	Number  int    `json:"number,omitempty"`  // of an item in a numbered list
	Ref     string `json:"ref,omitempty"`     // a link's target, or an image's path
	Picture string `json:"picture,omitempty"` // the path to give ReadFile in order to draw an image
}

// Asset is what an asset has besides its properties.
type Asset struct {
	Metadata   data.Map    `json:"metadata"`
	Renditions []Rendition `json:"renditions"`
}

// Rendition is an asset's original, or a file that was made of it.
type Rendition struct {
	Name      string `json:"name"`
	MediaType string `json:"media_type"`
	Size      int64  `json:"size"` // in bytes
	Width     int    `json:"width,omitempty"`
	Height    int    `json:"height,omitempty"`
}

// Span is a run of words. Kind is same, added or removed.
type Span struct {
	Kind string `json:"kind"`
	Text string `json:"text"`
}
