package repository

import (
	"context"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/storage"
)

//go:generate go tool msgp -io=false -tests=false -unexported
//msgp:vartuple changeLog change
//msgp:ignore Aftermath EditedDocument

// changeLog lists some of the documents that a stage has changed, until the rest of the system has heard.
type changeLog struct {
	Stage, Part uint64
	Claim       storage.Claim
	Origin      history.Origin
	Changes     []change
	ForRelease  bool
}

type change struct {
	Path          string
	Before, After history.Ref
	Renewed       []string
	Bytes         int  // of both
	Launched      bool // launchers are to hear of it, and not only followers
}

var changeLogs = storage.NewTable("stage change log", (*changeLog).key)

func (l *changeLog) key() string { return storage.Ascending(l.Stage) + storage.Ascending(l.Part) }

// changeLogs cuts a chunk's changes into pieces that one short commit can act on.
func (s *Stage) changeLogs(c *chunk) (logs []*changeLog) {
	const mostChanges, mostBytes = 64, 1 << 20
	bytes := 0
	for _, next := range c.changes {
		edited := !next.Before.IsZero() && !next.After.IsZero()
		next.Launched = s.launched(next.Path)
		if !next.Launched && (!edited || len(followers) == 0) {
			continue
		}
		if len(logs) == 0 || len(logs[len(logs)-1].Changes) == mostChanges || bytes >= mostBytes {
			s.parts++
			fresh := &changeLog{Stage: s.id, Part: s.parts, Claim: s.claim, Origin: s.writer.origin(), ForRelease: s.writer.ForRelease}
			logs, bytes = append(logs, fresh), 0
		}
		log := logs[len(logs)-1]
		log.Changes, bytes = append(log.Changes, next), bytes+next.Bytes
	}
	return logs
}

// EditedDocument is a document before and after a change. Either may be nil.
type EditedDocument struct {
	Path          string
	Before, After *content.Node
	Number        uint64 // of the document that Before is of, by which a move is told from a removal
}

// Aftermath is a piece of what a committed stage has changed, with its nodes read.
type Aftermath struct {
	history.Origin
	ForRelease bool
	log        *changeLog
	documents  []EditedDocument
}

// Take returns the documents that launchers are to hear of, with their present paths, and tells the
// followers. Once it has committed, the piece is never given again.
func (a *Aftermath) Take(tx *storage.Tx) (edited []EditedDocument) {
	if changeLogs.Get(tx, a.log.key()) == nil {
		return nil
	}
	changeLogs.Delete(tx, a.log.key())
	var numbers []uint64
	for _, c := range a.log.Changes {
		numbers = append(numbers, c.After.Document)
	}
	prefetchLocations(tx, numbers)
	for i, c := range a.log.Changes {
		document := a.documents[i]
		if !c.After.IsZero() {
			document.Path = PathOf(tx, c.After.Document)
		}
		if document.Path == "" { // it has been removed since
			continue
		}
		if !c.After.IsZero() && !c.Before.IsZero() {
			Writer{Tx: tx}.tellFollowers(document.Path)
		}
		if c.Launched {
			edited = append(edited, document)
		}
	}
	return edited
}

// Aftermath calls act with each piece of what the stage has changed, if it has been committed.
// Act must commit the piece's Take.
func (s *Stage) Aftermath(ctx context.Context, act func(*Aftermath) error) error {
	return eachAftermath(ctx, s.db, storage.Range{Prefix: storage.Ascending(s.id)}, func(*changeLog) bool { return true }, act)
}

// AbandonedAftermath is Stage.Aftermath for the stages whose processes have not seen it through.
func AbandonedAftermath(ctx context.Context, db *storage.DB, act func(*Aftermath) error) error {
	return eachAftermath(ctx, db, storage.Range{}, func(l *changeLog) bool { return db.Abandoned(l.Claim) }, act)
}

func eachAftermath(ctx context.Context, db *storage.DB, keys storage.Range, wanted func(*changeLog) bool, act func(*Aftermath) error) error {
	for ctx.Err() == nil {
		var next *Aftermath
		err := db.View(func(r storage.Reader) error {
			for key, log := range changeLogs.Scan(r, keys) {
				if !isPending(r, log.Stage) && wanted(log) {
					next, keys = log.read(r), keys.After(key)
					break
				}
			}
			return nil
		})
		if err == nil && next != nil {
			err = act(next)
		}
		if err != nil || next == nil {
			return err
		}
	}
	return ctx.Err()
}

func (l *changeLog) read(r storage.Reader) *Aftermath {
	a := &Aftermath{Origin: l.Origin, ForRelease: l.ForRelease, log: l, documents: make([]EditedDocument, len(l.Changes))}
	var refs []history.Ref
	for _, c := range l.Changes {
		if c.Launched {
			refs = append(refs, c.Before, c.After)
		}
	}
	history.Prefetch(r, refs)
	for i, c := range l.Changes {
		a.documents[i].Path, a.documents[i].Number = c.Path, c.Before.Document
		if !c.Launched {
			continue
		}
		before := history.Read(r, c.Before)
		for _, renewed := range c.Renewed {
			if renewed != "" && before.Find(renewed) != nil {
				before = rewritten(before, renewed, func(*content.Node) *content.Node { return nil })
			}
		}
		a.documents[i].Before, a.documents[i].After = before, history.Read(r, c.After)
	}
	return a
}
