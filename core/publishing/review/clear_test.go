package review_test

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"strings"
	"testing"
	"time"

	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/publishing/review"
)

const (
	page  = "/content/site/news"
	part  = page + "/price.txt"
	asset = "/content/dam/photo.png"
	old   = "/content/site/old"
)

var (
	noon      = time.Date(2027, 3, 1, 12, 0, 0, 0, time.UTC)
	ann, rita = review.Person{User: "ann"}, review.Person{User: "rita"}
	rob       = review.Person{User: "rob"}
)

// newsManifest publishes a moved page with a part and an asset.
func newsManifest() *manifest.Manifest {
	return &manifest.Manifest{Subject: "news", Entries: []manifest.Entry{
		{Path: page, Action: manifest.Publish, Reason: manifest.Requested, Document: 1, Revision: "p2", Live: "p1"},
		{Path: part, Action: manifest.Publish, Reason: manifest.Part, With: page, Document: 2, Revision: "f1"},
		{Path: asset, Action: manifest.Publish, Reason: manifest.Referenced, With: page, Document: 3, Revision: "a1"},
		{Path: old, Action: manifest.Withdraw, Reason: manifest.Moved, With: page, Document: 1, Live: "p0"},
	}}
}

func takeDown() *manifest.Manifest {
	return &manifest.Manifest{Entries: []manifest.Entry{{Path: page, Action: manifest.Withdraw, Reason: manifest.Requested, Document: 1, Live: "p1"}}}
}

// approvedCase is a case that is cleared whole. Each row of a test changes one thing about it.
func approvedCase() review.Case {
	return review.Case{
		Manifest: newsManifest(), Now: noon,
		Origin:      review.Origin{Requester: ann, Request: 7, Models: []string{"inner", "light"}},
		Decisions:   []review.Decision{{By: rita, Revision: "shown", Shown: newsManifest()}},
		NeedPublish: func(string) error { return nil }, RequesterMayPublish: func(string) bool { return false },
		Authors: map[string]review.Authorship{page: {People: []review.Person{ann}}}, Holds: map[string][]review.Hold{}, Since: map[string][]review.Event{},
	}
}

// outcome puts a decision into words: the cause and what happens, or the refusal.
func outcome(clearance review.Clearance, err error) string {
	if err != nil {
		return fmt.Sprintf("no: %v", err)
	}
	grounds := clearance.Grounds()
	words := append([]string{string(grounds.Cause)}, review.Names(grounds.Approvers)...)
	for _, entry := range clearance.Entries() {
		words = append(words, map[manifest.Action]string{manifest.Publish: "+", manifest.Withdraw: "-"}[entry.Action]+path.Base(entry.Path))
	}
	for _, entry := range clearance.Deferred() {
		words = append(words, "later:"+path.Base(entry.Path))
	}
	return strings.Join(words, " ")
}

const (
	whole        = "review rita +news +price.txt +photo.png -old"
	wholeByRight = "right +news +price.txt +photo.png -old"
	withoutAsset = "review rita +news +price.txt -old"
)

type row struct {
	name   string
	change func(c *review.Case)
	want   string // exactly, or for a refusal, "no: " and a part of it
}

func check(t *testing.T, decide func(review.Case) (review.Clearance, error), rows []row) {
	t.Helper()
	for _, row := range rows {
		c := approvedCase()
		row.change(&c)
		got := outcome(decide(c))
		part, refused := strings.CutPrefix(row.want, "no: ")
		if got != row.want && (!refused || !strings.HasPrefix(got, "no: ") || !strings.Contains(got, part)) {
			t.Errorf("%s:\n got %s\nwant %s", row.name, got, row.want)
		}
	}
}

func all(changes ...func(*review.Case)) func(*review.Case) {
	return func(c *review.Case) {
		for _, change := range changes {
			change(c)
		}
	}
}

func unreviewed(c *review.Case)  { c.Decisions = nil }
func overridden(c *review.Case)  { c.Origin.Override = "urgent" }
func withdrawing(c *review.Case) { c.Manifest, c.Decisions[0].Shown = takeDown(), takeDown() }
func aside(c *review.Case)       { c.Aside = true }

func entry(i int, change func(*manifest.Entry)) func(*review.Case) {
	return func(c *review.Case) { change(&c.Manifest.Entries[i]) }
}

