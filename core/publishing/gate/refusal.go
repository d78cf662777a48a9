package gate

import (
	"slices"
	"time"

	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/storage"
)

//go:generate go tool msgp -io=false -tests=false -unexported
//msgp:vartuple Refusal refusedDocument
//msgp:newtime
//msgp:timezone utc

// Refusal is a reviewer's no. It binds the page, wherever that moves and whatever becomes of the request.
type Refusal struct {
	Request  uint64
	Model    string
	By       string
	Comment  string
	Time     time.Time
	Revision string // of the document
	// AnsweredIn is the request in which a reviewer has approved the page since, while others have yet
	// to. The refusal ends when that request publishes, and binds every other until then.
	AnsweredIn uint64
}

type refusedDocument struct {
	Document uint64
	Refusals []Refusal // the latest of each reviewer, oldest first
}

var refusedDocuments = storage.NewTable("refusal", func(d *refusedDocument) string { return storage.Ascending(d.Document) })

// Refuse records a refusal of the pages that a manifest was asked to publish.
func Refuse(tx *storage.Tx, m *manifest.Manifest, refusal Refusal) {
	for _, entry := range requested(m) {
		refusal.Revision = entry.Revision
		setRefusals(tx, entry, joinRefusals(refusalsAt(tx, entry.Path, entry.Document), []Refusal{refusal}))
	}
	refuseRevisions(tx, m, refusal)
}

// Lift ends the refusals of those pages which an approval has answered. A page that is past its offTime keeps
// them, since its task has shown a withdrawal.
func (g Gate) Lift(m *manifest.Manifest, answered func(Refusal) bool) {
	lifted := map[string][]Refusal{} // by path, those that still stand there
	for _, entry := range maybeRefused(g.Tx, m) {
		if standing := refusalsAt(g.Tx, entry.Path, entry.Document); slices.ContainsFunc(standing, answered) && !entry.ExpiresFirst(g.Now) {
			lifted[entry.Path] = slices.DeleteFunc(standing, answered)
			setRefusals(g.Tx, entry, lifted[entry.Path])
		}
	}
	if len(lifted) > 0 {
		liftRevisions(g.Tx, m, lifted)
	}
}

// Answer notes that a reviewer in a request has approved the pages. See Refusal.AnsweredIn.
func Answer(tx *storage.Tx, m *manifest.Manifest, request uint64) {
	for _, entry := range maybeRefused(tx, m) {
		standing := refusalsAt(tx, entry.Path, entry.Document)
		for i := range standing {
			standing[i].AnsweredIn = request
		}
		if len(standing) > 0 {
			setRefusals(tx, entry, standing)
		}
	}
}

// MoveRefusals follows a move that has been made. Each page keeps the refusals that it had taken over
// at its old path, and leaves them all at its new one if it is deleted there.
func MoveRefusals(tx *storage.Tx, from, to string) {
	if part := repository.Stat(tx, to); part != nil && !part.IsPage() {
		InheritRefusals(tx, from, to)
	}
	var refusedPaths []string
	for _, state := range pathStates.Scan(tx, storage.Range{Prefix: from}) {
		if state.Refused != 0 && content.Within(state.Path, from) {
			refusedPaths = append(refusedPaths, state.Path)
		}
	}
	for _, former := range refusedPaths {
		moved := manifest.Entry{Path: to + former[len(from):]}
		moved.Document = DocumentAt(tx, moved.Path)
		standing := joinRefusals(refusalsAt(tx, former, moved.Document), refusalsAt(tx, moved.Path, moved.Document))
		if moved.Document != 0 && len(standing) > 0 {
			setRefusals(tx, moved, standing)
			// The old path now points at the page too, so that one approval ends the refusals at both.
			setRefusals(tx, manifest.Entry{Path: former, Document: moved.Document}, standing)
		}
	}
}

// InheritRefusals has what was a part at one path take along the refusals of the page and the folders that it
// is no longer a part of: because it has moved to another, or has become a page itself.
func InheritRefusals(tx *storage.Tx, from, to string) {
	part := repository.Stat(tx, to)
	if part == nil {
		return
	}
	formerPage, page := repository.PageAbove(tx, from), repository.PageAbove(tx, to)
	if part.IsPage() {
		page = to
	}
	var inherited []Refusal
	for around := from; around != "/" && around != formerPage; {
		around = content.Parent(around)
		if page != formerPage || !content.Within(to, around) {
			inherited = joinRefusals(refusalsAt(tx, around, DocumentAt(tx, around)), inherited)
		}
	}
	if len(inherited) > 0 {
		entry := manifest.Entry{Path: to, Document: part.Revision.Document}
		setRefusals(tx, entry, joinRefusals(inherited, refusalsAt(tx, to, entry.Document)))
	}
}

// joinRefusals returns a new list, in which a reviewer's later refusal stands for their earlier one.
func joinRefusals(earlier, later []Refusal) []Refusal {
	repeated := func(refusal Refusal) bool {
		return slices.ContainsFunc(later, func(other Refusal) bool { return other.By == refusal.By })
	}
	return append(slices.DeleteFunc(slices.Clone(earlier), repeated), later...)
}

// Refusals returns those that stand against the pages that a manifest was asked to publish.
func Refusals(r storage.Reader, m *manifest.Manifest) (standing []Refusal) {
	for _, entry := range maybeRefused(r, m) {
		standing = append(standing, refusalsAt(r, entry.Path, entry.Document)...)
	}
	return standing
}

// maybeRefused returns the requested entries, among which are all that have a refusal. For a big manifest,
// going through the refusals is quicker than asking about each entry.
func maybeRefused(r storage.Reader, m *manifest.Manifest) []manifest.Entry {
	const few = 500
	if len(m.Entries) <= few {
		return requested(m)
	}
	documents := map[uint64]bool{}
	for _, refused := range refusedDocuments.Scan(r, storage.Range{}) {
		documents[refused.Document] = true
	}
	if len(documents) == 0 {
		return nil
	}
	paths := map[string]bool{}
	for path, state := range pathStates.Scan(r, storage.Range{}) {
		paths[path] = state.Refused != 0
	}
	return slices.DeleteFunc(requested(m), func(e manifest.Entry) bool { return !documents[e.Document] && !paths[e.Path] })
}

func requested(m *manifest.Manifest) (entries []manifest.Entry) {
	for _, entry := range m.Entries {
		if entry.Action == manifest.Publish && entry.Reason == manifest.Requested {
			entries = append(entries, entry)
		}
	}
	return entries
}

// refusalsAt returns a new list of a document's refusals. It has taken over those of a page that was
// deleted from its path, so that deleting a page and adding it again gets round nothing.
func refusalsAt(r storage.Reader, path string, document uint64) (standing []Refusal) {
	if earlier := stateAt(r, path).Refused; earlier != 0 && earlier != document && repository.PathOf(r, earlier) == "" {
		standing = refusalsOf(r, earlier)
	}
	return joinRefusals(standing, refusalsOf(r, document))
}

func refusalsOf(r storage.Reader, document uint64) []Refusal {
	if refused := refusedDocuments.Get(r, storage.Ascending(document)); refused != nil {
		return refused.Refusals
	}
	return nil
}

func setRefusals(tx *storage.Tx, entry manifest.Entry, standing []Refusal) {
	state := stateAt(tx, entry.Path)
	if len(standing) == 0 {
		state.Refused = 0
		refusedDocuments.Delete(tx, storage.Ascending(entry.Document))
	} else {
		state.Refused = entry.Document
		refusedDocuments.Put(tx, &refusedDocument{Document: entry.Document, Refusals: standing})
	}
	state.save(tx)
}
