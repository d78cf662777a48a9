package repository

import (
	"sync"

	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/storage"
)

// Cache keeps the documents that drafts have lately read first. Each step of an instance has a draft
// of its own, and nearly all begin by reading the same payload.
//
// It has stopped serving a document by the time that a change to it is acknowledged. A read from the
// cache counts as any other, so Outdated still finds a change that comes later.
type Cache struct {
	db *storage.DB

	mu      sync.Mutex
	commits uint64 // that have changed content
	// Nothing is removed when it changes. Instead, get refuses a document that was read before either of these.
	reshaped uint64          // the latest commit that may have changed any path, as a move or a removal does
	edited   [1 << 12]uint64 // the latest that edited a document; many documents share each place

	recent, older map[string]cached // by path; older is dropped whole when recent is full
	bytes         int               // in recent

	rewritten map[history.Ref]*history.Revision // of kept documents, in the commit that is being announced
	expected  []*expectation                    // oldest first
}

type cached struct {
	info   *Info
	latest *history.Revision // which keeps its nodes, as far as they have been read
	readAt uint64            // the commits before it was read
}

func (c cached) size() int { return c.info.Extent.Bytes + cacheOverhead }

const (
	cacheBytes    = 16 << 20 // of encoded nodes, in each of recent and older
	cacheOverhead = 2 << 10  // what keeping a document costs besides
)

// NewCache returns nil for a shared store, where another server may acknowledge a change before this one hears of it.
func NewCache(db *storage.DB) *Cache {
	if db.IsShared() {
		return nil
	}
	c := &Cache{db: db, recent: map[string]cached{}, rewritten: map[history.Ref]*history.Revision{}}
	history.Observe(db, c.noteRevisions) // which a commit announces before its entries
	entries.Observe(db, c.noteChanges)
	stageLists.Observe(db, func([]storage.Change[stageList]) { c.noteChanges(nil) })
	return c
}

func (c *Cache) noteRevisions(added []*history.Revision) {
	c.mu.Lock()
	defer c.mu.Unlock()
	clear(c.rewritten)
	for _, v := range added {
		if _, kept := c.find(v.Path); kept && v.Decoded() != nil {
			c.rewritten[v.Ref] = v
		}
	}
}

// noteChanges takes no changes to mean that anything may have changed.
func (c *Cache) noteChanges(changes []storage.Change[entry]) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.commits++
	if len(changes) == 0 {
		c.reshaped = c.commits
	}
	for _, change := range changes {
		before, after := change.Old, change.New
		switch {
		case before == nil: // only what exists is kept
		case after != nil && before.Info != nil && after.Info != nil && before.Info.Number() == after.Info.Number():
			*c.lastEdit(after.Info) = c.commits
		default: // a move or a removal, which also changes the paths below
			c.reshaped = c.commits
		}
	}
	if c.reshaped < c.commits { // otherwise a revision's path may be out of date already
		c.refresh(changes)
	}
	clear(c.rewritten)
}

// refresh keeps edited documents as they now are, for the step after the one that edited them.
func (c *Cache) refresh(changes []storage.Change[entry]) {
	for _, change := range changes {
		if change.Old == nil || change.New.Before != nil { // it is new, or a Stage has yet to show it
			continue
		}
		if v := c.rewritten[change.New.Info.Revision]; v != nil {
			c.keep(v.Path, cached{info: change.New.Info, latest: v, readAt: c.commits})
		}
	}
}

func (c *Cache) lastEdit(info *Info) *uint64 { return &c.edited[info.Number()%uint64(len(c.edited))] }

// Serve has a draft that has read nothing yet use the cache. It may be called on nil.
func (c *Cache) Serve(draft *storage.Tx) {
	if c == nil {
		return
	}
	reads := storage.Notes[draftReads](draft)
	c.mu.Lock()
	defer c.mu.Unlock()
	reads.cache, reads.began = c, c.commits
}

// firstDocument returns the latest revision of a draft's first document, if a cache serves the draft, and
// otherwise nil. Later documents must agree with the first and with the draft's edits, so they come from the store.
func firstDocument(r storage.Reader, path string) *history.Revision {
	reads := storage.Notes[draftReads](r)
	if reads == nil || reads.cache == nil || len(reads.found) > 0 {
		return nil
	}
	kept, found := reads.cache.get(path, reads.began)
	if !found && reads.cache.readAhead(path) {
		kept, found = reads.cache.get(path, reads.began)
	}
	if found {
		reads.add(path, kept.info)
		reads.first = kept.latest
		return kept.latest
	}
	info := Stat(r, path)
	if info == nil || info == emptyRootInfo {
		return nil
	}
	latest := info.latest(r)
	if latest != nil {
		reads.cache.put(path, cached{info: info, latest: latest, readAt: reads.began})
	}
	return latest
}

func (c *Cache) get(path string, draftBegan uint64) (_ cached, found bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	kept, found := c.find(path)
	return kept, found && max(c.reshaped, *c.lastEdit(kept.info)) <= min(kept.readAt, draftBegan)
}

func (c *Cache) find(path string) (kept cached, found bool) {
	if kept, found = c.recent[path]; !found {
		kept, found = c.older[path]
	}
	return kept, found
}

func (c *Cache) put(path string, document cached) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.keep(path, document)
}

func (c *Cache) keep(path string, document cached) {
	size := document.size()
	if size > cacheBytes/16 {
		return
	}
	c.drop(path)
	if c.bytes+size > cacheBytes {
		c.older, c.recent, c.bytes = c.recent, make(map[string]cached, len(c.recent)), 0
	}
	c.recent[path] = document
	c.bytes += size
}

// Forget drops a document that is outdated, or that no further step will read. It may be called on nil.
func (c *Cache) Forget(path string) {
	if c == nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.drop(path)
}

func (c *Cache) drop(path string) {
	if kept, found := c.recent[path]; found {
		c.bytes -= kept.size()
		delete(c.recent, path)
	}
	delete(c.older, path)
}
