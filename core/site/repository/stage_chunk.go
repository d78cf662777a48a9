package repository

import (
	"cmp"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/storage"
)

// A chunk ends at whichever of these it reaches first, so that its commit keeps nobody waiting.
const (
	chunkBytes   = 1536 << 10 // of nodes, before compression
	chunkEntries = 256
	chunkChanges = 2048
)

// chunk is the part of a stage that one draft holds.
type chunk struct {
	start   storage.Savepoint // before which the draft has only what the last chunk wrote
	bytes   int
	changes []change
	open    map[string]int // the changes that still lack their After, by path
	renewed map[string][]string

	// Filled in when it is cut.
	entries   []*entry
	replaced  []string // the keys of those entries that are in use
	locations []*location
	graves    []*grave
	revisions [][]*history.Revision // by document
}

// open begins a chunk. Its draft has the writes of the one before, which may not be stored yet.
func (s *Stage) open(last *chunk) {
	draft := s.db.Draft()
	stageLists.Put(draft, stagesIn(draft).without(s.id))
	if last != nil {
		for _, e := range last.entries {
			entries.Insert(draft, e)
			s.written[xxhash.Sum64String(e.key())] = struct{}{}
		}
		for _, v := range slices.Concat(last.revisions...) {
			history.Insert(draft, v)
		}
	}
	s.writer.Tx = draft
	s.chunk = &chunk{start: draft.Savepoint(), open: map[string]int{}, renewed: map[string][]string{}}
}

func (s *Stage) noteChange(p place) {
	c := s.chunk
	if _, noted := c.open[p.path]; noted {
		return
	}
	next := change{Path: p.path}
	if p.info != nil {
		next.Before, next.Bytes = p.info.Revision, p.info.Extent.Bytes
	}
	c.open[p.path] = len(c.changes)
	c.log(next)
}

func (c *chunk) log(next change) { c.changes = append(c.changes, next) }

func (s *Stage) cutIfFull() error {
	const writesPerEntry = 4
	c := s.chunk
	if c.bytes < s.db.Piece(chunkBytes) && s.writer.Tx.WritesSince(c.start) < writesPerEntry*s.db.Piece(chunkEntries) && len(c.changes) < chunkChanges {
		return nil
	}
	return s.cut()
}

// cut has the present chunk stored in the background, once the one before it is, and begins the next.
func (s *Stage) cut() error {
	c, draft := s.chunk, s.writer.Tx
	c.collect(draft)
	if err := cmp.Or(draft.Err(), s.awaitChunk()); err != nil {
		return err
	}
	s.open(c)
	logs := s.changeLogs(c)
	s.parts++
	undo := c.undoLog(s.id, s.parts)
	s.stored = make(chan error, 1)
	go func(stored chan<- error) { stored <- s.store(c, undo, logs) }(s.stored)
	return nil
}

func (s *Stage) awaitChunk() error {
	stored := s.stored
	if stored == nil {
		return nil
	}
	s.stored = nil
	return <-stored
}

// collect takes the chunk's writes out of its draft.
func (c *chunk) collect(draft *storage.Tx) {
	seen := map[string]bool{}
	for key, before := range entries.WrittenSince(draft, c.start) {
		if seen[key] {
			continue
		}
		seen[key] = true
		c.entries = append(c.entries, entries.Get(draft, key))
		if before != nil {
			c.replaced = append(c.replaced, key)
		}
	}
	for key := range locations.WrittenSince(draft, c.start) {
		c.locations = append(c.locations, locations.Get(draft, key))
	}
	for key := range graves.WrittenSince(draft, c.start) {
		c.graves = append(c.graves, graves.Get(draft, key))
	}
	positions := map[uint64]int{}
	for v := range history.AppendedSince(draft, c.start) {
		if _, known := positions[v.Document]; !known {
			positions[v.Document] = len(c.revisions)
			c.revisions = append(c.revisions, nil)
		}
		c.revisions[positions[v.Document]] = append(c.revisions[positions[v.Document]], v)
	}
	for path, i := range c.open {
		if info := lookUp(draft, path).info; info != nil {
			c.changes[i].After, c.changes[i].Renewed = info.Revision, c.renewed[path]
			c.changes[i].Bytes += info.Extent.Bytes
		}
	}
}
