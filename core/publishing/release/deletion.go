package release

import (
	"github.com/wftui/wftui/core/publishing/gate"
	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/storage"
)

// Stake is an entry of an approved release that has yet to go live.
type Stake struct {
	release string
	entry   manifest.Entry
}

// StakesIn returns the members that approved releases are to publish, and that deleting a path would take away.
func StakesIn(from storage.Reader, path string) (stakes []Stake) {
	claims := gate.Claims(from)
	if _, inner := content.Split(path); inner != "" || len(claims) == 0 {
		return nil
	}
	document := gate.DocumentAt(from, path) // which may have been approved at another path
	for _, claim := range claims {
		r := Get(from, claim.Release)
		if !r.IsFixed() {
			continue
		}
		for _, entry := range r.Drawing(from).Manifest.Entries {
			isMember := entry.Action == manifest.Publish && entry.Reason == manifest.Requested
			if isMember && (entry.Document == document || content.Within(entry.Path, path)) {
				stakes = append(stakes, Stake{release: r.Name, entry: entry})
			}
		}
	}
	return stakes
}

// HearOfDeletion takes the stakes in a path that has now been deleted, and returns what their owners are to be told.
func HearOfDeletion(g gate.Gate, stakes []Stake) (notices []Notice) {
	blocked := map[string]bool{}
	for _, stake := range stakes {
		if blocked[stake.release] {
			continue
		}
		r := Get(g.Tx, stake.release)
		live.Disturb(g.Tx, stake.entry.Path, stake.entry.Document)
		if obstacles := r.obstacles(g.Tx, []manifest.Entry{stake.entry}, g.Now); len(obstacles) > 0 {
			blocked[r.Name] = true
			notices = append(notices, r.tellBlocked(g.Tx, obstacles[0])...)
		}
	}
	return notices
}