func edited(i int) func(*review.Case) {
	return entry(i, func(e *manifest.Entry) { e.Revision = "edited" })
}
func isLive(i int) func(*review.Case) {
	return entry(i, func(e *manifest.Entry) { e.Unchanged = true })
}

func decided(decision review.Decision) func(*review.Case) {
	return func(c *review.Case) { c.Decisions = append(c.Decisions, decision) }
}

func TestTheZeroClearanceAllowsNothing(t *testing.T) {
	if entries := new(review.Clearance).Entries(); len(entries) > 0 {
		t.Errorf("it allows %v", entries)
	}
}

func TestEveryApproverHasSeenEveryEntry(t *testing.T) {
	below := manifest.Entry{Path: page + "/child", Action: manifest.Withdraw, Reason: manifest.Below, With: page, Document: 9}
	adding := func(e manifest.Entry) func(*review.Case) {
		return func(c *review.Case) { c.Manifest.Entries = append(c.Manifest.Entries, e) }
	}
	check(t, review.Clear, []row{
		{"as shown", all(), whole},
		{"without a review", unreviewed, wholeByRight},
		{"the page was edited", edited(0), "no: news has changed"},
		{"a part was edited", edited(1), "no: price.txt has changed"},
		{"an asset was edited", edited(2), "no: photo.png has changed"},
		{"the page was moved", entry(0, func(e *manifest.Entry) { e.Path += "-free" }), "no: news-free has changed"},
		{"its parts were reordered", entry(0, func(e *manifest.Entry) { e.Children = []string{"b", "a"} }), "no: news has changed"},
		{"the page went back to what is live", all(edited(0), isLive(0)), "no: news has changed"},
		{"another request has published the asset's edit", all(edited(2), isLive(2)), whole},
		{"a second approver", decided(review.Decision{By: rob, Shown: newsManifest()}), "review rita rob +news +price.txt +photo.png -old"},
		{"one approver twice", decided(review.Decision{By: rita, Shown: newsManifest()}), whole},
		{"a second approver saw less", decided(review.Decision{By: rob, Shown: newsManifest().WithoutReferences()}), "no: photo.png has changed"},
		{"what was approved is unknown", decided(review.Decision{By: rob}), "no: news has changed"},
		{"a timeout alone", all(unreviewed, decided(review.Decision{Shown: newsManifest()})), "timeout +news +price.txt +photo.png -old"},
		{"a timeout and a person", decided(review.Decision{Shown: newsManifest()}), whole},
		{"an unshown withdrawal", adding(below), "no: child has changed"},
		{"an agreed take-down", withdrawing, "review rita -news"},
		{"a take-down follows its page", all(withdrawing, entry(0, func(e *manifest.Entry) { e.Path = old })), "review rita -old"},
		{"a take-down keeps its address", all(withdrawing, entry(0, func(e *manifest.Entry) { e.Document = 5 })), "review rita -news"},
		{"a take-down takes a new part", all(withdrawing, adding(manifest.Entry{Path: part, Action: manifest.Withdraw, Reason: manifest.Part})), "review rita -news -price.txt"},
		{"a take-down of what was only to be published", func(c *review.Case) { c.Manifest = takeDown(); c.Decisions[0].Shown.Entries[3].Document = 8 }, "no: news has changed"},
		{"a campaign's end", func(c *review.Case) {
			c.Manifest, c.Decisions[0].Shown.ThenWithdraws, c.Decisions[0].Shown.Entries[3].Document = takeDown(), true, 8
		}, "review rita -news"},
	})
}

func TestAStepsOwnChoiceOfPathTakesNoUnshownDraft(t *testing.T) {
	check(t, review.Clear, []row{
		{"it was shown", aside, whole},
		{"a person's draft", all(aside, edited(0)), "no: changes by ann that no reviewer"},
		{"what steps have made", all(aside, edited(2)), wholeByRight},
		{"the requester may publish it", all(aside, edited(0), func(c *review.Case) { c.RequesterMayPublish = func(string) bool { return true } }), wholeByRight},
	})
}

func TestNothingIsPublishedAfterARefusal(t *testing.T) {
	refusal := review.Decision{By: rob, Refuses: true, Shown: newsManifest()}
	check(t, review.Clear, []row{
		{"beside an approval", decided(refusal), "no: rob refused"},
		{"with an override", all(decided(refusal), overridden), "no: rob refused"},
		{"a refused page is taken down", all(withdrawing, unreviewed, decided(refusal)), "right -news"},
		{"a refused take-down", all(withdrawing, decided(review.Decision{By: rob, Refuses: true, Shown: takeDown()})), "no: rob refused"},
	})
}

