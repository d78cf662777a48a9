// Package translation remembers which text a language copy is to translate, hands out what is not
// translated yet, and turns the XLIFF that comes back into edits. Package xliff has the file format.
package translation

import (
	"cmp"
	"time"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/site/translation/xliff"
	"github.com/wftui/wftui/storage"
)

//go:generate go tool msgp -io=false -tests=false -unexported
//msgp:vartuple source
//msgp:newtime
//msgp:timezone utc

// source is what a language copy is to translate. Only content.OpTranslate changes it, so no edit can.
type source struct {
	Copy     uint64      // the number of its document, so that it follows a move
	Revision history.Ref // of the original; in format 1, of the copy before it was translated
	// First is the revision that the copy's text stands for until a translation has marked it with another.
	First                    history.Ref
	Since                    time.Time
	SourceLanguage, Language string // "" in format 1, where Revision has them
	SourceRoot, Root         string // of the two languages' pages
}

var sources = storage.NewTable("translation source", func(s *source) string { return storage.Ascending(s.Copy) })

func sourceOf(r storage.Reader, path string) *source {
	if info := repository.Stat(r, path); info != nil {
		return sources.Get(r, storage.Ascending(info.Revision.Document))
	}
	return nil
}

// Export returns the XLIFF of the language copy at a path.
func Export(r storage.Reader, path string) (string, error) {
	job, err := jobOf(r, path)
	if err != nil {
		return "", err
	}
	return job.Export(), r.Err()
}

// Edits returns what a translation, as XLIFF, does to a language copy, or why it does not fit.
func Edits(r storage.Reader, path, written string) ([]content.Edit, error) {
	job, err := jobOf(r, path)
	if err != nil {
		return nil, err
	}
	translated, err := job.Import(written)
	if err != nil {
		return nil, err
	}
	body := merger{translated}.merge(content.ContentName, bodyOf(job.Earlier), job.Source.Body(), job.Present.Body())
	return []content.Edit{{Op: content.OpMerge, Path: content.Join(job.Path, content.ContentName), Node: body}}, r.Err()
}

func bodyOf(document *content.Node) *content.Node {
	if document == nil {
		return nil
	}
	return document.Body()
}

// jobOf gathers the three states that a translation rests on, each with the language's own links.
func jobOf(r storage.Reader, path string) (xliff.Job, error) {
	path, _ = content.Split(path)
	kept := sourceOf(r, path)
	if kept == nil {
		return xliff.Job{}, xliff.NotACopy(path)
	}
	present, original := repository.Node(r, path), history.Read(r, kept.Revision)
	if original == nil || present.Body() == present {
		return xliff.Job{}, xliff.NotACopy(path)
	}
	links := localiser{reader: r, sourceRoot: kept.SourceRoot, root: kept.Root}
	job := xliff.Job{Path: path, Present: links.localise(present), Source: links.localise(kept.marked(original))}
	accepted := kept.acceptedIn(present)
	if earlier := cmp.Or(accepted, kept.First); earlier != (history.Ref{}) {
		job.Earlier = links.localise(kept.addressed(history.Read(r, earlier)))
	}
	if accepted != (history.Ref{}) {
		job.Accepted = links.localise(asAccepted(r, path, present))
	}
	job.Settled = accepted != history.Ref{} && accepted != kept.Revision
	return job, nil
}
