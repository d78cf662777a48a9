package gate

import (
	"path"
	"slices"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/core/site/reference"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/storage"
)

// Nobody can have something published, copied or shown by linking to it, unless they may read it. This file
// holds that rule, for what goes live along with a page and for what a translation copies along with it.

// readers knows who may read what.
type readers struct {
	r     storage.Reader
	known map[string]*access.Identity
}

func (rs *readers) mayRead(user, target string) bool {
	identity, found := rs.known[user]
	if !found {
		if rs.known == nil {
			rs.known = map[string]*access.Identity{}
		}
		identity = access.Identify(rs.r, user)
		rs.known[user] = identity
	}
	return identity != nil && identity.Can(access.Read, target)
}

// barredAmong returns one of a link's writers who may not read its target, or "". A Git source has no grants, but
// what it has written is known to all who can commit to it, and those are the link's other writers.
func (rs *readers) barredAmong(writers []string, target string) string {
	barred := slices.IndexFunc(writers, func(writer string) bool { return !rs.mayRead(writer, target) })
	if barred < 0 || slices.ContainsFunc(writers, func(writer string) bool { return access.IsSource(writer) && hasWritten(rs.r, writer, target) }) {
		return ""
	}
	return writers[barred]
}

func hasWritten(r storage.Reader, name, path string) bool {
	if document := repository.Stat(r, path); document != nil {
		for revision := range history.List(r, document.Revision) {
			if revision.By == name {
				return true
			}
		}
	}
	return false
}

// mayFollow reports whether all who wrote a document's link may read its target. A step has copied a translation's
// links, so those are also by whoever wrote them in its originals; that matters only if the link would publish something.
func (rs *readers) mayFollow(document *repository.Info, link reference.Link, target string) bool {
	if rs.barredAmong(repository.ReferrersOf(document.Referrers, link), target) != "" {
		return false
	}
	if isLiveAsItIs(rs.r, target) {
		return true
	}
	for _, original := range originalDocuments(rs.r, document) {
		if rs.barredAmong(repository.FormerReferrersOf(original.Referrers, link), target) != "" {
			return false
		}
		// A translation may have turned a link to another language's asset of the same name.
		for written, writers := range repository.WrittenLinks(original.Referrers) {
			if path.Base(written.Text) == path.Base(link.Text) && rs.barredAmong(writers, target) != "" && !rs.mayReadTargetOf(writers, written) {
				return false
			}
		}
	}
	return true
}

func (rs *readers) mayReadTargetOf(writers []string, link reference.Link) bool {
	target, found := link.Resolve(func(path string) bool { return repository.IsPageOrAsset(rs.r, path) })
	return found && rs.barredAmong(writers, target) == ""
}

// mayShowCopy is mayFollow for a file that was copied for a language copy. Its link was written for the source of that file.
func (rs *readers) mayShowCopy(page *repository.Info, address, file string) bool {
	source := file
	if sources := originalDocuments(rs.r, repository.Stat(rs.r, file)); len(sources) > 0 {
		source, _ = repository.LastPath(rs.r, sources[len(sources)-1].Number())
	}
	if isLiveAsItIs(rs.r, file) || isLiveAsItIs(rs.r, source) {
		return true
	}
	return !slices.ContainsFunc(originalDocuments(rs.r, page), func(original *repository.Info) bool {
		writers := repository.FormerReferrersOf(original.Referrers, reference.Link{Text: address})
		return rs.barredAmong(writers, source) != "" && rs.barredAmong(writers, file) != ""
	})
}

// CheckCopyAlong refuses to copy a document along with a page, if someone who has linked the page to it may not read it.
func CheckCopyAlong(r storage.Reader, page, target string) error {
	document := repository.Stat(r, page)
	if document == nil || page == target || isLiveAsItIs(r, target) {
		return nil
	}
	rs := readers{r: r}
	for _, linking := range append(originalDocuments(r, document), document) {
		for link, writers := range repository.WrittenLinks(linking.Referrers) {
			if !leadsTo(page, link, target) {
				continue
			}
			if writer := rs.barredAmong(writers, target); writer != "" {
				return fault.Denied.New("%s has linked %s to %s, and may not read that; publish it first, let them read it, or remove the link",
					writer, page, target)
			}
		}
	}
	return nil
}

func leadsTo(page string, link reference.Link, target string) bool {
	if !path.IsAbs(link.Text) {
		return path.Join(page, link.Text) == target
	}
	_, found := link.Resolve(func(path string) bool { return path == target })
	return found
}

func isLiveAsItIs(r storage.Reader, path string) bool {
	publication, document := live.Publications.Get(r, path), repository.Stat(r, path)
	return publication != nil && document != nil && publication.Ref == document.Revision
}
