package review

import (
	"slices"

	"github.com/wftui/wftui/core/publishing/manifest"
)

// Forecast returns what a case's manifest would do at the case's time or at its onTimes, for a task to show.
func Forecast(c Case) *manifest.Manifest {
	now, deferred := c.honourTimes()
	now.Subject, now.ThenWithdraws, now.Deletes = c.Manifest.Subject, c.Manifest.ThenWithdraws, c.Manifest.Deletes
	now.Entries = append(now.Entries, deferred...)
	return now
}

// honourTimes sets aside the entries whose onTime lies ahead, and turns those whose offTime has passed into
// withdrawals, with their parts. Holds were checked only on what was to change, so it spares a protected part.
func (c Case) honourTimes() (now *manifest.Manifest, deferred []manifest.Entry) {
	now = &manifest.Manifest{LeftOut: slices.Clip(c.Manifest.LeftOut)}
	expired, spared := map[string]bool{}, map[string]bool{}
	takeDown := func(entry manifest.Entry) {
		switch why := c.protectionOf(entry); {
		case expired[entry.Path] || spared[entry.Path]:
		case entry.Reason == manifest.Part && spared[entry.With]:
			spared[entry.Path] = true
		case why != "":
			spared[entry.Path] = true
			now.LeftOut = append(now.LeftOut, manifest.Omission{Path: entry.Path, Why: why})
		default:
			expired[entry.Path] = true
			now.LeftOut = append(now.LeftOut, manifest.Omission{Path: entry.Path, Why: "is past its offTime"})
			now.Entries = append(now.Entries, manifest.Entry{
				Path: entry.Path, Action: manifest.Withdraw, Reason: entry.Reason, With: entry.With, Document: entry.Document,
				Live: entry.Live, Unchanged: entry.Live == "",
			})
		}
	}
	for _, entry := range c.Manifest.Entries {
		switch {
		case expired[entry.Path] || spared[entry.Path]:
		case entry.Action == manifest.Publish && entry.Reason == manifest.Part && (expired[entry.With] || spared[entry.With]):
			takeDown(entry)
		case entry.OnTime.After(c.Now):
			deferred = append(deferred, entry)
		case entry.ExpiresFirst(c.Now):
			takeDown(entry)
			for _, part := range c.Expiries[entry.Path] {
				takeDown(part)
			}
		default:
			now.Entries = append(now.Entries, entry)
		}
	}
	return now, deferred
}