func TestEachPathNeedsTheRightToPublish(t *testing.T) {
	denied := func(closed string) func(*review.Case) {
		return func(c *review.Case) {
			c.NeedPublish = func(path string) error {
				if path == closed {
					return errors.New("no grant on " + path)
				}
				return nil
			}
		}
	}
	check(t, review.Clear, []row{
		{"the page", denied(page), "no: no grant on " + page},
		{"the page, though it is live", all(denied(page), isLive(0)), "no: no grant on " + page},
		{"an asset", denied(asset), "no: no grant on " + asset},
		{"an asset that is live", all(denied(asset), isLive(2)), whole},
		{"an old address", denied(old), "no: before a move: no grant on " + old},
	})
}

func held(at string, hold review.Hold) func(*review.Case) {
	hold.Path = cmp.Or(hold.Path, at)
	return func(c *review.Case) { c.Holds[at] = append(c.Holds[at], hold) }
}

var (
	refused   = review.Hold{Kind: review.Refused, Request: 3, By: "lex", Comment: "Libellous", Time: noon.Add(-time.Hour), Revision: "p2"}
	inReview  = review.Hold{Kind: review.InReview, Request: 3, Model: "legal", Time: noon.Add(-time.Hour), Revision: "p2"}
	protected = review.Hold{Kind: review.Protected, Path: "/content", Models: []string{"legal"}}
)

func TestHoldsBindThePage(t *testing.T) {
	own, around, allowed := inReview, refused, protected
	own.Request, around.Path, allowed.Models = 7, "/content/site", []string{"legal", "light"}
	check(t, review.Clear, []row{
		{"a refusal", held(page, refused), `no: refused by lex in instance 3 ("Libellous")`},
		{"a refusal, without a review", all(unreviewed, held(page, refused)), "no: refused by lex"},
		{"another review", held(page, inReview), "no: in review in instance 3 of legal"},
		{"its own review", held(page, own), whole},
		{"a protection", held(page, protected), "no: only legal may publish"},
		{"a protection that names a containing model", held(page, allowed), whole},
		{"a protected old address", held(old, protected), "no: only legal may publish"},
		{"a protected take-down", all(withdrawing, held(page, protected)), "no: only legal may publish"},
		{"the take-down of a page in review", all(withdrawing, held(page, inReview), held(page, refused)), "review rita -news"},
		{"an override", all(overridden, held(page, refused), held(page, inReview), held(page, protected), held(part, protected)), whole},
		{"a refused asset", held(asset, refused), withoutAsset},
		{"a refused asset, with an override", all(overridden, held(asset, refused)), withoutAsset},
		{"an asset in review", held(asset, inReview), withoutAsset},
		{"a protected asset", held(asset, protected), withoutAsset},
		{"an asset in review that is live as it is", all(isLive(2), held(asset, inReview)), whole},
		{"a refused part", held(part, refused), "review rita +news +photo.png -old"},
		{"what a refused part brings along", all(held(part, refused), entry(2, func(e *manifest.Entry) { e.With = part })), "review rita +news -old"},
		{"a refusal around it, with a review of its own", held(page, around), whole},
		{"a refusal around it, without", all(unreviewed, held(page, around)), "no: lies in /content/site, which was refused"},
	})
}

func TestARequestIsRefusedAtItsStartIfItCannotSucceed(t *testing.T) {
	admit := func(c review.Case) (review.Clearance, error) {
		return review.Clearance{}, review.Admit(c, len(c.Decisions) > 0)
	}
	check(t, admit, []row{
		{"a review of a refused page", held(page, refused), ""},
		{"no review of a refused page", all(unreviewed, held(page, refused)), "no: refused by lex"},
		{"a second review", held(page, inReview), "no: in review"},
		{"a lighter review", held(page, protected), "no: protected"},
	})
}

// scheduled makes the case a schedule that was made two hours ago, as decision 10, and is due now.
func scheduled(pinned bool) func(*review.Case) {
	return func(c *review.Case) {
		c.Schedule = &review.Schedule{Number: 10, Made: noon.Add(-2 * time.Hour), Due: noon, Pinned: pinned}
	}
}

