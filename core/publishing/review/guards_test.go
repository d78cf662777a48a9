package review_test

import (
	"testing"
	"time"

	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/publishing/review"
)

func clearRelease(c review.Case) (review.Clearance, error) {
	grounds, err := review.Approve(c)
	if err != nil {
		return review.Clearance{}, err
	}
	return review.ClearApproved(c, grounds)
}

func TestAReleaseHeedsRefusalsOnTimesAndCorrections(t *testing.T) {
	publishedSince := func(path string) func(*review.Case) {
		return func(c *review.Case) {
			c.Schedule = &review.Schedule{Number: 1, Due: noon, Pinned: true}
			c.Since[path] = []review.Event{{Action: manifest.Publish, Decided: 2}}
		}
	}
	check(t, clearRelease, []row{
		{"approved", all(), whole},
		{"one of two refuses", func(c *review.Case) {
			c.Decisions = append(c.Decisions, review.Decision{By: rob, Refuses: true, Shown: newsManifest()})
		}, "no: rob"},
		{"an onTime ahead", func(c *review.Case) { c.Manifest.Entries[0].OnTime = noon.Add(time.Second) }, "no: after the release's time"},
		{"an onTime that has come", func(c *review.Case) { c.Manifest.Entries[0].OnTime = noon }, whole},
		{"a correction where it withdraws", publishedSince(old), "no: which the release would take down"},
		{"its own revision has gone live", all(publishedSince(page), func(c *review.Case) { c.Manifest.Entries[0].Unchanged = true }), whole},
	})
}

func TestAPagePastItsOffTimeTakesDownEachUnprotectedPartOnce(t *testing.T) {
	const folder = page + "/folder"
	partOf := func(with, path string) manifest.Entry {
		return manifest.Entry{Path: path, Action: manifest.Withdraw, Reason: manifest.Part, With: with, Live: "f0"}
	}
	expired := func(path string) manifest.Entry {
		return manifest.Entry{Path: path, Action: manifest.Publish, Reason: manifest.Requested, Revision: "new", Live: "old", OffTime: noon}
	}
	asks := func(entries ...manifest.Entry) func(*review.Case) {
		return func(c *review.Case) {
			c.Manifest, c.Decisions = &manifest.Manifest{Entries: entries}, nil
			c.Expiries = map[string][]manifest.Entry{page: {partOf(page, part), partOf(page, folder), partOf(folder, folder+"/file")}}
		}
	}
	removed := partOf(page, part)
	removed.Reason = manifest.Removed
	check(t, review.Clear, []row{
		{"a part has been removed too", asks(expired(page), removed), "right -news -price.txt -folder -file"},
		{"a part has expired by itself", asks(expired(part), expired(page)), "right -price.txt -news -folder -file"},
		{"a protected folder keeps its files", all(asks(expired(page)), func(c *review.Case) {
			c.Holds[folder] = []review.Hold{{Kind: review.Protected, Path: folder, Models: []string{"legal"}}}
		}), "right -news -price.txt"},
	})
}
