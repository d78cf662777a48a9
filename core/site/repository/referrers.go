package repository

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/core/site/prose"
	"github.com/wftui/wftui/core/site/reference"
)

// A document's Referrers say who wrote each of its links to assets and fragments, so that nobody can have
// something published by linking to it. They go by a link's text, since what that leads to can change. They
// keep the links that have gone, too, since an undo brings one back and a translation may hold a copy.
const (
	referrerSeparator = "\n" // which is in no user's name
	mostGoneLinks     = 32   // beyond that, their writers are kept together, under anyGoneLink
	anyGoneLink       = ""
)

// referrers returns a document's Referrers once it has new nodes.
func (w Writer) referrers(earlier *Info, root *content.Node) map[string]string {
	var known map[string]string
	if earlier != nil {
		known = earlier.Referrers
	}
	if len(w.Limited) == 0 && len(known) == 0 && len(w.carried) == 0 {
		return nil
	}
	links := embeddedLinks(root)
	if len(links) == 0 {
		return known
	}
	before, wasThere := embeddedLinks(earlier.Read(w.Tx)), map[string]bool{}
	for _, link := range before {
		wasThere[link.Text] = true
	}
	writers := map[string][]string{}
	for _, link := range links {
		switch {
		case wasThere[link.Text]:
			writers[link.Text] = ReferrersOf(known, link)
		case w.Cause.Kind == history.Undo || w.Cause.Kind == history.Restore || w.Cause.Kind == history.Step:
			writers[link.Text] = slices.Concat(w.Limited, FormerReferrersOf(known, link))
		default:
			writers[link.Text] = w.Limited
		}
		writers[link.Text] = slices.Concat(writers[link.Text], ReferrersOf(w.carried, link))
	}
	if w.Relinks || w.Cause.Kind == history.Step {
		addRewritten(writers, known, before, links)
	}
	referrers := goneLinks(known, writers)
	for text, names := range writers {
		setReferrers(referrers, text, names)
	}
	return referrers
}

// addRewritten gives each link that is new in a property the writers of those that have gone from it.
func addRewritten(writers map[string][]string, known map[string]string, before, after []reference.Link) {
	type property struct{ node, name string }
	replaced := map[property][]string{}
	for _, link := range without(before, after) {
		at := property{link.Node, link.Property}
		replaced[at] = append(replaced[at], ReferrersOf(known, link)...)
	}
	for _, link := range without(after, before) {
		writers[link.Text] = slices.Concat(writers[link.Text], replaced[property{link.Node, link.Property}])
	}
}

func without(links, others []reference.Link) []reference.Link {
	isOther := make(map[reference.Link]bool, len(others))
	for _, link := range others {
		isOther[link] = true
	}
	return slices.DeleteFunc(slices.Clone(links), func(link reference.Link) bool { return isOther[link] })
}

// goneLinks returns what Referrers keep of the links that a document no longer has.
func goneLinks(known map[string]string, present map[string][]string) map[string]string {
	gone := map[string]string{}
	for text, writers := range known {
		if _, stays := present[text]; !stays {
			gone[text] = writers
		}
	}
	if len(gone) > mostGoneLinks {
		all := splitReferrers(strings.Join(slices.Collect(maps.Values(gone)), referrerSeparator))
		clear(gone)
		setReferrers(gone, anyGoneLink, all)
	}
	return gone
}

// embeddedLinks returns a document's links to assets and fragments, and a Markdown page's prose.RelativeFiles.
// It may be given nil.
func embeddedLinks(root *content.Node) []reference.Link {
	if root == nil {
		return nil
	}
	links := slices.DeleteFunc(reference.Links(root), func(link reference.Link) bool { return !reference.IsEmbedded(link.Text) })
	if root.IsMarkdown() {
		for _, address := range prose.RelativeFiles(root) {
			links = append(links, reference.Link{Text: address})
		}
	}
	return links
}

func setReferrers(referrers map[string]string, text string, writers []string) {
	if len(writers) > 0 {
		referrers[text] = strings.Join(slices.Compact(slices.Sorted(slices.Values(writers))), referrerSeparator)
	}
}

func splitReferrers(writers string) []string {
	if writers == "" {
		return nil
	}
	return strings.Split(writers, referrerSeparator)
}

// ReferrersOf returns who wrote a link, by a document's Referrers. A step can write one from the words of several
// people. It leaves out those whose grants do not limit what they read.
func ReferrersOf(referrers map[string]string, link reference.Link) []string {
	writers := referrers[link.Text]
	if writers == "" {
		path, _ := link.Resolve(func(path string) bool { return referrers[path] != "" }) // format 1 noted assets' paths
		writers = referrers[path]
	}
	return splitReferrers(writers)
}

// FormerReferrersOf is ReferrersOf for a link that the document may have lost long ago.
func FormerReferrersOf(referrers map[string]string, link reference.Link) []string {
	if writers := ReferrersOf(referrers, link); len(writers) > 0 {
		return writers
	}
	return splitReferrers(referrers[anyGoneLink])
}

// WrittenLinks visits all that a document's Referrers say: each link, also one that has gone, with its writers.
func WrittenLinks(referrers map[string]string) iter.Seq2[reference.Link, []string] {
	return func(yield func(reference.Link, []string) bool) {
		for _, text := range slices.Sorted(maps.Keys(referrers)) {
			if !yield(reference.Link{Text: text}, splitReferrers(referrers[text])) {
				return
			}
		}
	}
}
