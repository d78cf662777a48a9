package live

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/publishing/review"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/storage"
)

//go:generate go tool msgp -io=false -tests=false
//msgp:vartuple Row
//msgp:newtime
//msgp:timezone utc

// Row records one change of what is public. Rows are never changed or removed.
type Row struct {
	Number   uint64
	Time     time.Time
	Path     string
	Action   manifest.Action
	Revision string      // that went live, or came down
	Ref      history.Ref // that revision
	Replaced history.Ref // what was live at Path until then
	Reason   manifest.Reason
	With     string // see manifest.Entry
	Children []string
	Authors  []review.Person
	Grounds  review.Grounds

	Decided uint64    // see review.Schedule.Number; the row's own number if it was not scheduled
	Due     time.Time // zero if it was not scheduled

	// Idle marks the withdrawal of what was not live. It overtakes a schedule, and is not listed.
	Idle    bool
	Unknown []string // the fields that were not recorded, since they are from before the log was kept
}

// SelfApproved reports whether an approver asked for the change or wrote part of it.
func (r *Row) SelfApproved() bool {
	involved := append(review.Names(r.Authors), r.Grounds.Origin.Requester.User)
	return slices.ContainsFunc(r.Grounds.Approvers, func(p review.Person) bool { return slices.Contains(involved, p.User) })
}

// Authorship returns who wrote what the row has published.
func (r *Row) Authorship() review.Authorship {
	return review.Authorship{People: r.Authors, Incomplete: slices.Contains(r.Unknown, "authors")}
}

// EndsRelease reports whether the row is of a release's end or rollback.
func (r *Row) EndsRelease() bool {
	return r.Grounds.Cause == review.ByRollback && r.Grounds.Origin.Release != ""
}

// Decisions numbers rows and schedules, so that any two can be put in order.
const Decisions storage.Sequence = "publishing decision"

var (
	rows = storage.NewTable("publishing log", func(r *Row) string { return storage.Descending(r.Number) })

	rowsByPath     = rows.Index("path", func(r *Row, keys *storage.Keys) { keys.Add(content.Below(r.Path)) })
	rowsByDocument = rows.Index("document", func(r *Row, keys *storage.Keys) { keys.Add(storage.Ascending(r.Ref.Document)) })
	rowsByRun      = rows.Index("run", func(r *Row, keys *storage.Keys) {
		if run := r.Grounds.Origin.Run; run != 0 && !r.Idle {
			keys.Add(storage.Ascending(run))
		}
	})
)

// RowsAt visits the rows of exactly one path, newest first.
func RowsAt(r storage.Reader, path string) iter.Seq2[string, *Row] {
	return shownRows(r, rowsByPath.Scan(r, storage.Range{Prefix: storage.Fields(content.Below(path))}))
}

// RowsOf visits the rows of a document at all its addresses, newest first.
func RowsOf(r storage.Reader, document uint64) iter.Seq2[string, *Row] {
	return shownRows(r, rowsByDocument.Scan(r, storage.Range{Prefix: storage.Fields(storage.Ascending(document))}))
}

// RowsOfRun visits the rows of a bulk run, newest first.
func RowsOfRun(r storage.Reader, run uint64) iter.Seq2[string, *Row] {
	return shownRows(r, rowsByRun.Scan(r, storage.Range{Prefix: storage.Fields(storage.Ascending(run))}))
}

// RowNumbered returns a row, or nil.
func RowNumbered(r storage.Reader, number uint64) *Row {
	if row := rows.Get(r, storage.Descending(number)); row != nil && !isHidden(r, row) {
		return row
	}
	return nil
}

// RevisionAt returns a revision that has been live at a path, by the beginning of its name, or nil.
func RevisionAt(r storage.Reader, path, name string) *history.Revision {
	for _, row := range RowsAt(r, path) {
		if strings.HasPrefix(row.Revision, name) {
			return history.Get(r, row.Ref)
		}
	}
	return nil
}

// RowsAdded returns the rows that a draft has added, oldest first.
func RowsAdded(draft *storage.Tx) (added []*Row) {
	for key, original := range rows.Originals(draft) {
		if row := rows.Get(draft, key); original == nil && row != nil {
			added = append(added, row)
		}
	}
	slices.SortFunc(added, func(a, b *Row) int { return cmp.Compare(a.Number, b.Number) })
	return added
}

// Log visits the rows at and below a path, newest first, from after a position. They include what
// happened at earlier addresses to those pages, and to the documents that are present there now.
func Log(r storage.Reader, path string, present []uint64, after string) iter.Seq2[string, *Row] {
	listed := shownRows(r, rows.Scan(r, storage.Range{}.After(after)))
	if path != "/" {
		listed = rowsWithKeys(r, keysWithin(r, path, present), after)
	}
	return func(yield func(string, *Row) bool) {
		for key, row := range listed {
			if !row.Idle && !yield(key, row) {
				return
			}
		}
	}
}

func keysWithin(r storage.Reader, path string, present []uint64) (keys []string) {
	newest := map[uint64]string{} // each document's key; a later row has a lower one
	for _, document := range present {
		newest[document] = ""
	}
	for _, row := range shownRows(r, rowsByPath.Scan(r, storage.Range{Prefix: content.Below(path)})) {
		key := storage.Descending(row.Number)
		keys = append(keys, key)
		if known, found := newest[row.Ref.Document]; !found || key < known {
			newest[row.Ref.Document] = key
		}
	}
	delete(newest, 0)
	for document, from := range newest {
		prefix := storage.Fields(storage.Ascending(document))
		for _, key := range rowsByDocument.Entries(r, storage.Range{Prefix: prefix, From: prefix + from}) {
			keys = append(keys, key)
		}
	}
	return keys
}

// At visits the rows that were live at and below a path at some time, newest first, from after a position.
func At(r storage.Reader, path string, at time.Time, after string) iter.Seq2[string, *Row] {
	if path == "/" {
		return allAt(r, at, after)
	}
	var keys []string
	var settled string // the last path whose state then has been found
	for _, row := range shownRows(r, rowsByPath.Scan(r, storage.Range{Prefix: content.Below(path)})) {
		if row.Path == settled || row.Time.After(at) {
			continue
		}
		settled = row.Path
		if row.Action == manifest.Publish {
			keys = append(keys, storage.Descending(row.Number))
		}
	}
	return rowsWithKeys(r, keys, after)
}

// allAt is At for the whole site. It follows the log's own order, so a page of rows does not cost them all.
func allAt(r storage.Reader, at time.Time, after string) iter.Seq2[string, *Row] {
	return func(yield func(string, *Row) bool) {
		for key, row := range shownRows(r, rows.Scan(r, storage.Range{}.After(after))) {
			if row.Action == manifest.Publish && wasLatest(r, row, at) && !yield(key, row) {
				return
			}
		}
	}
}

// wasLatest reports whether a row was the newest of its path at some time.
func wasLatest(r storage.Reader, row *Row, at time.Time) bool {
	if row.Time.After(at) {
		return false
	}
	for _, other := range RowsAt(r, row.Path) {
		if !other.Time.After(at) {
			return other.Number == row.Number
		}
	}
	return false
}

func rowsWithKeys(r storage.Reader, keys []string, after string) iter.Seq2[string, *Row] {
	slices.Sort(keys)
	keys = slices.Compact(keys)
	return func(yield func(string, *Row) bool) {
		for _, key := range keys {
			if key <= after {
				continue
			}
			if row := rows.Get(r, key); row != nil && !isHidden(r, row) && !yield(key, row) {
				return
			}
		}
	}
}
