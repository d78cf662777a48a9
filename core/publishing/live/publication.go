// Package live stores what is public, and the outbox of paths whose targets have yet to hear of it.
package live

import (
	"slices"
	"time"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/internal/scheduler"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/storage"
)

//go:generate go tool msgp -io=false -tests=false
//msgp:vartuple Publication Delivery Former
//msgp:newtime
//msgp:timezone utc

// Publication is a document as it was published. It stays at its path, whatever happens to the
// content there, until it is deactivated.
type Publication struct {
	Path     string
	Root     *content.Node
	Children []string // jcr:content and the parts published with it, in order
	Revision string
	Time     time.Time
	By       string
}

// Delivery is the outbox entry that says a path's publication has changed. There is one for each
// path, and delivering it sends the latest state, so an older state never overtakes a newer.
type Delivery struct {
	Path     string
	Number   uint64 // tells this entry from the one that it replaced
	Due      time.Time
	Attempts int
	Problem  string
	Target   string // "" for the publish folder
	Former   Former
}

// Former is how a path was published since its last delivery, and so what a target may have to remove.
type Former struct {
	JSON      bool
	SiteFiles []string
}

// And returns what either holds.
func (f Former) And(other Former) Former {
	files := slices.Concat(f.SiteFiles, other.SiteFiles)
	slices.Sort(files)
	return Former{JSON: f.JSON || other.JSON, SiteFiles: slices.Compact(files)}
}

func (p *Publication) former() Former {
	if p == nil {
		return Former{}
	}
	if _, inSite := p.Root.SiteFile(p.Path); inSite {
		return Former{SiteFiles: p.files()}
	}
	return Former{JSON: true}
}

// The tables of publishing.
var (
	Publications     = storage.NewTable("publication", func(p *Publication) string { return p.Path })
	publicationCount = Publications.Counter("nothing", func(_ *Publication, keys *storage.Keys) { keys.Add("") })

	Deliveries    = storage.NewTable("delivery", func(d *Delivery) string { return d.Path })
	DueDeliveries = scheduler.Declare(Deliveries, "deliveries", func(d *Delivery) time.Time { return d.Due }).
			Retrying(func(d *Delivery) string { return d.Problem })
)

const deliveryNumbers storage.Sequence = "delivery"

// PublishedCount returns the number of published documents.
func PublishedCount(r storage.Reader) int { return publicationCount.Sum(r) }

// PublishedTree returns the node at path as it was published, with its parts, or nil.
func PublishedTree(r storage.Reader, path string) *content.Node {
	documentPath, inner := content.Split(path)
	publication := Publications.Get(r, documentPath)
	if publication == nil {
		return nil
	} else if inner != "" {
		return publication.Root.Find(inner)
	}
	root := *publication.Root
	root.Children = nil
	for _, name := range publication.Children {
		if child := PublishedTree(r, content.Join(path, name)); child != nil {
			root.Children = append(root.Children, child)
		}
	}
	return &root
}

// Writer changes content and what is public.
type Writer struct {
	repository.Writer
	// Queued, if set, is told each path that now waits for delivery.
	Queued func(path string)
}

// Apply carries out an edit of any kind.
func (w Writer) Apply(edit content.Edit) error {
	if edit.Op != content.OpActivate && edit.Op != content.OpDeactivate {
		return w.Writer.Apply(edit)
	}
	path, err := content.CleanPath(edit.Path)
	if err != nil {
		return err
	}
	if edit.Op == content.OpActivate {
		return w.activate(path, edit.Revision)
	}
	documentPath, _ := content.Split(path)
	w.withdraw(documentPath)
	return nil
}

func (w Writer) activate(path, revision string) error {
	payload, err := repository.LoadPayload(w.Tx, path)
	if err != nil {
		return err
	}
	tree := payload.Root
	if revision == "" {
		revision = payload.Revision
		w.Keep(payload, "published")
	} else if tree = repository.Kept(w.Tx, payload, revision); tree == nil {
		return fault.NotFound.New("%s has been replaced, and its revision %s is gone", path, revision)
	}
	return w.publish(payload.Path, tree, revision)
}

func (w Writer) publish(path string, tree *content.Node, revision string) error {
	own := *tree
	own.Name, own.Children = content.Name(path), nil
	publication := &Publication{Path: path, Root: &own, Revision: revision, Time: w.Time, By: w.By}
	for _, child := range tree.Children {
		publication.Children = append(publication.Children, child.Name)
		if child.Name == content.ContentName {
			own.Children = []*content.Node{child}
		}
	}
	earlier := Publications.Get(w.Tx, path)
	if earlier != nil { // first, so that a part may take the file of one that has gone
		kept := slices.Sorted(slices.Values(publication.Children))
		for _, name := range earlier.Children {
			if _, found := slices.BinarySearch(kept, name); !found {
				w.withdraw(content.Join(path, name))
			}
		}
	}
	for _, child := range tree.Children {
		if child.Name == content.ContentName {
			continue
		}
		if err := w.publish(content.Join(path, child.Name), child, repository.RevisionOf(child)); err != nil {
			return err
		}
	}
	if err := checkFiles(w.Tx, publication, earlier); err != nil {
		return err
	}
	Publications.Put(w.Tx, publication)
	w.queueDelivery(path, earlier.former())
	return nil
}

// Redeliver queues the delivery of what is published at a path.
func Redeliver(tx *storage.Tx, path string, now time.Time) {
	Writer{Writer: repository.Writer{Tx: tx, Time: now}}.queueDelivery(path, Former{})
}

func (w Writer) queueDelivery(path string, former Former) {
	if waiting := Deliveries.Get(w.Tx, path); waiting != nil {
		former = former.And(waiting.Former)
	}
	Deliveries.Put(w.Tx, &Delivery{Path: path, Number: deliveryNumbers.Next(w.Tx), Due: w.Time, Former: former})
	if w.Queued != nil {
		w.Queued(path)
	}
}
