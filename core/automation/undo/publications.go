package undo

import (
	"errors"
	"maps"
	"slices"

	"github.com/wftui/wftui/core/publishing/gate"
	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/publishing/release"
	"github.com/wftui/wftui/core/publishing/review"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/storage"
)

// Publication is the rows of the log that a run has added for one page or asset, with its parts and its old
// address. They are rolled back together.
type Publication struct {
	Item int
	Path string
	rows []uint64
	// waiting, if not 0, says that it has no rows yet, and numbers the schedule that waits for its onTime.
	waiting uint64
}

// PublicationsOf returns what a run has changed in public, or is yet to. That comes first, before its time does.
// What only went along with pages comes last, since it can come down only after them.
func PublicationsOf(r storage.Reader, run uint64) []*Publication {
	type logged struct {
		number uint64
		item   int
		path   string
	}
	var rows []logged
	together, wentAlong := groups{}, map[string]bool{}
	published, displaced := map[uint64]string{}, map[uint64]string{} // paths by document
	for _, row := range live.RowsOfRun(r, run) {
		rows = append(rows, logged{row.Number, row.Grounds.Origin.Item, row.Path})
		if row.Reason == manifest.Referenced {
			wentAlong[row.Path] = true
		} else if row.With != "" {
			together.join(row.Path, row.With)
		}
		if row.Action == manifest.Publish {
			published[row.Ref.Document] = row.Path
		}
		if !row.Replaced.IsZero() && row.Replaced.Document != row.Ref.Document {
			displaced[row.Replaced.Document] = row.Path
		}
	}
	for _, document := range slices.Sorted(maps.Keys(displaced)) { // another page has taken the old address of one that moved
		if path := published[document]; path != "" {
			together.join(displaced[document], path)
		}
	}
	var pages, references []*Publication
	for path, deferral := range gate.Deferrals.Scan(r, storage.Range{}) {
		if origin := deferral.Grounds.Origin; origin.Run == run {
			pages = append(pages, &Publication{Item: origin.Item, Path: path, waiting: deferral.Schedule.Number})
		}
	}
	byPath := map[string]*Publication{}
	for _, row := range rows {
		top := together.top(row.path)
		p := byPath[top]
		if p == nil {
			p = &Publication{Path: top}
			byPath[top] = p
			if wentAlong[top] {
				references = append(references, p)
			} else {
				pages = append(pages, p)
			}
		}
		p.Item, p.rows = row.item, append(p.rows, row.number)
	}
	return append(pages, references...)
}

// groups has, for each path that is rolled back with others, one that is nearer to their top.
type groups map[string]string

func (g groups) top(path string) string {
	for g[path] != "" {
		path = g[path]
	}
	return path
}

func (g groups) join(path, with string) {
	if path, with = g.top(path), g.top(with); path != with {
		g[path] = with
	}
}

// RollBack puts back through the gate what the publications replaced.
func (j *Job) RollBack(publications []*Publication, origin review.Origin) error {
	const atOnce = 16
	done := 0
	for some := range slices.Chunk(publications, atOnce) {
		if err := j.Progress("rolling back", done, len(publications)); err != nil {
			return err
		}
		var outcomes []Outcome
		err := j.commit(func(c *engine.Change) error {
			outcomes = nil
			for _, p := range some {
				var own []Outcome
				err := c.Tx.Try(func() (err error) {
					own, err = j.rollBackOne(c, p, origin)
					return err
				})
				if isConflict(err) {
					own = []Outcome{{Item: p.Item, Path: p.Path, Conflict: err}}
				} else if err != nil {
					return err
				}
				outcomes = append(outcomes, own...)
			}
			return nil
		})
		if err != nil {
			return err
		}
		j.report(outcomes...)
		done += len(some)
	}
	return nil
}

func (j *Job) rollBackOne(c *engine.Change, p *Publication, origin review.Origin) (outcomes []Outcome, err error) {
	if p.waiting != 0 {
		return []Outcome{{Item: p.Item, Path: p.Path, Effect: RolledBack}}, c.Gate().CallOff(p.Path, p.waiting, j.Editor.User)
	}
	var rows []*live.Row
	earliest := map[string]*live.Row{}
	for _, number := range p.rows { // newest first
		if row := live.RowNumbered(c.Tx, number); row != nil {
			rows, earliest[row.Path] = append(rows, row), row
		}
	}
	plan := gate.PlanRollback(c.Tx, rows, release.Lapsed(c.Tx))
	for _, left := range plan.LeftAlone {
		isOthers := left.Why == gate.Superseded || left.Why == gate.Stranded
		if own := earliest[left.Path]; isOthers && own != nil && !isRolledBack(c.Tx, own) {
			outcomes = append(outcomes, Outcome{Item: p.Item, Path: left.Path, Conflict: errors.New("it " + left.Why)})
		}
	}
	origin.Item = p.Item
	clearance, err := c.Gate().RollBack(plan, origin, j.Editor.User)
	if err != nil {
		return nil, err
	}
	for _, omission := range clearance.LeftOut() {
		outcomes = append(outcomes, Outcome{Item: p.Item, Path: omission.Path, Conflict: errors.New("what was live before " + omission.Why)})
	}
	if len(clearance.Entries()) > 0 {
		outcomes = append(outcomes, Outcome{Item: p.Item, Path: p.Path, Effect: RolledBack})
	}
	return outcomes, nil
}

// isRolledBack reports whether what a row replaced is live again.
func isRolledBack(r storage.Reader, row *live.Row) bool {
	if present := live.Publications.Get(r, row.Path); present != nil {
		return present.Ref == row.Replaced
	}
	return row.Replaced.IsZero()
}
