package search

import (
	"context"
	"slices"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/query/index"
	"github.com/wftui/wftui/storage"
)

const (
	batchBytes  = 16 << 20  // of memory, at which a batch becomes a segment
	commitBytes = 256 << 10 // of blocks in one commit
)

var errSwept = fault.Unavailable.New("this server lost touch with the database while it wrote the search index")

// Builder writes segments beside the commit loop. Queries see them after Publish. It belongs to one
// goroutine at a time.
type Builder struct {
	ctx   context.Context
	db    *storage.DB
	claim storage.Claim

	batch   batch
	next    segment // that is being written; it gets its ID with its first commit
	written []segment

	blocks         []*block // that wait for a commit
	waiting        int      // their bytes
	data           []byte   // of the block that is being filled
	last, postings []byte
}

// NewBuilder returns a builder whose segments are garbage if the claim ends before they are published.
func NewBuilder(ctx context.Context, db *storage.DB, claim storage.Claim) *Builder {
	return &Builder{ctx: ctx, db: db, claim: claim}
}

// AddNew indexes a document that the index has never seen.
func (b *Builder) AddNew(document uint64, root *content.Node) error {
	b.next.Documents++
	b.batch.add(document, nil, root)
	return b.flushIfFull()
}

// AddEdited indexes what a document has gained since a state that the index has. If that is not known,
// before is nil.
func (b *Builder) AddEdited(document uint64, before, root *content.Node) error {
	if lost := b.batch.add(document, before, root); lost || before == nil {
		b.next.Outdated++
	}
	return b.flushIfFull()
}

func (b *Builder) flushIfFull() error {
	if b.batch.bytes < batchBytes {
		return nil
	}
	return b.Flush()
}

// Flush writes out all that has been added, so that Publish has little to write.
func (b *Builder) Flush() error {
	if err := b.finish(); err != nil || b.isEmpty() {
		return err
	}
	err := b.commit()
	b.written, b.next = append(b.written, b.next), segment{}
	return err
}

// finish ends the next segment, and leaves its last blocks to Publish. A small one then takes one commit.
func (b *Builder) finish() error {
	for term, documents := range b.batch.sorted() {
		if err := b.write([]byte(term), documents); err != nil {
			return err
		}
	}
	b.batch = batch{}
	b.endBlock()
	return nil
}

func (b *Builder) isEmpty() bool { return b.next.Bytes+b.next.Outdated == 0 }

// write adds a term to the next segment. Terms come in order.
func (b *Builder) write(term []byte, documents index.Set) error {
	b.postings = appendPostings(b.postings[:0], documents)
	b.data = appendEntry(b.data, b.last, term, b.postings)
	b.last = append(b.last[:0], term...)
	if len(b.data) >= blockBytes {
		b.endBlock()
	}
	if b.waiting >= commitBytes {
		return b.commit()
	}
	return nil
}

func (b *Builder) endBlock() {
	if len(b.data) > 0 {
		b.blocks = append(b.blocks, &block{Last: string(b.last), Data: b.data})
		b.waiting += len(b.data)
		b.next.Bytes += len(b.data)
		b.data, b.last = nil, b.last[:0]
	}
}

func (b *Builder) commit() error {
	var id uint64
	err := b.db.UpdateAt(b.ctx, storage.Background, func(tx *storage.Tx) (err error) {
		id, err = b.insertBlocks(tx)
		return err
	})
	b.next.ID, b.blocks, b.waiting = id, nil, 0
	return err
}

// insertBlocks stores the waiting blocks of the next segment, and returns its id.
func (b *Builder) insertBlocks(tx *storage.Tx) (id uint64, err error) {
	id = b.next.ID
	if id == 0 {
		id = segmentIDs.Next(tx)
		segments.Insert(tx, &segment{ID: id, Claim: b.claim})
	} else if !b.owns(tx, id) {
		return 0, errSwept
	}
	for _, piece := range b.blocks {
		blocks.Insert(tx, &block{Segment: id, Last: piece.Last, Data: piece.Data})
	}
	return id, nil
}

func (b *Builder) owns(tx *storage.Tx, id uint64) bool {
	s := segments.Get(tx, storage.Ascending(id))
	return s != nil && s.Claim == b.claim
}

// Publish makes the segments that have been flushed part of the index.
func (b *Builder) Publish(tx *storage.Tx) (err error) {
	all := b.written
	if last := b.next; !b.isEmpty() {
		last.ID, err = b.insertBlocks(tx)
		all = append(slices.Clip(all), last)
	}
	if err != nil {
		return err
	}
	for _, s := range all {
		if !b.owns(tx, s.ID) {
			return errSwept
		}
		s.Live = true
		segments.Put(tx, &s)
	}
	return nil
}
