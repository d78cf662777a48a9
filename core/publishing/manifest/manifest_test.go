package manifest_test

import (
	"testing"
	"time"

	"github.com/wftui/wftui/core/publishing/manifest"
)

func news() *manifest.Manifest {
	return &manifest.Manifest{Subject: "news", Entries: []manifest.Entry{
		{Path: "/news", Action: manifest.Publish, Reason: manifest.Requested, Revision: "p1", Children: []string{"a", "b"}},
		{Path: "/dam/photo", Action: manifest.Publish, Reason: manifest.Referenced, With: "/news", Revision: "a1"},
	}}
}

func TestARevisionNamesWhatWouldHappenAndNotWhatIsLive(t *testing.T) {
	for name, row := range map[string]struct {
		change       func(m *manifest.Manifest)
		same, covers bool
	}{
		"what is live":       {func(m *manifest.Manifest) { m.Entries[1].Live, m.Entries[1].Unchanged = "a1", true }, true, true},
		"an entry less":      {func(m *manifest.Manifest) { m.Entries = m.Entries[:1] }, false, true},
		"a later withdrawal": {func(m *manifest.Manifest) { m.ThenWithdraws = true }, false, true},
		"the subject":        {func(m *manifest.Manifest) { m.Subject = "other" }, false, false},
		"a path":             {func(m *manifest.Manifest) { m.Entries[1].Path = "/dam/other" }, false, false},
		"an action":          {func(m *manifest.Manifest) { m.Entries[1].Action = manifest.Withdraw }, false, false},
		"a revision":         {func(m *manifest.Manifest) { m.Entries[1].Revision = "a2" }, false, false},
		"the parts' order":   {func(m *manifest.Manifest) { m.Entries[0].Children = []string{"b", "a"} }, false, false},
	} {
		later := news()
		row.change(later)
		if same, covers := later.Revision() == news().Revision(), news().Covers(later); same != row.same || covers != row.covers {
			t.Errorf("%s: the revision stays: %t; the earlier one covers it: %t", name, same, covers)
		}
	}
}

func TestOnlyANewReferenceOrWithdrawalWidensAManifest(t *testing.T) {
	for want, entries := range map[bool][]manifest.Entry{
		true: {{Path: "/dam/x", Action: manifest.Publish, Reason: manifest.Referenced}, {Path: "/old", Action: manifest.Withdraw, Reason: manifest.Below}},
		false: {
			{Path: "/news/x", Action: manifest.Publish, Reason: manifest.Part},
			{Path: "/dam/x", Action: manifest.Publish, Reason: manifest.Referenced, Unchanged: true},
			{Path: "/news", Action: manifest.Withdraw, Reason: manifest.Moved},
		},
	} {
		for _, entry := range entries {
			later := news()
			later.Entries = append(later.Entries, entry)
			if later.Widens(news(), time.Time{}) != want {
				t.Errorf("%+v widens it: %t", entry, !want)
			}
		}
	}
}

func TestAMovedManifestKeepsItsReferencesWhereTheyAre(t *testing.T) {
	moved := news().Moved("/news", "/archive/news").Entries
	if moved[0].Path != "/archive/news" || moved[1].Path != "/dam/photo" || moved[1].With != "/archive/news" {
		t.Errorf("got %+v", moved)
	}
}