func since(at string, action manifest.Action, decision uint64, due time.Time) func(*review.Case) {
	return func(c *review.Case) {
		c.Since[at] = append(c.Since[at], review.Event{Action: action, Decided: decision, Due: due})
	}
}

func TestTheNewerDecisionWins(t *testing.T) {
	var atOnce time.Time
	before, after, pinned := noon.Add(-time.Minute), noon.Add(time.Minute), scheduled(true)
	laterDraft, earlier := inReview, inReview
	laterDraft.Revision, earlier.Revision, earlier.Time = "p3", "p3", noon.Add(-3*time.Hour)
	check(t, review.Clear, []row{
		{"nothing has happened", pinned, whole},
		{"a correction", all(pinned, since(page, manifest.Publish, 11, atOnce)), "no: lapsed"},
		{"an older schedule has fired", all(pinned, since(page, manifest.Publish, 9, before)), whole},
		{"the same revision was published", all(pinned, isLive(0), since(page, manifest.Publish, 11, atOnce)), whole},
		{"a correction, without a pin", all(scheduled(false), since(page, manifest.Publish, 11, atOnce)), whole},
		{"a withdrawal", all(scheduled(false), since(page, manifest.Withdraw, 11, atOnce)), "no: withdrawn by a newer decision"},
		{"a withdrawal that was due earlier", all(pinned, since(page, manifest.Withdraw, 11, before)), whole},
		{"a withdrawal that was due later fired first", all(pinned, since(page, manifest.Withdraw, 9, after)), "no: lapsed"},
		{"an asset was corrected", all(pinned, since(asset, manifest.Publish, 11, atOnce)), withoutAsset},
		{"an asset was withdrawn", all(pinned, since(asset, manifest.Withdraw, 11, atOnce)), withoutAsset},
		{"a take-down after a correction", all(pinned, withdrawing, since(page, manifest.Publish, 11, atOnce)), "review rita -news"},
		{"a publication that was due later fired first", all(pinned, withdrawing, since(page, manifest.Publish, 9, after)), "no: lapsed"},
		{"a later draft is in review", all(pinned, held(page, laterDraft)), whole},
		{"a later draft is in review, without a pin", all(scheduled(false), held(page, laterDraft)), "no: in review"},
		{"the pinned revision was refused since", all(pinned, held(page, refused)), "no: refused by lex"},
		{"a review was open before the pin", all(pinned, held(page, earlier)), "no: in review"},
	})
}

func TestOnTimeAndOffTime(t *testing.T) {
	times := func(i int, on, off time.Duration) func(*review.Case) {
		return entry(i, func(e *manifest.Entry) { e.OnTime, e.OffTime = noon.Add(on), noon.Add(off) })
	}
	check(t, review.Clear, []row{
		{"within them", times(2, 0, time.Second), whole},
		{"before the onTime", times(2, time.Second, time.Hour), withoutAsset + " later:photo.png"},
		{"a page's offTime takes its parts", times(0, -time.Hour, 0), "review rita -news -price.txt +photo.png -old"},
		{"but not a protected one", all(times(0, -time.Hour, 0), isLive(1), held(part, protected)), "review rita -news +photo.png -old"},
		{"nor the offTime of what is live already", all(times(2, -time.Hour, 0), isLive(2)), whole},
		{"at the offTime", times(2, -time.Hour, 0), "review rita +news +price.txt -photo.png -old"},
	})

	earlier := refused
	earlier.Time = noon.Add(-3 * time.Hour)
	clearDeferred := func(c review.Case) (review.Clearance, error) {
		all(unreviewed, scheduled(true))(&c)
		return review.ClearDeferred(c, review.Grounds{Origin: c.Origin, Cause: review.ByReview, Approvers: []review.Person{rita}})
	}
	check(t, clearDeferred, []row{
		{"it keeps its grounds", held(page, earlier), whole},
		{"it was protected since", held(page, protected), "no: protected"},
		{"it had an override for that", all(overridden, held(page, protected)), whole},
		{"it was refused since", all(overridden, held(page, refused)), "no: refused by lex"},
		{"it was withdrawn since", since(page, manifest.Withdraw, 11, time.Time{}), "no: lapsed"},
	})

	if got := outcome(review.ClearExpiry(review.Case{Manifest: &manifest.Manifest{Entries: append(takeDown().Entries, newsManifest().Entries[2])}}, noon), nil); got != "offTime -news" {
		t.Errorf("an offTime allows %s", got)
	}
}
