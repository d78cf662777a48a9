package gate

import (
	"iter"
	"slices"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/wftui/wftui/core/publishing/review"
	"github.com/wftui/wftui/storage"
)

//go:generate go tool msgp -io=false -tests=false -unexported
//msgp:vartuple Claim claimList
//msgp:newtime
//msgp:timezone utc

// Claim is a release that has yet to go live, as other requests see it. It does for all its pages what a
// Request does for one, and costs one write however many they are.
type Claim struct {
	Release   string
	Request   uint64 // 0 while it is a draft
	Model     string
	By        string
	Submitted time.Time
	Reviewing bool
	Due       time.Time // zero unless it is scheduled

	Publishes, Withdraws PageSet
	Needs                PageSet // once it is fixed; see DrawnRelease
}

// claimList is one record, so that the commit loop needs no scan.
type claimList struct{ Claims []Claim }

var claimLists = storage.NewTable("release claims", func(*claimList) string { return "" }).Remembered()

// Claims returns them all.
func Claims(r storage.Reader) []Claim {
	if list := claimLists.Get(r, ""); list != nil {
		return list.Claims
	}
	return nil
}

// ClaimsOn returns the claims on a page, at its path or wherever it was when it was added.
func ClaimsOn(r storage.Reader, path string, document uint64) (claims []Claim) {
	for _, claim := range Claims(r) {
		if claim.Has(path, document) {
			claims = append(claims, claim)
		}
	}
	return claims
}

// Has reports whether the release publishes or withdraws a page.
func (c *Claim) Has(path string, document uint64) bool {
	return c.Publishes.has(path, document) || c.Withdraws.has(path, document)
}

// ReliesOn reports whether the release needs a path to stay live.
func (c *Claim) ReliesOn(path string) bool { return c.Needs.has(path, 0) }

// SetClaim records a release's claim in place of the one that it had.
func SetClaim(tx *storage.Tx, claim Claim) {
	claimLists.Put(tx, &claimList{Claims: append(claimsBut(tx, claim.Release), claim)})
}

// DropClaim ends a release's claim.
func DropClaim(tx *storage.Tx, release string) {
	if rest := claimsBut(tx, release); len(rest) < len(Claims(tx)) {
		claimLists.Put(tx, &claimList{Claims: rest})
	}
}

func claimsBut(r storage.Reader, release string) []Claim {
	return slices.DeleteFunc(slices.Clone(Claims(r)), func(c Claim) bool { return c.Release == release })
}

// claimHolds returns the open reviews of the releases that publish a document.
func claimHolds(r storage.Reader, path string, document uint64) (holds []review.Hold) {
	for _, claim := range Claims(r) {
		if claim.Reviewing && claim.Publishes.has(path, document) {
			holds = append(holds, review.Hold{
				Kind: review.InReview, Path: path, Request: claim.Request, Release: claim.Release, Model: claim.Model, By: claim.By,
				Time: claim.Submitted, Revision: presentRevision(r, path),
			})
		}
	}
	return holds
}

// PageSet holds pages by the hashes of their paths and by their documents' numbers. The numbers are sorted.
type PageSet []uint64

// NewPageSet makes a set of paths, each with the number of its document or 0.
func NewPageSet(pages iter.Seq2[string, uint64]) (set PageSet) {
	for path, document := range pages {
		set = append(set, xxhash.Sum64String(path))
		if document != 0 {
			set = append(set, document)
		}
	}
	slices.Sort(set)
	return set
}

func (s PageSet) has(path string, document uint64) bool {
	_, byPath := slices.BinarySearch(s, xxhash.Sum64String(path))
	_, byDocument := slices.BinarySearch(s, document)
	return byPath || byDocument
}
