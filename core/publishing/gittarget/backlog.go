package gittarget

import (
	"cmp"
	"slices"
	"time"

	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/publishing/review"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/storage"
)

// publication is the rows that went live together. It has each path once.
type publication []*live.Row

// plannedCommit usually holds one publication.
type plannedCommit struct {
	publications []publication
	isBaseline   bool // it brings a branch to where the others start from
}

// backlog is what a branch lacks.
type backlog struct {
	commits []plannedCommit
	lastRow uint64
}

// maxUnreviewed is how many publications without a review, by one person and in a row, get a commit each.
// More than that are a bulk job, whose commits would only swell the repository.
const maxUnreviewed = 50

// backlogAfter plans the commits for the rows after one. With a baseline they start from all that was published then.
func (t *Target) backlogAfter(r storage.Reader, reached uint64, since time.Time, withBaseline bool) backlog {
	rows := live.RowsAfter(r, reached)
	for withBaseline && len(rows) > 0 && rows[0].Time.Before(since) { // a restore has brought them
		reached, rows = rows[0].Number, rows[1:]
	}
	work := backlog{lastRow: reached}
	if len(rows) > 0 {
		work.lastRow = rows[len(rows)-1].Number
	}
	if withBaseline {
		work.commits = []plannedCommit{{publications: []publication{t.baseline(r, reached)}, isBaseline: true}}
	}
	rows = slices.DeleteFunc(rows, func(row *live.Row) bool { return !content.Within(row.Path, t.From) })
	for waiting := group(rows); len(waiting) > 0; {
		alike := 1
		for alike < len(waiting) && isSameJob(waiting[0][0], waiting[alike][0]) {
			alike++
		}
		size := 1
		if alike > maxUnreviewed {
			size = alike
		}
		for some := range slices.Chunk(waiting[:alike], size) {
			work.commits = append(work.commits, plannedCommit{publications: some})
		}
		waiting = waiting[alike:]
	}
	return work
}

// baseline returns each path's last row up to a number. Withdrawals count too, since an old branch may have their files.
func (t *Target) baseline(r storage.Reader, upTo uint64) (rows publication) {
	seen := map[string]bool{}
	for _, row := range live.Log(r, t.From, nil, "") {
		if row.Number <= upTo && !seen[row.Path] && content.Within(row.Path, t.From) {
			rows, seen[row.Path] = append(rows, row), true
		}
	}
	slices.Reverse(rows)
	return rows
}

// group puts rows together, in the order in which they went live. A release's need not be next to each other.
func group(rows []*live.Row) (publications []publication) {
	type occasion struct {
		time      int64
		requester review.Person
		request   uint64
		release   string
		cause     review.Cause
	}
	latest, lastChanged := map[occasion]int{}, map[string]int{}
	for _, row := range rows {
		origin := row.Grounds.Origin
		key := occasion{row.Time.UnixNano(), origin.Requester, origin.Request, origin.Release, row.Grounds.Cause}
		i, isKnown := latest[key]
		if changed, was := lastChanged[row.Path]; !isKnown || was && changed >= i {
			i, publications = len(publications), append(publications, nil)
		}
		publications[i] = append(publications[i], row)
		latest[key], lastChanged[row.Path] = i, i
	}
	return publications
}

func isSameJob(a, b *live.Row) bool {
	first, second := a.Grounds, b.Grounds
	return first.Cause == review.ByRight && second.Cause == review.ByRight &&
		first.Origin.Requester == second.Origin.Requester && cmp.Or(first.Origin.Release, second.Origin.Release) == ""
}
