package gate

import (
	"slices"

	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/publishing/review"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/storage"
)

//go:generate go tool msgp -io=false -tests=false -unexported
//msgp:vartuple languageCopy

// languageCopy names the text that a document translates. Publishing the copy makes that text public too.
type languageCopy struct {
	Document uint64
	Original history.Ref
}

var languageCopies = storage.NewTable("language copy", func(c *languageCopy) string { return storage.Ascending(c.Document) })

// NoteOriginal records which revision of another document a document is to translate.
func NoteOriginal(tx *storage.Tx, document uint64, original history.Ref) {
	languageCopies.Put(tx, &languageCopy{Document: document, Original: original})
}

func isLanguageCopy(r storage.Reader, document uint64) bool {
	return languageCopies.Get(r, storage.Ascending(document)) != nil
}

// originalDocuments returns the document that another translates, and so on, as far as those still exist.
func originalDocuments(r storage.Reader, document *repository.Info) (originals []*repository.Info) {
	for seen := []uint64{document.Number()}; ; seen = append(seen, document.Number()) {
		copied := languageCopies.Get(r, storage.Ascending(document.Number()))
		if copied == nil || slices.Contains(seen, copied.Original.Document) {
			return originals
		}
		if document = repository.ByNumber(r, copied.Original.Document); document == nil {
			return originals
		}
		originals = append(originals, document)
	}
}

// originalsOf returns, as an entry, the original whose translation an entry would make public. If that is a
// translation itself, its own original follows.
func originalsOf(r storage.Reader, entry manifest.Entry) (originals []manifest.Entry) {
	if entry.Action != manifest.Publish || entry.Unchanged {
		return nil
	}
	for seen := []uint64{entry.Document}; ; seen = append(seen, entry.Document) {
		copied := languageCopies.Get(r, storage.Ascending(entry.Document))
		if copied == nil || slices.Contains(seen, copied.Original.Document) || isTranslationLive(r, entry) {
			return originals
		}
		original := copied.Original
		entry = manifest.Entry{
			Path: repository.PathOf(r, original.Document), Action: manifest.Publish, Document: original.Document, Version: original.Number,
		}
		originals = append(originals, entry)
	}
}

// isTranslationLive reports whether a copy's entry stands for the same text, or file, as what is live of it does.
func isTranslationLive(r storage.Reader, entry manifest.Entry) bool {
	publication := publicationOf(r, entry)
	if publication == nil {
		return false
	}
	before, after := history.ReadOutline(r, publication.Ref), history.ReadOutline(r, RefOf(entry))
	if before == nil || after == nil {
		return false
	}
	stays := func(name string) bool { return before.Body().Props[name].Equal(after.Body().Props[name]) }
	return stays(content.TranslatedProp) && stays(content.SourceProp)
}

// OriginalRefusals returns the refusals that stand against the originals of a manifest's translations.
func OriginalRefusals(r storage.Reader, m *manifest.Manifest) (standing []Refusal) {
	for _, entry := range m.Entries {
		for _, original := range originalsOf(r, entry) {
			standing = append(standing, refusalsAt(r, original.Path, original.Document)...)
		}
	}
	return standing
}

// originalConcerns returns those refusals for one entry. They name only its own path, since whoever reviews a
// copy may have no grant on the original.
func originalConcerns(r storage.Reader, entry manifest.Entry) (concerns []Concern) {
	for _, original := range originalsOf(r, entry) {
		for _, hold := range ownHolds(r, original.Path, original.Document) {
			if hold.Kind == review.Refused {
				concerns = append(concerns, Concern{Path: entry.Path, Hold: &hold, OfOriginal: true})
			}
		}
	}
	return concerns
}
