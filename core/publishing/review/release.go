package review

import (
	"time"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/publishing/manifest"
)

// A release is cleared in two steps, since it may wait for its time and may be too big for one commit.
// Approve judges its decisions once, on the whole manifest. ClearApproved then judges, for any piece of
// that manifest, what has happened to its paths.

// Approve returns the grounds on which a case's manifest may take effect, as far as its decisions and
// rights go. It fails as Clear does.
func Approve(c Case) (Grounds, error) {
	if err := c.checkRefusals(); err != nil {
		return Grounds{}, err
	}
	grounds, err := c.checkApprovals()
	if err != nil {
		return Grounds{}, err
	}
	return grounds, c.checkRights()
}

// Obstacle is why an entry keeps its release from going live.
type Obstacle struct {
	Path string
	Err  error
}

// Obstacles returns all that keeps a case's manifest from taking effect whole, at the case's time.
func Obstacles(c Case, reviewed bool) (obstacles []Obstacle) {
	for _, entry := range Screen(c).Entries {
		if err := c.checkEntry(entry, reviewed); err != nil {
			obstacles = append(obstacles, Obstacle{Path: entry.Path, Err: err})
		}
	}
	return obstacles
}

func (c Case) checkEntry(entry manifest.Entry, reviewed bool) error {
	if why := c.Lost[entry.Path]; why != "" {
		return fault.Conflict.New("%s %s since the release was approved", entry.Path, why)
	}
	if event := c.overtaking(entry); event != nil && entry.Reason == manifest.Requested {
		return fault.Conflict.New("%s %s, which the release would undo", entry.Path, event)
	}
	if event := c.correction(entry); event != nil {
		return fault.Conflict.New("%s %s, which the release would take down", entry.Path, event)
	}
	if entry.Action == manifest.Publish && entry.OnTime.After(c.Now) {
		return fault.Conflict.New("%s has the onTime %s, which is after the release's time", entry.Path, entry.OnTime.Format(time.RFC3339))
	}
	c.Manifest = &manifest.Manifest{Entries: []manifest.Entry{entry}}
	return c.checkHolds(reviewed)
}

// ClearApproved decides on entries that Approve has given grounds for.
func ClearApproved(c Case, grounds Grounds) (Clearance, error) {
	if obstacles := Obstacles(c, grounds.Cause == ByReview); len(obstacles) > 0 {
		return Clearance{}, obstacles[0].Err
	}
	c.Manifest = Screen(c)
	now, _ := c.honourTimes() // an onTime that lies ahead is an obstacle
	return Clearance{manifest: now, grounds: grounds, authors: c.Authors, schedule: c.Schedule}, nil
}
